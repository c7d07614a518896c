"""The job that fits a calibration."""

from uuid import UUID

from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import on_behalf_of
from halfsplit_api.analysis.calibrations import service
from halfsplit_api.analysis.calibrations.inputs import Grouping, Inputs
from halfsplit_api.analysis.calibrations.schemas import SubjectName
from halfsplit_api.analysis.calibrations.selection import Selector, selector
from halfsplit_api.analysis.calibrations.tables import calibrations, uploads
from halfsplit_api.base.clients.jobs import run_job
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.jobs.running import Attempt
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.instruments import renewal
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.jobs import CalibrationOutcome, JobKind, JobProgress

_GATHERING_SHARE = 0.1  # of the progress shown


async def run_on_sessions(
    job: Attempt,
    kind: JobKind,
    inputs: Inputs,
    sessions: Selector | None,
    group_of: Grouping | None = None,
) -> dict[str, bytes]:
    """Without `sessions`, on the file that was uploaded for this job."""

    def on_gathering(share: float) -> None:
        job.phase, job.progress = "reading", _GATHERING_SHARE * share

    def on_fitting(progress: JobProgress) -> None:
        done = _GATHERING_SHARE + (1 - _GATHERING_SHARE) * progress.done
        job.phase, job.progress = progress.phase, max(done, job.progress)

    job.phase = "reading"
    if sessions is None:
        await inputs.add_file(job.id)
    else:
        tally = await inputs.gather(sessions, on_gathering, group_of)
        job.tally = tally.model_dump()
        if not tally.used:
            raise ApiError(422, "no_sessions", "No session meets the selection.")
    return await run_job(job.context.engine, kind, inputs.parts(), on_fitting)


async def fit(job: Attempt) -> None:
    context, sessions = job.context, None
    [row] = await context.database.all(service.WITHOUT_REVIEW.where(calibrations.c.id == job.id))
    wanted, actor = service.opened(context, row), await on_behalf_of(context, row["created_by"])
    inputs = Inputs(context, await renewal.current_hash(context, row["base_hash"]), wanted.model)
    if wanted.sessions:
        subject = SubjectName(instrument=wanted.instrument, form=wanted.form)
        sessions = await selector(context, actor, subject, wanted.sessions)
    await _store(job, await run_on_sessions(job, "calibrate", inputs, sessions))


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
