"""Working through the queue.

A replica takes a job by raising its `attempt`, and holds it by moving `due_at` on. If the replica
dies, the job falls due and is begun again. A write under an old `attempt` changes nothing.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from typing import Any, TypeVar
from uuid import UUID

from pydantic import BaseModel
from sqlalchemy import ColumnElement, RowMapping, Select, and_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.base.context import Context
from halfsplit_api.base.jobs import queue
from halfsplit_api.base.jobs.tables import IS_UNFINISHED, jobs
from halfsplit_api.base.problems import ApiError, Unavailable
from halfsplit_engine.contract.jobs import JobRefusal

logger = logging.getLogger(__name__)

Terms = TypeVar("Terms", bound=BaseModel)

LEASE = timedelta(seconds=30)
MAX_TRIES = 3
BEAT_SECONDS = 1.0


# By kind. Work may be begun again from its start, so it must be safe to repeat.
WORK: dict[str, Callable[["Attempt"], Awaitable[None]]] = {}
# By kind, for work that waits in a table of its own: the ids of the jobs that it calls for now.
# Each of these jobs talks to one other system, so several run at once.
WAITING: dict[str, Callable[[Context], Select[Any]]] = {}
_LANES_FOR_WAITING = 16
# A job of any kind stays in the queue for as long as it meets one of these.
HELD: list[ColumnElement[bool]] = []


class _Lost(Exception):
    """The job was cancelled, or another replica has taken it over."""


class Attempt:
    """The work sets `phase`, `progress` and `tally`, which are stored at each beat."""

    def __init__(self, context: Context, row: RowMapping) -> None:
        self.context, self.row = context, row
        self.id: UUID = row["id"]
        self.phase: str | None = None
        self.progress = 0.0
        self.tally: dict[str, int] | None = None
        self._is_ours = jobs.c.attempt == row["attempt"] + 1
        self._is_finishing = False

    def terms(self, model: type[Terms]) -> Terms:
        return self.context.keys.open(jobs.c.terms, self.id, self.row["terms"], model)

    @asynccontextmanager
    async def finishing(self) -> AsyncIterator[AsyncConnection]:
        """The transaction that ends the job, so that its results are stored exactly once."""
        self._is_finishing = True
        async with self.context.database.write() as connection:
            if not await self._end(connection, "done", progress=1):
                raise _Lost
            yield connection

    async def claim(self) -> bool:
        as_seen = jobs.c.attempt == self.row["attempt"], jobs.c.due_at <= self.context.now()
        counted = {"attempt": jobs.c.attempt + 1, "tries": jobs.c.tries + 1}
        return await self._update(*as_seen, **counted, **self._holding())

    async def run(self) -> None:
        if self.row["tries"] >= MAX_TRIES:
            detail = f"The server or the engine stopped under it {MAX_TRIES} times."
            return await self._fail("interrupted", detail)
        try:
            await self._work_while_ours()
        except _Lost:
            pass
        except Unavailable:
            await self._put_back(LEASE)
        except asyncio.CancelledError:  # The server is stopping, which is no fault of the job.
            with suppress(Unavailable):
                await self._put_back(timedelta(), tries=jobs.c.tries - 1)
            raise
        except ApiError as error:
            await self._fail(error.problem.code, error.problem.detail)
        except Exception:
            logger.exception("Job %s (%s) failed.", self.id, self.row["kind"])
            await self._fail("fit_failed", "A fault in the server ended the job. See its log.")

    async def _work(self) -> None:
        await WORK[self.row["kind"]](self)
        if not self._is_finishing:
            async with self.finishing():
                pass

    async def _work_while_ours(self) -> None:
        work = asyncio.create_task(self._work())
        try:
            while not (await asyncio.wait([work], timeout=BEAT_SECONDS))[0]:
                is_held = await self._update(self._is_ours, **self._holding())
                if not (is_held or self._is_finishing):
                    raise _Lost
            work.result()
        finally:
            work.cancel()
            await asyncio.wait([work])

    async def _end(
        self, connection: AsyncConnection, status: queue.JobStatus, **values: Any
    ) -> bool:
        values["tally"] = self.tally
        return await queue.end(self.context, connection, self.id, status, self._is_ours, **values)

    async def _fail(self, code: str, detail: str) -> None:
        async with self.context.database.write() as connection:
            await self._end(connection, "failed", error=JobRefusal(code=code, detail=detail))

    async def _put_back(self, wait: timedelta, **values: Any) -> None:
        waiting = {"status": "queued", "phase": None, "progress": 0}
        await self._update(self._is_ours, due_at=self.context.now() + wait, **waiting, **values)

    def _holding(self) -> dict[str, Any]:
        progress = {"phase": self.phase, "progress": self.progress, "tally": self.tally}
        return {"status": "running", "due_at": self.context.now() + LEASE, **progress}

    async def _update(self, *only_if: ColumnElement[bool], **values: Any) -> bool:
        update = jobs.update().where(jobs.c.id == self.id, IS_UNFINISHED, *only_if)
        async with self.context.database.write() as connection:
            return bool((await connection.execute(update.values(values))).rowcount)


def _is_due(context: Context) -> ColumnElement[bool]:
    is_free = (~is_held for is_held in HELD)
    return and_(jobs.c.due_at <= context.now(), jobs.c.kind.in_(WORK), *is_free)


async def run_due(context: Context, *among: ColumnElement[bool]) -> None:
    """One at a time, oldest first, until none is due."""
    oldest = select(jobs).where(*among).order_by(jobs.c.due_at).limit(1)
    while row := await context.database.first(oldest.where(_is_due(context))):
        attempt = Attempt(context, row)
        if await attempt.claim():
            await attempt.run()


async def wait_for(context: Context, job_id: UUID) -> None:
    """For a request that answers with a job's outcome. The job outlives the request."""
    this_one = jobs.c.id == job_id
    while True:
        await run_due(context, this_one)
        [row] = await context.database.all(select(jobs).where(this_one))
        if error := queue.error_of(context, row):
            status = 500 if error.code in ("fit_failed", "interrupted") else 422
            raise ApiError(status, error.code, error.detail)
        if row["due_at"] is None:
            return
        await asyncio.sleep(BEAT_SECONDS)


async def queue_waiting(context: Context) -> None:
    for kind, waiting in WAITING.items():
        query = waiting(context)
        unqueued = query.selected_columns[0].not_in(select(jobs.c.id).where(IS_UNFINISHED))
        for row in await context.database.all(query.where(unqueued).distinct()):
            async with context.database.write() as connection:
                await queue.add(context, connection, kind, row["id"])


async def keep_working(context: Context) -> None:
    """Until it is cancelled. Each kind has its own lanes, so a long job holds up no other kind."""
    lanes: dict[tuple[str, int], asyncio.Task[None]] = {}
    try:
        while True:
            for kind in await _kinds_due(context):
                own = ((kind, n) for n in range(_LANES_FOR_WAITING if kind in WAITING else 1))
                if free := next((it for it in own if it not in lanes or lanes[it].done()), None):
                    lanes[free] = asyncio.create_task(_lane(context, kind))
            await asyncio.sleep(BEAT_SECONDS)
    finally:
        for lane in lanes.values():
            lane.cancel()
        await asyncio.gather(*lanes.values(), return_exceptions=True)


async def _kinds_due(context: Context) -> list[str]:
    """Once for each job."""
    with suppress(Unavailable):
        await queue_waiting(context)
        due = select(jobs.c.kind).where(_is_due(context))
        return [row["kind"] for row in await context.database.all(due)]
    return []


async def _lane(context: Context, kind: str) -> None:
    with suppress(Unavailable):  # Its job's lease runs out, and it is begun again.
        await run_due(context, jobs.c.kind == kind)
