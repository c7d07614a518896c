import platform
from pathlib import Path

import pytest

from halfsplit_api.base import memory


def resident_megabytes():
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc needs it.")
async def test_what_was_freed_between_blocks_in_use_goes_back_to_the_system():
    texts = [b"%d" % number + b"x" * 40_000 for number in range(2500)]
    texts = texts[::50]
    before = resident_megabytes()
    await memory.give_back(None)
    assert before - resident_megabytes() > 80
