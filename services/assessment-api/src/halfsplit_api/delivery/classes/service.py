"""Classes, as their teacher manages them."""

from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import RowMapping, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff, language_of
from halfsplit_api.access.sharing import ownership
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotFound
from halfsplit_api.base.storage.readable import readable_page
from halfsplit_api.delivery.classes import codes, roster
from halfsplit_api.delivery.classes.schemas import (
    ClassChange,
    ClassPage,
    ClassQuery,
    NewClass,
    SchoolClass,
)
from halfsplit_api.delivery.classes.tables import assignments, classes, pupils, quiz_attempts
from halfsplit_api.sessions import passes

_COUNTED = select(
    classes,
    select(func.count())
    .where(pupils.c.class_id == classes.c.id, ~pupils.c.removed)
    .label("pupil_count"),
)


def _opened(context: Context, caller: Actor, row: RowMapping, origin: str) -> SchoolClass:
    code = context.keys.open_bytes(classes.c.join_code, row["id"], row["join_code"]).decode()
    joining = {"join_code": code, "join_link": f"{origin}/join#code={code}"}
    if caller.only_reads:
        joining = dict.fromkeys(joining, "")
    return SchoolClass.model_validate({**row, **joining}, extra="ignore")


def fresh_code(context: Context, class_id: UUID) -> dict[str, Any]:
    code = codes.new_code("join")
    return {
        "join_code": context.keys.seal_bytes(classes.c.join_code, class_id, code.encode()),
        "join_code_index": codes.index(context, "join", code),
    }


async def get(context: Context, caller: Actor, class_id: UUID, origin: str = "") -> SchoolClass:
    query = _COUNTED.where(classes.c.id == class_id, caller.sees(classes))
    if (row := await context.database.first(query)) is None:
        raise NotFound("class")
    return _opened(context, caller, row, origin)


async def list_page(context: Context, caller: Actor, query: ClassQuery, origin: str) -> ClassPage:
    matching = _COUNTED.where(caller.sees(classes), classes.c.archived == query.archived)
    ordered = matching.order_by(classes.c.created_at.desc(), classes.c.id)
    rows, total = await context.database.page(ordered, query)
    return ClassPage(
        **readable_page(rows, total, lambda row: _opened(context, caller, row, origin))
    )


async def insert(
    context: Context, connection: AsyncConnection, actor: Actor, owner: Actor, new: NewClass
) -> UUID:
    class_id = uuid4()
    await connection.execute(
        classes.insert().values(
            id=class_id,
            organisation_id=actor.organisation_id,
            created_by=actor.user_id,
            created_at=context.now(),
            name=new.name,
            language=new.language or language_of(actor),
            time_zone=new.time_zone,
            joining_open=actor.kind == "user",
            archived=False,
            last_pupil_number=0,
            **fresh_code(context, class_id),
        )
    )
    await ownership.claim(connection, owner, classes, [class_id])
    await record(context, connection, actor, "class.add", class_id)
    return class_id


async def add(context: Context, caller: Staff, new: NewClass, origin: str) -> SchoolClass:
    async with context.database.write() as connection:
        class_id = await insert(context, connection, caller, caller, new)
    return await get(context, caller, class_id, origin)


async def _update(context: Context, caller: Actor, class_id: UUID, values: dict[str, Any]) -> None:
    async with context.database.write() as connection:
        update = classes.update().where(classes.c.id == class_id, caller.sees(classes))
        if (await connection.execute(update.values(values))).rowcount == 0:
            raise NotFound("class")
        if values.get("archived"):
            await roster.take_turns(connection, class_id)
            attempted = select(quiz_attempts.c.session_id).join(assignments)
            await passes.shut_out(connection, attempted.where(assignments.c.class_id == class_id))
        await record(context, connection, caller, "class.change", class_id, fields=[*values])


async def change(
    context: Context, caller: Actor, class_id: UUID, wanted: ClassChange, origin: str
) -> SchoolClass:
    if values := wanted.model_dump(exclude_none=True):
        await _update(context, caller, class_id, values)
    return await get(context, caller, class_id, origin)


async def renew_code(context: Context, caller: Actor, class_id: UUID, origin: str) -> SchoolClass:
    await _update(context, caller, class_id, fresh_code(context, class_id))
    return await get(context, caller, class_id, origin)
