"""Work on a whole bank, kept off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

# Few threads, so that many uploads at once cannot fill the memory or starve running tests.
_WORKERS = ThreadPoolExecutor(2, "banks")


async def in_background(work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    return await asyncio.get_running_loop().run_in_executor(_WORKERS, work, *arguments)
