"""Work that a serving replica does on its own."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from halfsplit_api.base.context import Context

logger = logging.getLogger(__name__)


@asynccontextmanager
async def repeating(
    work: Callable[[Context], Awaitable[None]], context: Context, pause_seconds: float
) -> AsyncIterator[None]:
    async def repeat() -> None:
        while True:
            try:
                await work(context)
            except Exception:
                logger.exception("%s.%s failed.", work.__module__, work.__name__)
            await asyncio.sleep(pause_seconds)

    task = asyncio.create_task(repeat())
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
