"""Other terms for some pupils."""

from uuid import UUID

from sqlalchemy import func, select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.delivery.classes import assigning, assignments, roster, schedule, under_way
from halfsplit_api.delivery.classes.assignment_schemas import AllowanceChange, Needs
from halfsplit_api.delivery.classes.tables import allowances, quiz_attempts
from halfsplit_api.delivery.classes.tables import assignments as assigned
from halfsplit_api.delivery.classes.terms import allowance_in


async def change(
    context: Context, caller: Actor, class_id: UUID, assignment_id: UUID, wanted: AllowanceChange
) -> None:
    zone = (await assignments.find_row(context, caller, class_id, assignment_id))["time_zone"]
    values = schedule.in_zone(wanted.model_dump(exclude_unset=True, exclude={"pupil_ids"}), zone)
    async with context.database.write() as connection:
        assignment = await assigning.lock(connection, class_id, assignment_id)
        members = await connection.execute(roster.of_class(caller, class_id))
        if not set(wanted.pupil_ids) <= {row.id for row in members}:
            raise NotFound("pupil")
        given = await connection.execute(select(allowances).filter_by(assignment_id=assignment_id))
        earlier = {row["pupil_id"]: row for row in given.mappings()}
        for pupil_id in dict.fromkeys(wanted.pupil_ids):
            own = dict(allowance_in(context, earlier.get(pupil_id), zone)) | values
            if values.keys() & schedule.DATES:
                schedule.check_order(*(own[name] or assignment[name] for name in schedule.DATES))
            needs = Needs(**{name: own.pop(name) for name in Needs.model_fields})
            own["needs"] = context.keys.seal(
                allowances.c.needs, f"{assignment_id}/{pupil_id}", needs
            )
            key = {"assignment_id": assignment_id, "pupil_id": pupil_id}
            insert = context.database.upsert(allowances).values(key | own)
            await connection.execute(insert.on_conflict_do_update(index_elements=[*key], set_=own))
            await record(context, connection, caller, "pupil.allowance", pupil_id)
    await under_way.follow_terms(context, caller, class_id, assigned.c.id == assignment_id)


async def allow_retake(
    context: Context, caller: Actor, class_id: UUID, assignment_id: UUID, pupil_id: UUID
) -> None:
    """Only the mark on a pupil's latest attempt is read, so asking twice gives no more."""
    row = await assignments.find_row(context, caller, class_id, assignment_id)
    [terms] = await assignments.terms_of(
        context, row, [await roster.find(context, caller, class_id, pupil_id)]
    )
    theirs = {"assignment_id": assignment_id, "pupil_id": pupil_id}
    is_closed = terms.phase(context.now()) == "closed"
    async with context.database.write() as connection:
        await roster.lock(connection, caller, class_id, pupil_id)
        last = await connection.scalar(select(func.max(quiz_attempts.c.number)).filter_by(**theirs))
        if last is None:
            if terms.is_admitted and not is_closed:  # They still have their first attempt.
                return
            detail = "This pupil never started the quiz. Admit them, or give them other dates."
            raise ApiError(409, "never_started", detail)
        latest = quiz_attempts.update().filter_by(**theirs, number=last)
        await connection.execute(latest.values(retake_allowed=True, reopened=is_closed))
        await record(context, connection, caller, "pupil.retake", pupil_id)
