"""New participants' rows: their records, their schedules and their visits."""

from collections.abc import Sequence
from math import ceil
from random import SystemRandom
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from sqlalchemy import Table, literal, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers.service import sealed_columns, unique_code
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.delivery.studies.protocol import Protocol
from halfsplit_api.delivery.studies.schemas import NewParticipant
from halfsplit_api.delivery.studies.stored import Enrolment, StoredStudy, sealed_group, update_study
from halfsplit_api.delivery.studies.tables import participants, visits
from halfsplit_api.delivery.studies.windows import planned_windows

_SMALLEST_BLOCK = 4  # With fewer, the next person's schedule could be foreseen.


class Newcomer(NamedTuple):
    id: UUID
    group: str
    group_label: bytes
    test_taker: dict[str, Any]  # their row


def sealed(keys: Keys, actor: Actor, people: Sequence[NewParticipant]) -> list[Newcomer]:
    """In the order of their ids, so that a large roster fills each page of an index in one go."""

    def one(person: NewParticipant, its_id: UUID) -> Newcomer:
        row = {"id": its_id, **sealed_columns(keys, actor, its_id, person.code, person)}
        return Newcomer(its_id, person.group or "", sealed_group(keys, its_id, person.group), row)

    return list(map(one, people, sorted(uuid4() for _ in people)))


def _shuffled_block(schedules: int) -> list[int]:
    block = [*range(1, schedules + 1)] * ceil(_SMALLEST_BLOCK / schedules)
    return SystemRandom().sample(block, len(block))


def _allocate(
    protocol: Protocol, before: Enrolment, groups: Sequence[str]
) -> tuple[list[int], Enrolment]:
    """Each group goes through the schedules in turn, or through shuffled blocks of them.

    One sequence for all would give every patient the same forms first, on a roster that lists
    each beside a matched control.
    """
    count, last, blocks = protocol.schedule_count(), {**before.last_schedules}, {**before.blocks}
    schedules = []
    for number, group in enumerate(groups, before.count):
        # A new group starts where the whole study has got to, or small ones would all get 1.
        last[group] = last.get(group, number) % count + 1
        if protocol.allocation == "random":
            last[group], *blocks[group] = blocks.get(group) or _shuffled_block(count)
        schedules.append(last[group])
    after = {"count": before.count + len(groups), "last_schedules": last, "blocks": blocks}
    return schedules, before.model_copy(update=after)


async def _insert_all(
    connection: AsyncConnection, table: Table, rows: Sequence[dict[str, Any]], **shared: Any
) -> None:
    """By the column, since SQLAlchemy takes as long over each row as the database does."""
    dialect = connection.dialect
    statement = table.insert().compile(dialect=dialect, column_keys=[*shared, *rows[0]])

    def column(name: str) -> list[Any]:
        values = [shared[name]] if name in shared else [row[name] for row in rows]
        if bind := table.c[name].type.dialect_impl(dialect).bind_processor(dialect):
            values = list(map(bind, values))
        return values * len(rows) if name in shared else values

    columns = map(column, statement.positiontup or ())
    await connection.exec_driver_sql(str(statement), list(zip(*columns, strict=True)))


async def insert(
    context: Context,
    connection: AsyncConnection,
    actor: Actor,
    study: StoredStudy,
    people: Sequence[Newcomer],
) -> None:
    """`study` must be locked."""
    now, protocol, before = context.now(), study.protocol, study.enrolment
    made = {"organisation_id": actor.organisation_id, "created_by": actor.user_id}
    records = [person.test_taker for person in people]
    with unique_code():
        await _insert_all(
            connection, test_takers, records, **made, origin="participant", created_at=now
        )

    schedules, after = _allocate(protocol, before, [person.group for person in people])
    rows = [
        {"id": it.id, "number": number, "schedule": schedule, "group_label": it.group_label}
        for number, (it, schedule) in enumerate(
            zip(people, schedules, strict=True), before.count + 1
        )
    ]
    await _insert_all(connection, participants, rows, study_id=study.id, enrolled_at=now)

    added = select(participants.c.id).where(
        participants.c.study_id == study.id, participants.c.number > before.count
    )
    for place, window in enumerate(planned_windows(protocol, now), 1):
        tasks = len(protocol.visits[place - 1].battery)
        alike = {"visit": place, "task_count": tasks, "position": 0, **window}
        values = (literal(value, visits.c[name].type) for name, value in alike.items())
        theirs = visits.insert().from_select(["participant_id", *alike], added.add_columns(*values))
        await connection.execute(theirs)

    await update_study(context, connection, study.id, enrolment=after)
    await record(context, connection, actor, "study.enrol", study.id, people=len(people))
