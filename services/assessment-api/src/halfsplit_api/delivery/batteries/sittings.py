"""What an examiner does with a sitting."""

from collections.abc import Sequence
from datetime import date
from uuid import UUID, uuid4

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.auth.callers import Account, Actor, Staff
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.delivery.batteries.saved import try_out
from halfsplit_api.delivery.batteries.schemas import (
    MAX_TESTS,
    NewSitting,
    PlannedTest,
    Sitting,
    SittingChange,
    SittingDetails,
    TestChange,
)
from halfsplit_api.delivery.batteries.stored import (
    SittingRecord,
    StoredSitting,
    columns_for,
    summary_of,
)
from halfsplit_api.delivery.batteries.tables import sitting_slots, sittings
from halfsplit_api.sessions import listing, passes
from halfsplit_api.sessions.batteries import BatteryTask
from halfsplit_api.sessions.tables import NOT_TRAINING, sessions

_DETAILS = set(SittingDetails.model_fields)


def _check_size(tests: int) -> None:
    if tests > MAX_TESTS:
        raise ApiError(422, "too_many_tests", f"A sitting holds up to {MAX_TESTS} tests.")


def check_open(sitting: StoredSitting) -> None:
    if sitting.row["closed_at"]:
        raise ApiError(409, "sitting_closed", "This sitting is closed. Reopen it first.")


def check_not_running(sitting: StoredSitting) -> None:
    if sitting.row["is_running"]:
        raise ApiError(409, "sitting_running", "One of its tests is running. Stop that first.")


async def find(context: Context, caller: Actor, sitting_id: UUID) -> Sitting:
    sitting = await StoredSitting.find(context, caller, sitting_id)
    taken = listing.visible(caller).join_from(sessions, sitting_slots)
    taken = taken.where(sitting_slots.c.sitting_id == sitting_id).order_by(sitting_slots.c.position)
    return Sitting(
        **dict(summary_of(context, sitting.row)),
        **sitting.record.model_dump(exclude={"last_key"}),
        given=[listing.opened(context, row) for row in await context.database.all(taken)],
    )


async def get(context: Context, caller: Actor, sitting_id: UUID) -> Sitting:
    sitting = await find(context, caller, sitting_id)
    await record_alone(context, caller, "sitting.read", sitting_id)
    return sitting


async def _adoptable(connection: AsyncConnection, new: NewSitting) -> Sequence[UUID]:
    """In the order taken."""
    found = await connection.execute(
        select(sessions.c.id, sessions.c.status, sitting_slots.c.sitting_id)
        .outerjoin_from(sessions, sitting_slots)
        .where(sessions.c.id.in_(new.session_ids), NOT_TRAINING)
        .where(sessions.c.test_taker_id == new.test_taker_id)
        .order_by(sessions.c.started_at, sessions.c.id)
    )
    if len(rows := found.all()) < len(set(new.session_ids)):
        raise NotFound("session of this test-taker")
    if any(row.sitting_id for row in rows):
        raise ApiError(409, "already_in_sitting", "One of these tests is in another sitting.")
    if any(row.status == "running" for row in rows):
        raise ApiError(409, "session_running", "One of these tests has not ended.")
    return [row.id for row in rows]


async def insert(
    context: Context,
    connection: AsyncConnection,
    examiner: Account,
    sitting_id: UUID,
    test_taker_id: UUID,
    content: SittingRecord,
    due_on: date | None = None,
) -> None:
    await connection.execute(
        sittings.insert().values(
            id=sitting_id,
            organisation_id=examiner.organisation_id,
            test_taker_id=test_taker_id,
            created_by=examiner.id,
            created_at=context.now(),
            due_on=due_on,
            **columns_for(context, sitting_id, content),
        )
    )
    await record(context, connection, examiner, "sitting.add", sitting_id)


async def add(context: Context, caller: Staff, new: NewSitting) -> Sitting:
    _check_size(len(new.tests) + len(new.session_ids))
    taker = await test_takers.find(context, caller, new.test_taker_id)
    await try_out(context, caller, new.tests, taker)
    sitting_id = uuid4()
    content = SittingRecord.planning(
        new.tests, **new.model_dump(include=_DETAILS), language=new.language or caller.language
    )
    async with context.database.write() as connection:
        if not await passes.take_turn(connection, [taker.id]):
            raise NotFound("test-taker")
        await insert(context, connection, caller, sitting_id, taker.id, content, new.due_on)
        for position, session_id in enumerate(await _adoptable(connection, new), 1):
            slot = {"sitting_id": sitting_id, "position": position, "session_id": session_id}
            await connection.execute(sitting_slots.insert(), slot)
    return await find(context, caller, sitting_id)


async def change(
    context: Context, caller: Staff, sitting_id: UUID, wanted: SittingChange
) -> Sitting:
    given = wanted.model_dump(exclude_unset=True)
    details = {name: value for name, value in given.items() if name in _DETAILS}
    columns = {name: value for name, value in given.items() if name == "due_on"}
    if wanted.closed is False:
        columns["closed_at"] = None
    async with context.database.write() as connection:
        sitting = await StoredSitting.lock(context, connection, caller, sitting_id)
        language = wanted.language or sitting.record.language
        await sitting.update(connection, columns, language=language, **details)
        if wanted.closed:
            check_not_running(sitting)
            await sitting.close(connection)
        await record(context, connection, caller, "sitting.change", sitting_id, fields=[*given])
    return await find(context, caller, sitting_id)


async def delete(context: Context, caller: Staff, sitting_id: UUID) -> None:
    async with context.database.write() as connection:
        sitting = await StoredSitting.lock(context, connection, caller, sitting_id)
        if sitting.row["tests_given"]:
            raise ApiError(409, "sitting_begun", "A sitting that has begun can only be closed.")
        await passes.revoke(connection, sitting.links.passes)
        await connection.execute(sittings.delete().filter_by(id=sitting_id))
        await record(context, connection, caller, "sitting.delete", sitting_id)


async def add_test(context: Context, caller: Staff, sitting_id: UUID, test: BatteryTask) -> Sitting:
    person = (await StoredSitting.find(context, caller, sitting_id)).row["test_taker_id"]
    await try_out(context, caller, [test], await test_takers.find(context, caller, person))
    async with context.database.write() as connection:
        check_open(sitting := await StoredSitting.lock(context, connection, caller, sitting_id))
        key = sitting.record.last_key + 1
        waiting = [*sitting.record.waiting, PlannedTest(**dict(test), key=key)]
        _check_size(sitting.row["tests_given"] + len(waiting))
        await sitting.update(connection, waiting=waiting, last_key=key)
        await record(context, connection, caller, "sitting.change", sitting_id, fields=["tests"])
    return await find(context, caller, sitting_id)


async def change_test(
    context: Context, actor: Actor, sitting_id: UUID, key: int, wanted: TestChange
) -> None:
    async with context.database.write() as connection:
        check_open(sitting := await StoredSitting.lock(context, connection, actor, sitting_id))
        waiting = list(sitting.record.waiting)
        if (at := next((at for at, test in enumerate(waiting) if test.key == key), None)) is None:
            raise ApiError(
                409, "test_not_waiting", "This test has begun, or is not in the sitting."
            )
        test = waiting.pop(at)
        if wanted.skipped is not None:
            test = test.model_copy(update={"skipped": wanted.skipped})
        waiting.insert(at if wanted.place is None else wanted.place, test)
        await sitting.update(connection, waiting=waiting)
        await record(context, connection, actor, "sitting.change", sitting_id, fields=["tests"])
