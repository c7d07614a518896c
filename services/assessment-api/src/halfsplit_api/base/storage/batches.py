"""Doing at once the jobs that arrive while the database is busy with earlier ones."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_MAX_JOBS = 64
# After this a batch goes ahead, so that one which waits for a lock does not hold up the rest.
_PATIENCE_SECONDS = 0.1


class Batches(Generic[Job, Result]):
    """A lone job starts at once. A job never joins a batch that has begun."""

    def __init__(self, work: Callable[[list[Job]], Awaitable[Result]]) -> None:
        self._work = work
        self._gathering: list[Job] = []
        self._latest: asyncio.Task[Result] | None = None

    async def join(self, job: Job) -> Result:
        """The result of the whole batch, or its error."""
        if self._latest is None or not 0 < len(self._gathering) < _MAX_JOBS:
            self._gathering = []
            self._latest = asyncio.create_task(self._run(self._gathering, self._latest))
        self._gathering.append(job)
        # One caller's cancellation must not end the others' work.
        return await asyncio.shield(self._latest)

    async def _run(self, jobs: list[Job], earlier: asyncio.Task[Result] | None) -> Result:
        if earlier and not earlier.done():
            await asyncio.wait([earlier], timeout=_PATIENCE_SECONDS)
        if self._gathering is jobs:
            self._gathering = []
        return await self._work(jobs)
