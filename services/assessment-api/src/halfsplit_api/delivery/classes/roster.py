"""A class's pupils, as their teacher sees and helps them."""

from typing import Any, Self
from uuid import UUID

from sqlalchemy import RowMapping, Select, bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import audit_entry, record, record_alone
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotFound
from halfsplit_api.base.storage.database import Change, execute_together
from halfsplit_api.delivery.classes import codes
from halfsplit_api.delivery.classes.schemas import JoiningCard, Pupil, PupilChange, ReturnCode
from halfsplit_api.delivery.classes.tables import classes, pupils
from halfsplit_api.sessions import passes
from halfsplit_api.sessions.passes import Pass, Subject
from halfsplit_api.sessions.tables import passes as pass_rows
from halfsplit_engine.contract.base import Schema


class Identity(Schema):
    """Stored encrypted."""

    nickname: str
    label: str = ""
    extra_time_percent: int = 0
    read_aloud: bool = False
    return_code: str

    def sealed(self, context: Context, pupil_id: UUID) -> dict[str, Any]:
        return {
            "identity": context.keys.seal(pupils.c.identity, pupil_id, self),
            "return_code_index": codes.index(context, "return", self.return_code),
        }

    def with_new_code(self) -> Self:
        return self.model_copy(update={"return_code": codes.new_code("return")})

    def way_back(self, origin: str) -> ReturnCode:
        link = f"{origin}/join#return={self.return_code}"
        return ReturnCode(return_code=self.return_code, return_link=link)


def identity_of(context: Context, row: RowMapping) -> Identity:
    return context.keys.open(pupils.c.identity, row["id"], row["identity"], Identity)


def _opened(row: RowMapping, identity: Identity) -> Pupil:
    return Pupil.model_validate({**row, **dict(identity)}, extra="ignore")


def opened(context: Context, row: RowMapping) -> Pupil:
    return _opened(row, identity_of(context, row))


def of_class(caller: Actor, class_id: UUID) -> Select[Any]:
    in_class = select(pupils).join(classes).where(classes.c.id == class_id, caller.sees(classes))
    return in_class.where(~pupils.c.removed)


async def members(context: Context, caller: Actor, class_id: UUID) -> list[Pupil]:
    """For use inside another action, which makes its own audit entry."""
    rows = await context.database.all(of_class(caller, class_id).order_by(pupils.c.number))
    return [opened(context, row) for row in rows]


async def find(context: Context, caller: Actor, class_id: UUID, pupil_id: UUID) -> Pupil:
    query = of_class(caller, class_id).where(pupils.c.id == pupil_id)
    if (row := await context.database.first(query)) is None:
        raise NotFound("pupil")
    return opened(context, row)


async def _replace_ended_codes(context: Context, caller: Actor, class_id: UUID) -> None:
    """A code ends with its pass: after a restore, or when the teacher who made it has left."""
    held = select(pass_rows).where(pass_rows.c.test_taker_id == pupils.c.id)
    shut_out = of_class(caller, class_id).where(~held.filter_by(purpose="pupil").exists())
    if await context.database.first(shut_out.limit(1)) is None:
        return
    async with context.database.write() as connection:
        await take_turns(connection, class_id)
        rows = (await connection.execute(shut_out)).mappings().all()
        update = pupils.update().filter_by(id=bindparam("pupil"))
        changes: list[Change] = []
        for row in rows:
            sealed = identity_of(context, row).with_new_code().sealed(context, row["id"])
            changes.append((update, {"pupil": row["id"], **sealed}))
            changes.append(audit_entry(context, caller, "pupil.return_code", row["id"]))
        await execute_together(connection, changes)
        holders = {Subject("pupil", row["id"]): row["id"] for row in rows}
        await passes.issue_all(context, connection, caller, holders)


async def cards(context: Context, caller: Actor, class_id: UUID, origin: str) -> list[JoiningCard]:
    await _replace_ended_codes(context, caller, class_id)
    rows = await context.database.all(of_class(caller, class_id).order_by(pupils.c.number))
    await record_alone(context, caller, "class.cards", class_id)
    return [
        JoiningCard(pupil=opened(context, row), **dict(identity_of(context, row).way_back(origin)))
        for row in rows
    ]


async def take_turns(connection: AsyncConnection, class_id: UUID) -> None:
    await passes.take_turn(connection, select(pupils.c.id).filter_by(class_id=class_id))


async def lock(
    connection: AsyncConnection, caller: Actor, class_id: UUID, pupil_id: UUID
) -> RowMapping:
    query = of_class(caller, class_id).where(pupils.c.id == pupil_id)
    await passes.take_turn(connection, query.with_only_columns(pupils.c.id))
    found = await connection.execute(query)
    if (row := found.mappings().first()) is None:
        raise NotFound("pupil")
    return row


async def _revoke(connection: AsyncConnection, pupil_id: UUID, **values: Any) -> None:
    await connection.execute(pupils.update().where(pupils.c.id == pupil_id).values(values))
    await passes.revoke(connection, Subject("pupil", pupil_id).passes)


async def change(
    context: Context, caller: Actor, class_id: UUID, pupil_id: UUID, wanted: PupilChange
) -> Pupil:
    values = wanted.model_dump(exclude_none=True)
    async with context.database.write() as connection:
        row = await lock(connection, caller, class_id, pupil_id)
        identity = identity_of(context, row).model_copy(update=values)
        update = pupils.update().where(pupils.c.id == pupil_id)
        await connection.execute(update.values(identity.sealed(context, pupil_id)))
        await record(context, connection, caller, "pupil.change", pupil_id, fields=[*values])
    return _opened(row, identity)


async def give_new_code(
    context: Context, connection: AsyncConnection, maker: Actor, pupil: RowMapping
) -> tuple[Identity, Pass]:
    pupil_id, identity = pupil["id"], identity_of(context, pupil).with_new_code()
    await _revoke(connection, pupil_id, **identity.sealed(context, pupil_id))
    held = await passes.issue(context, connection, maker, Subject("pupil", pupil_id), pupil_id)
    return identity, held


async def renew_return_code(
    context: Context, caller: Actor, class_id: UUID, pupil_id: UUID, origin: str
) -> ReturnCode:
    async with context.database.write() as connection:
        pupil = await lock(connection, caller, class_id, pupil_id)
        identity, _ = await give_new_code(context, connection, caller, pupil)
        await record(context, connection, caller, "pupil.return_code", pupil_id)
    return identity.way_back(origin)


async def remove(context: Context, caller: Actor, class_id: UUID, pupil_id: UUID) -> None:
    nameless = Identity(nickname="", return_code=codes.new_code("return"))
    async with context.database.write() as connection:
        await lock(connection, caller, class_id, pupil_id)
        await _revoke(connection, pupil_id, removed=True, **nameless.sealed(context, pupil_id))
        await record(context, connection, caller, "pupil.remove", pupil_id)
