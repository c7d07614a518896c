"""Putting parameters into use. Each change, even going back, adds a version."""

from uuid import UUID

from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.analysis.calibrations import service, subjects
from halfsplit_api.analysis.calibrations.schemas import (
    Publication,
    Restoration,
    SubjectName,
)
from halfsplit_api.analysis.calibrations.subjects import Subject
from halfsplit_api.analysis.calibrations.tables import calibrations
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, Forbidden, NotFound
from halfsplit_api.catalogue.banks import publishing as banks
from halfsplit_api.catalogue.instruments import versions
from halfsplit_api.catalogue.instruments.schemas import InstrumentVersion, UsedCalibration
from halfsplit_api.catalogue.names import bank_id_of


async def history(context: Context, caller: Actor, subject: Subject) -> list[InstrumentVersion]:
    return await versions.history(context, caller, subject.instrument, subject.form)


async def _put_into_use(
    context: Context,
    caller: Staff,
    subject: Subject,
    used: UsedCalibration | None,
    action: str,
    **detail: object,
) -> InstrumentVersion:
    async def note(connection: AsyncConnection, number: int) -> None:
        named = {"instrument": subject.instrument, "form": subject.form, "version": number}
        used_id = used.id if used else None
        await record(context, connection, caller, action, used_id, **named, **detail)
        if used:
            await connection.execute(
                calibrations.update()
                .where(calibrations.c.id == used.id, calibrations.c.published_version.is_(None))
                .values(published_version=number)
            )

    instrument, form = subject.instrument, subject.form
    if form is None:
        await banks.recalibrate(context, caller, bank_id_of(instrument), used, note)
    elif caller.role != "admin":
        raise Forbidden("Only an administrator may change a built-in instrument's version.")
    else:
        async with context.database.write() as connection:
            if number := await versions.add_built_in(
                context, connection, caller, instrument, form, used
            ):
                await note(connection, number)
    return (await history(context, caller, subject))[0]


async def publish(
    context: Context, caller: Staff, calibration_id: UUID, publication: Publication
) -> InstrumentVersion:
    calibration = await service.get(context, caller, calibration_id)
    if (outcome := calibration.outcome) is None:
        raise service.NotDone
    if not outcome.can_be_published:
        raise ApiError(409, "calibration_unusable", "Its findings rule out publishing this fit.")
    if outcome.concerns and not publication.accept_concerns:
        detail = f"There are concerns: {', '.join(outcome.concerns)}. Send `accept_concerns`."
        raise ApiError(409, "calibration_has_concerns", detail)
    name = SubjectName(instrument=calibration.instrument, form=calibration.form)
    subject = await subjects.find(context, caller, name)
    used = UsedCalibration(
        id=calibration_id, note=outcome.note, definition_hash=outcome.definition_hash
    )
    return await _put_into_use(
        context, caller, subject, used, "calibration.publish", concerns=outcome.concerns
    )


async def restore(context: Context, caller: Staff, wanted: Restoration) -> InstrumentVersion:
    subject, number = await subjects.find(context, caller, wanted), wanted.parameters_of
    for earlier in await history(context, caller, subject):
        if earlier.number == number:
            used = earlier.calibration
            return await _put_into_use(
                context, caller, subject, used, "calibration.restore", parameters_of=number
            )
    raise NotFound("version")
