"""Working through the queue of calibrations, which any number of replicas may do at once.

A replica takes a job by raising its `attempt`, and holds it by moving `due_at` on. If the replica
dies, the job falls due and is begun again. A write under an old `attempt` changes nothing.
"""

import asyncio
import logging
from contextlib import suppress
from datetime import timedelta
from typing import Any

from sqlalchemy import RowMapping, select

from halfsplit_api.access.auth.callers import on_behalf_of
from halfsplit_api.analysis.calibrations import service
from halfsplit_api.analysis.calibrations.inputs import Inputs
from halfsplit_api.analysis.calibrations.schemas import PeopleTally
from halfsplit_api.analysis.calibrations.tables import calibrations
from halfsplit_api.base.clients.jobs import EngineBusy, run_job
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.problems import ApiError, Unavailable
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.jobs import CalibrationOutcome, JobProgress, JobRefusal

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
MAX_ATTEMPTS = 3
BEAT_SECONDS = 1.0
_BUSY_SECONDS = 5
_GATHERING_SHARE = 0.1  # of the progress shown


class Attempt:
    def __init__(self, context: Context, row: RowMapping) -> None:
        self.context, self.row, self.id = context, row, row["id"]
        self.number: int = row["attempt"] + 1
        self.is_ours = calibrations.c.attempt == self.number
        self.progress = JobProgress(phase="reading", done=0)
        self.tally: PeopleTally | None = None

    async def claim(self) -> bool:
        as_seen = calibrations.c.attempt == self.row["attempt"]
        is_due = calibrations.c.due_at <= self.context.now()
        return await self._update(as_seen, is_due, attempt=self.number, **self._holding())

    async def run(self) -> None:
        if self.number > MAX_ATTEMPTS:
            detail = f"The server or the engine stopped under it {MAX_ATTEMPTS} times."
            return await self._fail("interrupted", detail)
        try:
            if results := await self._fit_while_ours():
                await self._finish(results)
        except Unavailable:
            await self._put_back(LEASE)
        except asyncio.CancelledError:  # The server is stopping.
            with suppress(Unavailable):
                await self._put_back(timedelta())
            raise
        except ApiError as error:
            await self._fail(error.problem.code, error.problem.detail)
        except Exception:
            logger.exception("Calibration %s failed.", self.id)
            await self._fail("fit_failed", "A fault in the server ended the fit. See its log.")

    async def _fit_while_ours(self) -> dict[str, bytes] | None:
        fit = asyncio.create_task(self._fit())
        try:
            while not (await asyncio.wait([fit], timeout=BEAT_SECONDS))[0]:
                if not await self._update(self.is_ours, **self._holding()):
                    return None
            return fit.result()
        finally:
            fit.cancel()
            await asyncio.wait([fit])

    async def _fit(self) -> dict[str, bytes]:
        def on_gathering(share: float) -> None:
            self.progress = JobProgress(phase="reading", done=_GATHERING_SHARE * share)

        def on_fitting(progress: JobProgress) -> None:
            done = _GATHERING_SHARE + (1 - _GATHERING_SHARE) * progress.done
            self.progress = progress.model_copy(update={"done": max(done, self.progress.done)})

        context, row = self.context, self.row
        inputs = Inputs(context, service.opened(context, row), row["base_hash"])
        starter = await on_behalf_of(context, row["created_by"])
        self.tally = await inputs.gather(starter, on_gathering)
        if self.tally and not self.tally.used:
            raise ApiError(422, "no_sessions", "No session meets the selection.")
        while True:
            with suppress(EngineBusy):  # with another replica's job
                return await run_job(context.engine, "calibrate", inputs.parts(), on_fitting)
            await asyncio.sleep(_BUSY_SECONDS)

    async def _finish(self, results: dict[str, bytes]) -> None:
        context, seal = self.context, self.context.keys.seal_bytes
        outcome = formats.read(CalibrationOutcome, results["outcome"])
        fitted, column = outcome.definition_hash, definitions.c.definition
        base = select(definitions.c.instrument, definitions.c.version)
        [names] = await context.database.all(
            base.where(definitions.c.hash == self.row["base_hash"])
        )
        sealed = await in_background(seal, column, fitted, results["definition"])
        values = {
            "progress": 1,
            "tally": self.tally and self.tally.model_dump(),
            "outcome": outcome.model_dump(mode="json"),
            "review": seal(calibrations.c.review, self.id, results["review"]),
        }
        async with context.database.write() as connection:
            if await service.end(context, connection, self.id, "done", self.is_ours, **values):
                row = {**names, "hash": fitted, "definition": sealed}
                await instruments.keep(context, connection, row)

    async def _fail(self, code: str, detail: str) -> None:
        context, refusal = self.context, JobRefusal(code=code, detail=detail)
        values = {
            "error": context.keys.seal(calibrations.c.error, self.id, refusal),
            "tally": self.tally and self.tally.model_dump(),
        }
        async with context.database.write() as connection:
            await service.end(context, connection, self.id, "failed", self.is_ours, **values)

    async def _put_back(self, wait: timedelta) -> None:
        due_at = self.context.now() + wait
        await self._update(self.is_ours, status="queued", phase=None, progress=0, due_at=due_at)

    def _holding(self) -> dict[str, Any]:
        progress = {"phase": self.progress.phase, "progress": self.progress.done}
        return {"status": "running", "due_at": self.context.now() + LEASE, **progress}

    async def _update(self, *only_if: Any, **values: Any) -> bool:
        update = calibrations.update().where(calibrations.c.id == self.id, service.IS_UNFINISHED)
        async with self.context.database.write() as connection:
            return bool((await connection.execute(update.where(*only_if).values(values))).rowcount)


async def run_due(context: Context) -> None:
    """One at a time, oldest first, until none is due."""
    oldest = service.WITHOUT_REVIEW.order_by(calibrations.c.due_at).limit(1)
    while row := await context.database.first(oldest.where(calibrations.c.due_at <= context.now())):
        attempt = Attempt(context, row)
        if await attempt.claim():
            await attempt.run()
