"""Memory that heavy work has finished with goes back to the system, which glibc is slow to do."""

import asyncio
import ctypes
import platform

from halfsplit_api.base.context import Context

SWEEP_SECONDS = 5

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # of malloc.h


def share_between_threads() -> None:
    """Otherwise each thread keeps a heap as large as the most that it ever needed."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 4 * 2**20)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 16 * 2**20)


async def give_back(context: Context) -> None:
    """Also what was freed below a block that is still in use."""
    if _GLIBC:
        await asyncio.to_thread(_GLIBC.malloc_trim, 0)
