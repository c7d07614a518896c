"""Quizzes set for a class."""

from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import ColumnElement, RowMapping, Select, and_, func, select
from sqlalchemy.exc import IntegrityError

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.catalogue.banks import offers
from halfsplit_api.catalogue.banks.tables import banks
from halfsplit_api.catalogue.instruments.tables import versions
from halfsplit_api.catalogue.names import instrument_name
from halfsplit_api.delivery.classes import roster, service
from halfsplit_api.delivery.classes.schemas import Assignment, AssignmentChange, NewAssignment
from halfsplit_api.delivery.classes.tables import assignments, classes, quiz_attempts
from halfsplit_api.sessions import steps
from halfsplit_api.sessions.tables import sessions

_VERSION_DUE = and_(
    versions.c.bank_id == banks.c.id,
    versions.c.number == func.coalesce(assignments.c.version, banks.c.published_version),
)
_STARTED = (
    select(func.count())
    .where(quiz_attempts.c.assignment_id == assignments.c.id, quiz_attempts.c.number == 1)
    .label("pupils_started")
)


def of_class(actor: Actor, class_id: UUID) -> Select[Any]:
    """Newest first, each with the outline of the version that a new attempt would take."""
    return (
        select(
            assignments,
            versions.c.outline,
            (banks.c.archived | classes.c.archived).label("archived"),
            _STARTED,
        )
        .join_from(assignments, classes)
        .join(banks, banks.c.id == assignments.c.bank_id)
        .join(versions, _VERSION_DUE)
        .where(classes.c.id == class_id, actor.sees(classes))
        .order_by(assignments.c.created_at.desc(), assignments.c.id)
    )


def attempts(*which: ColumnElement[bool]) -> Select[Any]:
    """Oldest first."""
    of_session = sessions.c.status, sessions.c.created_at.label("started_at")
    query = select(quiz_attempts, *of_session).join(sessions).where(*which)
    return query.order_by(quiz_attempts.c.number)


def _opened(row: RowMapping) -> Assignment:
    return Assignment.model_validate({**row, "title": offers.outline(row).title}, extra="ignore")


async def list_all(context: Context, caller: Actor, class_id: UUID) -> list[Assignment]:
    await service.get(context, caller, class_id)
    return [_opened(row) for row in await context.database.all(of_class(caller, class_id))]


async def get(context: Context, caller: Actor, class_id: UUID, assignment_id: UUID) -> Assignment:
    query = of_class(caller, class_id).where(assignments.c.id == assignment_id)
    if (row := await context.database.first(query)) is None:
        raise NotFound("assignment")
    return _opened(row)


async def add(context: Context, caller: Actor, class_id: UUID, new: NewAssignment) -> Assignment:
    await service.get(context, caller, class_id)
    form = offers.form_name(new.version) if new.version else None
    row = await offers.find_version(context, caller, instrument_name(new.bank_id), form)
    if new.policy and new.policy not in offers.outline(row).policies:
        raise ApiError(422, "unknown_policy", f"This quiz does not offer the {new.policy} policy.")
    assignment_id = uuid4()
    async with context.database.write() as connection:
        placed = {"id": assignment_id, "class_id": class_id, "created_at": context.now()}
        await connection.execute(assignments.insert().values(**placed, **new.model_dump()))
        await record(context, connection, caller, "assignment.add", assignment_id)
    return await get(context, caller, class_id, assignment_id)


async def change(
    context: Context, caller: Staff, class_id: UUID, assignment_id: UUID, wanted: AssignmentChange
) -> Assignment:
    await get(context, caller, class_id, assignment_id)
    async with context.database.write() as connection:
        update = assignments.update().where(assignments.c.id == assignment_id)
        await connection.execute(update.values(open=wanted.open))
        await record(
            context, connection, caller, "assignment.change", assignment_id, **dict(wanted)
        )
    if wanted.end_attempts:
        these = quiz_attempts.c.assignment_id == assignment_id
        for attempt in await context.database.all(attempts(these, sessions.c.status == "running")):
            try:
                await steps.stop(context, caller, attempt["session_id"], "out_of_time")
            except ApiError as error:
                if error.problem.code != "session_ended":  # the pupil finished just now
                    raise
    return await get(context, caller, class_id, assignment_id)


async def delete(context: Context, caller: Actor, class_id: UUID, assignment_id: UUID) -> None:
    await get(context, caller, class_id, assignment_id)
    try:
        async with context.database.write() as connection:
            await connection.execute(assignments.delete().where(assignments.c.id == assignment_id))
            await record(context, connection, caller, "assignment.delete", assignment_id)
    except IntegrityError:
        detail = "Pupils have started this quiz, so it can only be closed."
        raise ApiError(409, "assignment_started", detail) from None


async def allow_retake(
    context: Context, caller: Actor, class_id: UUID, assignment_id: UUID, pupil_id: UUID
) -> None:
    """Only the mark on a pupil's latest attempt is read, so this gives exactly one more."""
    await get(context, caller, class_id, assignment_id)
    theirs = quiz_attempts.c.assignment_id == assignment_id, quiz_attempts.c.pupil_id == pupil_id
    async with context.database.write() as connection:
        await roster.lock(connection, caller, class_id, pupil_id)
        await connection.execute(quiz_attempts.update().where(*theirs).values(retake_allowed=True))
        await record(context, connection, caller, "pupil.retake", pupil_id)
