"""The job that fits a calibration."""

from uuid import UUID

from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import on_behalf_of
from halfsplit_api.analysis.calibrations import service
from halfsplit_api.analysis.calibrations.inputs import Inputs
from halfsplit_api.analysis.calibrations.tables import calibrations, uploads
from halfsplit_api.base.clients.jobs import run_job
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.jobs.running import Attempt
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.instruments import renewal
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.jobs import CalibrationOutcome, JobProgress

_GATHERING_SHARE = 0.1  # of the progress shown


async def fit(job: Attempt) -> None:
    def on_gathering(share: float) -> None:
        job.phase, job.progress = "reading", _GATHERING_SHARE * share

    def on_fitting(progress: JobProgress) -> None:
        done = _GATHERING_SHARE + (1 - _GATHERING_SHARE) * progress.done
        job.phase, job.progress = progress.phase, max(done, job.progress)

    context, job.phase = job.context, "reading"
    [row] = await context.database.all(service.WITHOUT_REVIEW.where(calibrations.c.id == job.id))
    base_hash = await renewal.current_hash(context, row["base_hash"])
    inputs = Inputs(context, service.opened(context, row), base_hash)
    if tally := await inputs.gather(await on_behalf_of(context, row["created_by"]), on_gathering):
        job.tally = tally.model_dump()
        if not tally.used:
            raise ApiError(422, "no_sessions", "No session meets the selection.")
    await _store(job, await run_job(context.engine, "calibrate", inputs.parts(), on_fitting))


async def _store(job: Attempt, results: dict[str, bytes]) -> None:
    context, stored = job.context, results["definition"]
    fitted = await in_background(
        lambda: instruments.sealed_row(context, formats.read(Definition, stored), stored)
    )
    values = {
        "outcome": formats.stamped(formats.read(CalibrationOutcome, results["outcome"])),
        "review": context.keys.seal_bytes(calibrations.c.review, job.id, results["review"]),
    }
    async with job.finishing() as connection:
        await instruments.keep(context, connection, fitted)
        await connection.execute(calibrations.update().filter_by(id=job.id).values(values))


async def drop_upload(connection: AsyncConnection, calibration_id: UUID) -> None:
    await connection.execute(uploads.delete().where(uploads.c.calibration_id == calibration_id))
