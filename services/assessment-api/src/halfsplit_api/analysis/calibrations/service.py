"""Asking for a calibration, and following it."""

from uuid import UUID, uuid4

from sqlalchemy import ColumnElement, RowMapping, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.access.sharing.ownership import take_turn
from halfsplit_api.analysis.calibrations import subjects
from halfsplit_api.analysis.calibrations.schemas import (
    Calibration,
    CalibrationPage,
    CalibrationQuery,
    FitRequest,
    SessionSelection,
)
from halfsplit_api.analysis.calibrations.tables import calibrations, uploads
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background, in_bulk
from halfsplit_api.base.jobs import queue
from halfsplit_api.base.jobs.tables import IS_UNFINISHED, jobs
from halfsplit_api.base.problems import ApiError, Forbidden, NotFound
from halfsplit_api.base.storage.readable import readable_page
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.names import engine_instrument
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.jobs import CalibrationOutcome, CalibrationReview, JobRefusal

JOB = "calibrate"
MAX_UNFINISHED = 5  # in one organisation

_WITH_JOBS = calibrations.join(jobs, jobs.c.id == calibrations.c.id)
WITHOUT_REVIEW = select(
    *(c for c in calibrations.c if c is not calibrations.c.review), *queue.PROGRESS
).select_from(_WITH_JOBS)


class NotDone(ApiError):
    def __init__(self) -> None:
        super().__init__(409, "calibration_not_done", "This calibration has no result.")


def opened(context: Context, row: RowMapping) -> Calibration:
    documents = {
        "error": queue.error_of(context, row),
        "sessions": row["sessions"] and formats.read(SessionSelection, row["sessions"]),
        "outcome": row["outcome"] and formats.read(CalibrationOutcome, row["outcome"]),
    }
    return Calibration.model_validate({**row, **documents}, extra="ignore")


async def get(context: Context, caller: Actor, calibration_id: UUID) -> Calibration:
    query = WITHOUT_REVIEW.where(caller.sees(calibrations), calibrations.c.id == calibration_id)
    if (row := await context.database.first(query)) is None:
        raise NotFound("calibration")
    return opened(context, row)


async def list_page(context: Context, caller: Actor, query: CalibrationQuery) -> CalibrationPage:
    named = query.model_dump(include={"instrument", "form"}, exclude_none=True)
    wanted = (calibrations.c[name] == value for name, value in named.items())
    matching = WITHOUT_REVIEW.where(caller.sees(calibrations), *wanted)
    ordered = matching.order_by(calibrations.c.created_at.desc(), calibrations.c.id)
    rows, total = await context.database.page(ordered, query)
    return CalibrationPage(**readable_page(rows, total, lambda row: opened(context, row)))


async def review(context: Context, caller: Actor, calibration_id: UUID) -> bytes:
    """As JSON, made off the event loop, since it may be megabytes."""
    if (calibration := await get(context, caller, calibration_id)).status != "done":
        raise NotDone
    column = calibrations.c.review
    [row] = await context.database.all(select(column).where(calibrations.c.id == calibration_id))
    kind = engine_instrument(calibration.instrument)

    def as_json() -> bytes:
        stored = context.keys.open(column, calibration_id, row["review"], CalibrationReview, kind)
        return stored.model_dump_json().encode()

    return await in_background(as_json)


async def _check_room(connection: AsyncConnection, caller: Actor) -> None:
    await take_turn(connection, caller)
    unfinished = select(func.count()).select_from(_WITH_JOBS).where(IS_UNFINISHED)
    waiting = await connection.execute(unfinished.where(caller.sees(calibrations)))
    if waiting.scalar_one() >= MAX_UNFINISHED:
        detail = f"{MAX_UNFINISHED} calibrations are waiting already. Wait, or cancel one."
        raise ApiError(409, "too_many_calibrations", detail)


async def start(
    context: Context, caller: Actor, request: FitRequest, source: SessionSelection | bytes
) -> Calibration:
    subject, new_id = await subjects.find(context, caller, request), uuid4()
    if request.model and not subject.takes_model:
        raise ApiError(
            422, "unknown_model", "Only a quiz with an item response model can change it."
        )
    file = None
    if isinstance(source, bytes):
        if not subject.takes_files:
            detail = f"The {subject.instrument} is calibrated from its own sessions only."
            raise ApiError(422, "takes_no_file", detail)
        file = await in_bulk(context.keys.seal_bytes, uploads.c.file, new_id, source)
    offer = subject.offer
    async with context.database.write() as connection:
        await _check_room(connection, caller)
        await instruments.keep_offered(context, connection, offer)
        await queue.add(context, connection, JOB, new_id, caller.user_id)
        await connection.execute(
            calibrations.insert().values(
                id=new_id,
                organisation_id=caller.organisation_id,
                created_by=caller.user_id,
                created_at=context.now(),
                instrument=subject.instrument,
                form=subject.form,
                title=offer.title,
                base_version=offer.version,
                base_hash=offer.definition_hash,
                model=request.model,
                sessions=None if isinstance(source, bytes) else formats.stamped(source),
            )
        )
        if file:
            await connection.execute(uploads.insert().values(calibration_id=new_id, file=file))
        named = {"instrument": subject.instrument, "form": offer.form, "from_file": bool(file)}
        await record(context, connection, caller, "calibration.start", new_id, **named)
    return await get(context, caller, new_id)


async def end_running(
    context: Context, connection: AsyncConnection, why: JobRefusal, *among: ColumnElement[bool]
) -> None:
    """Those that have read sessions, and so hold a copy of people's answers."""
    running = select(*calibrations.c["id", "sessions"]).select_from(_WITH_JOBS)
    for job in (await connection.execute(running.where(jobs.c.status == "running", *among))).all():
        if job.sessions is not None:
            await queue.end(context, connection, job.id, "failed", error=why)


async def cancel(context: Context, caller: Staff, calibration_id: UUID) -> Calibration:
    calibration = await get(context, caller, calibration_id)
    if caller.role != "admin" and calibration.created_by != caller.id:
        raise Forbidden("Only whoever started a calibration, or an administrator, may cancel it.")
    async with context.database.write() as connection:
        if await queue.end(context, connection, calibration_id, "cancelled"):
            await record(context, connection, caller, "calibration.cancel", calibration_id)
    return await get(context, caller, calibration_id)
