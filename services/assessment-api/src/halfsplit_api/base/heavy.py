"""Heavy work: kept off the event loop, and taken in turn so that it cannot fill the memory."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TypeVar, TypeVarTuple

from halfsplit_api.base.problems import TooMany

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

_MB = 2**20

# Few threads, since each takes its share of the interpreter from running tests.
_FOR_PAGES = ThreadPoolExecutor(2, "pages")
_FOR_BULK = ThreadPoolExecutor(2, "bulk")


async def in_background(work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """For what a page waits for, such as a class's results."""
    return await asyncio.get_running_loop().run_in_executor(_FOR_PAGES, work, *arguments)


async def in_bulk(work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """For a file or a whole bank, which may take seconds. No page waits behind it."""
    return await asyncio.get_running_loop().run_in_executor(_FOR_BULK, work, *arguments)


class Room:
    """Admits work by its size in bytes. What fits goes ahead of what does not.

    Nothing counts as more than `largest`, so the largest work still leaves room for small.
    """

    def __init__(self, capacity: int, largest: int, patience_seconds: float = 60) -> None:
        self._free, self._largest, self.patience_seconds = capacity, largest, patience_seconds
        self._waiting: list[asyncio.Event] = []

    @asynccontextmanager
    async def take(self, size: int) -> AsyncIterator[None]:
        size = min(size, self._largest)
        try:
            async with asyncio.timeout(self.patience_seconds):
                while size > self._free:
                    self._waiting.append(freed := asyncio.Event())
                    await freed.wait()
        except TimeoutError:
            raise TooMany("server_busy", "The server is busy with other large files.", 30) from None
        self._free -= size
        try:
            yield
        finally:
            self._free += size
            for freed in self._waiting:
                freed.set()
            self._waiting.clear()


@dataclass(frozen=True)
class Rooms:
    uploads: Room = field(default_factory=lambda: Room(128 * _MB, largest=50 * _MB))
    # Questions take up to a hundred times their bytes in memory: one large bank at a time.
    banks: Room = field(default_factory=lambda: Room(5 * _MB, largest=4 * _MB))
    long_bodies: asyncio.Lock = field(default_factory=asyncio.Lock)
