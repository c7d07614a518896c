"""A sitting as the database holds it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self
from uuid import UUID

from sqlalchemy import RowMapping, Select, case, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers import codes
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import examiner_name, users
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotFound
from halfsplit_api.delivery.batteries.schemas import PlannedTest, SittingDetails, SittingSummary
from halfsplit_api.delivery.batteries.tables import sitting_slots, sittings
from halfsplit_api.sessions import passes
from halfsplit_api.sessions.batteries import BatteryTask
from halfsplit_api.sessions.passes import Subject
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.base import Language

_ITS_SLOTS = select().select_from(sitting_slots).where(sitting_slots.c.sitting_id == sittings.c.id)
_GIVEN = _ITS_SLOTS.add_columns(func.count()).scalar_subquery()
_IS_RUNNING = (
    _ITS_SLOTS.add_columns(sessions.c.id).join(sessions).where(sessions.c.status == "running")
).exists()
STATE = case(
    (sittings.c.closed_at.is_not(None), "closed"),
    (_GIVEN == 0, "planned"),
    (_IS_RUNNING | (sittings.c.tests_left > 0), "under_way"),
    else_="to_sign",
)


class SittingRecord(SittingDetails):
    language: Language
    at_home: bool = False
    waiting: list[PlannedTest]
    last_key: int

    @classmethod
    def planning(cls, tests: Sequence[BatteryTask], **details: Any) -> Self:
        waiting = [PlannedTest(**dict(test), key=key) for key, test in enumerate(tests, 1)]
        return cls(**details, waiting=waiting, last_key=len(tests))

    @property
    def to_give(self) -> list[PlannedTest]:
        return [test for test in self.waiting if not test.skipped]


def visible(actor: Actor) -> Select[Any]:
    return select(
        sittings,
        STATE.label("state"),
        _GIVEN.label("tests_given"),
        _IS_RUNNING.label("is_running"),
        select(test_takers.c.code)
        .where(test_takers.c.id == sittings.c.test_taker_id)
        .label("code"),
        select(examiner_name).where(users.c.id == sittings.c.created_by).label("examiner"),
    ).where(actor.sees(sittings))


def summary_of(context: Context, row: RowMapping) -> SittingSummary:
    code = codes.read(context.keys, row["test_taker_id"], row["code"])
    return SittingSummary.model_validate({**row, "test_taker_code": code}, extra="ignore")


def columns_for(context: Context, sitting_id: UUID, record: SittingRecord) -> dict[str, Any]:
    sealed = context.keys.seal(sittings.c.record, sitting_id, record)
    return {"record": sealed, "tests_left": len(record.to_give), "changed_at": context.now()}


@dataclass(frozen=True)
class StoredSitting:
    context: Context
    row: RowMapping
    id: UUID
    record: SittingRecord

    @classmethod
    async def read(
        cls, context: Context, connection: AsyncConnection, actor: Actor, sitting_id: UUID
    ) -> Self:
        found = await connection.execute(visible(actor).where(sittings.c.id == sitting_id))
        if (row := found.mappings().first()) is None:
            raise NotFound("sitting")
        record = context.keys.open(sittings.c.record, sitting_id, row["record"], SittingRecord)
        return cls(context, row, sitting_id, record)

    @classmethod
    async def find(cls, context: Context, actor: Actor, sitting_id: UUID) -> Self:
        async with context.database.read() as connection:
            return await cls.read(context, connection, actor, sitting_id)

    @classmethod
    async def lock(
        cls, context: Context, connection: AsyncConnection, actor: Actor, sitting_id: UUID
    ) -> Self:
        """Changes take turns with each other, with the start of a test and with an erasure."""
        theirs = select(sittings.c.test_taker_id).where(sittings.c.id == sitting_id)
        await passes.take_turn(connection, theirs.where(actor.sees(sittings)))
        return await cls.read(context, connection, actor, sitting_id)

    @property
    def links(self) -> Subject:
        return Subject("sitting", self.id)

    async def session_ids(self) -> list[UUID]:
        slots = select(sitting_slots).filter_by(sitting_id=self.id)
        rows = await self.context.database.all(slots.order_by(sitting_slots.c.position))
        return [row["session_id"] for row in rows]

    async def update(
        self, connection: AsyncConnection, columns: dict[str, Any] | None = None, **changes: Any
    ) -> None:
        values = columns_for(self.context, self.id, self.record.model_copy(update=changes))
        this_one = sittings.update().filter_by(id=self.id)
        await connection.execute(this_one.values(values | (columns or {})))

    async def close(self, connection: AsyncConnection) -> None:
        """Its links then start nothing. A tablet can still hand over answers and notes."""
        this_one = sittings.update().filter_by(id=self.id)
        now = self.context.now()
        await connection.execute(this_one.values(closed_at=now, changed_at=now))
