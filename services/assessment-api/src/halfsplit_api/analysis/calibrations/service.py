"""Asking for a calibration, and following it."""

from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import ColumnElement, RowMapping, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.analysis.calibrations import subjects
from halfsplit_api.analysis.calibrations.schemas import (
    Calibration,
    CalibrationPage,
    CalibrationQuery,
    CalibrationStatus,
    FitRequest,
    SessionSelection,
)
from halfsplit_api.analysis.calibrations.tables import calibrations, uploads
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.problems import ApiError, Forbidden, NotFound
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.instruments import versions
from halfsplit_api.catalogue.names import engine_instrument
from halfsplit_engine.contract.jobs import CalibrationReview, JobRefusal

MAX_UNFINISHED = 5  # in one organisation

IS_UNFINISHED = calibrations.c.due_at.is_not(None)
WITHOUT_REVIEW = select(*(c for c in calibrations.c if c is not calibrations.c.review))


def opened(context: Context, row: RowMapping) -> Calibration:
    sealed = row["error"]
    error = sealed and context.keys.open(calibrations.c.error, row["id"], sealed, JobRefusal)
    return Calibration.model_validate({**row, "error": error}, extra="ignore")


async def get(context: Context, caller: Actor, calibration_id: UUID) -> Calibration:
    query = WITHOUT_REVIEW.where(caller.sees(calibrations), calibrations.c.id == calibration_id)
    if (row := await context.database.first(query)) is None:
        raise NotFound("calibration")
    return opened(context, row)


async def list_page(context: Context, caller: Actor, query: CalibrationQuery) -> CalibrationPage:
    named = query.model_dump(include={"instrument", "form"}, exclude_none=True)
    matching = WITHOUT_REVIEW.where(caller.sees(calibrations)).filter_by(**named)
    ordered = matching.order_by(calibrations.c.created_at.desc(), calibrations.c.id)
    rows, total = await context.database.page(ordered, query)
    return CalibrationPage(items=[opened(context, row) for row in rows], total=total)


async def review(context: Context, caller: Actor, calibration_id: UUID) -> bytes:
    """As JSON, made off the event loop, since it may be megabytes."""
    if (calibration := await get(context, caller, calibration_id)).status != "done":
        raise ApiError(409, "calibration_not_done", "This calibration has no result.")
    column = calibrations.c.review
    [row] = await context.database.all(select(column).where(calibrations.c.id == calibration_id))
    kind = engine_instrument(calibration.instrument)

    def opened() -> bytes:
        stored = context.keys.open(column, calibration_id, row["review"], CalibrationReview, kind)
        return stored.model_dump_json().encode()

    return await in_background(opened)


async def _check_room(connection: AsyncConnection, caller: Actor) -> None:
    await versions.take_turn(connection, caller)
    unfinished = select(func.count()).where(caller.sees(calibrations), IS_UNFINISHED)
    if (await connection.execute(unfinished)).scalar_one() >= MAX_UNFINISHED:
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
        file = await in_background(context.keys.seal_bytes, uploads.c.file, new_id, source)
    offer = subject.offer
    async with context.database.write() as connection:
        await _check_room(connection, caller)
        if offer.unstored:
            definition = instruments.sealed_row(context, offer.unstored)
            await instruments.keep(context, connection, definition)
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
                sessions=None if isinstance(source, bytes) else source.model_dump(mode="json"),
                status="queued",
                progress=0,
                attempt=0,
                due_at=context.now(),
            )
        )
        if file:
            await connection.execute(uploads.insert().values(calibration_id=new_id, file=file))
        detail_of = {"instrument": subject.instrument, "form": offer.form, "from_file": bool(file)}
        await record(context, connection, caller, "calibration.start", new_id, **detail_of)
    return await get(context, caller, new_id)


async def end(
    context: Context,
    connection: AsyncConnection,
    calibration_id: UUID,
    status: CalibrationStatus,
    *only_if: ColumnElement[bool],
    **values: Any,
) -> bool:
    """The one way to end a job, so that its upload always goes. False if it was too late."""
    ended = await connection.execute(
        calibrations.update()
        .where(calibrations.c.id == calibration_id, IS_UNFINISHED, *only_if)
        .values(status=status, due_at=None, phase=None, ended_at=context.now(), **values)
    )
    if ended.rowcount:
        await connection.execute(uploads.delete().where(uploads.c.calibration_id == calibration_id))
    return bool(ended.rowcount)


async def cancel(context: Context, caller: Staff, calibration_id: UUID) -> Calibration:
    calibration = await get(context, caller, calibration_id)
    if caller.role != "admin" and calibration.created_by != caller.id:
        raise Forbidden("Only whoever started a calibration, or an administrator, may cancel it.")
    async with context.database.write() as connection:
        if await end(context, connection, calibration_id, "cancelled"):
            await record(context, connection, caller, "calibration.cancel", calibration_id)
    return await get(context, caller, calibration_id)
