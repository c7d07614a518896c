"""Memory that heavy work has finished with goes back to the system."""

import asyncio
import ctypes
import platform

from halfsplit_api.base.context import Context

SWEEP_SECONDS = 5


async def give_back(context: Context) -> None:
    """By itself, glibc keeps all that was freed below the last block still in use."""
    if platform.libc_ver()[0] == "glibc":
        await asyncio.to_thread(ctypes.CDLL(None).malloc_trim, 0)
