"""The quizzes that are set for a class, as they stand now."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from sqlalchemy import RowMapping, Select, and_, func, select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotFound
from halfsplit_api.catalogue.banks import offers
from halfsplit_api.catalogue.banks.tables import banks
from halfsplit_api.catalogue.instruments.tables import versions
from halfsplit_api.delivery.classes import schedule, service
from halfsplit_api.delivery.classes.assignment_schemas import Assignment
from halfsplit_api.delivery.classes.schemas import Pupil
from halfsplit_api.delivery.classes.tables import allowances, assignments, classes, quiz_attempts
from halfsplit_api.delivery.classes.terms import Terms, allowance_in

_VERSION_DUE = and_(
    versions.c.bank_id == banks.c.id,
    versions.c.number == func.coalesce(assignments.c.version, banks.c.published_version),
)
_STARTED = (
    select(func.count())
    .where(quiz_attempts.c.assignment_id == assignments.c.id, quiz_attempts.c.number == 1)
    .label("pupils_started")
)


def of_class(context: Context, actor: Actor, class_id: UUID) -> Select[Any]:
    """Newest first, each with the outline of the version that a new attempt would take."""
    return (
        select(
            assignments,
            versions.c.outline,
            func.coalesce(assignments.c.definition_hash, versions.c.definition_hash).label("due"),
            banks.c.published_version.label("latest_version"),
            classes.c.time_zone,
            (banks.c.archived | classes.c.archived).label("archived"),
            _STARTED,
            schedule.waits_for_exam(context.now()),
            *schedule.releases(context.now()),
        )
        .join_from(assignments, classes)
        .join(banks, banks.c.id == assignments.c.bank_id)
        .join(versions, _VERSION_DUE)
        .where(classes.c.id == class_id, actor.sees(classes))
        .order_by(assignments.c.created_at.desc(), assignments.c.id)
    )


def opened(context: Context, row: RowMapping) -> Assignment:
    version, is_on = offers.outline(row), row["open"] and not row["archived"]
    now = {
        "title": row["title"] or version.title,
        "phase": schedule.phase(is_on, row["opens_at"], row["closes_at"], context.now()),
        "limit_seconds": row["time_limit_seconds"] or version.settings.time_limit_seconds,
    }
    values = schedule.in_zone({**row, **now}, row["time_zone"])
    return Assignment.model_validate(values, extra="ignore")


async def list_all(context: Context, caller: Actor, class_id: UUID) -> list[Assignment]:
    await service.get(context, caller, class_id)
    rows = await context.database.all(of_class(context, caller, class_id))
    return [opened(context, row) for row in rows]


async def find_row(
    context: Context, caller: Actor, class_id: UUID, assignment_id: UUID
) -> RowMapping:
    query = of_class(context, caller, class_id).where(assignments.c.id == assignment_id)
    if (row := await context.database.first(query)) is None:
        raise NotFound("assignment")
    return row


async def get(context: Context, caller: Actor, class_id: UUID, assignment_id: UUID) -> Assignment:
    return opened(context, await find_row(context, caller, class_id, assignment_id))


async def terms_of(context: Context, row: RowMapping, members: Sequence[Pupil]) -> list[Terms]:
    given = await context.database.all(select(allowances).filter_by(assignment_id=row["id"]))
    assignment, by_pupil = opened(context, row), {each["pupil_id"]: each for each in given}
    return [
        Terms.of(row, assignment, it, allowance_in(context, by_pupil.get(it.id), row["time_zone"]))
        for it in members
    ]
