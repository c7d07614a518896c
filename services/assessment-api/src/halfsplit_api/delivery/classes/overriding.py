"""A mark that the teacher gives in place of the quiz's own."""

from uuid import UUID

from sqlalchemy import select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.banks import offers
from halfsplit_api.delivery.classes import assignments, marks, roster
from halfsplit_api.delivery.classes.lms import scores
from halfsplit_api.delivery.classes.result_schemas import NewOverride
from halfsplit_api.delivery.classes.tables import overrides


async def add(
    context: Context,
    caller: Staff,
    class_id: UUID,
    assignment_id: UUID,
    pupil_id: UUID,
    new: NewOverride,
) -> None:
    row = await assignments.find_row(context, caller, class_id, assignment_id)
    entry = (await marks.read(context, [assignment_id], pupil_id)).of(assignment_id, pupil_id)
    counted = entry.counted(row["counted"])
    needed = (
        counted.brief if counted and counted.brief else offers.outline(row).settings
    ).pass_mark
    if new.passed is None and new.percent is not None and needed:
        new = new.model_copy(update={"passed": new.percent / 100 >= needed - 1e-9})
    theirs = {"assignment_id": assignment_id, "pupil_id": pupil_id}
    async with context.database.write() as connection:
        await roster.lock(connection, caller, class_id, pupil_id)
        latest = select(overrides).filter_by(**theirs).order_by(overrides.c.number.desc())
        if last := (await connection.execute(latest)).first():
            place = marks.override_place(assignment_id, pupil_id, last.number)
            if context.keys.open(overrides.c.mark, place, last.mark, NewOverride) == new:
                return
        number = last.number + 1 if last else 1
        place = marks.override_place(assignment_id, pupil_id, number)
        made = {"number": number, "created_by": caller.id, "created_at": context.now()}
        sealed = context.keys.seal(overrides.c.mark, place, new)
        await connection.execute(overrides.insert().values(**theirs, **made, mark=sealed))
        await scores.note_change(context, connection, **theirs)
        await record(context, connection, caller, "pupil.override", pupil_id)
