"""Keeping norms and retest data, which differ only in their content."""

from collections.abc import Mapping
from typing import Any, TypeVar
from uuid import UUID

from sqlalchemy import RowMapping, Select, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record as audit
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.analysis.norms.schemas import Record
from halfsplit_api.analysis.norms.tables import members, references
from halfsplit_api.base.context import Context
from halfsplit_api.base.fields import Paging
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.base.storage.readable import readable, readable_page
from halfsplit_engine.contract.formats import FORMAT

Kind = TypeVar("Kind", bound=Record)

MAX_IN_USE = 50  # of each kind for one instrument, since every report reads them all


def _newest_first(actor: Actor, kind: type[Record]) -> Select[tuple[object, ...]]:
    return (
        select(references)
        .where(actor.sees(references), references.c.kind == kind.kind)
        .order_by(references.c.retired_at.is_not(None), references.c.created_at.desc())
        .order_by(references.c.id)
    )


def _in_use(actor: Actor, kind: type[Record], instrument: str) -> Select[tuple[object, ...]]:
    return _newest_first(actor, kind).where(
        references.c.instrument == instrument, references.c.retired_at.is_(None)
    )


def opened(context: Context, kind: type[Kind], row: RowMapping) -> Kind:
    made = context.keys.open(references.c.content, row["id"], row["content"], kind)
    return made.model_copy(update={"retired_at": row["retired_at"]})


async def insert(
    context: Context,
    connection: AsyncConnection,
    actor: Actor,
    new: Record,
    revisions: Mapping[UUID, int],
) -> None:
    """`revisions` are those of local norms' members, by session."""
    await connection.execute(
        references.insert().values(
            id=new.id,
            organisation_id=actor.organisation_id,
            created_by=actor.user_id,
            created_at=new.created_at,
            kind=new.kind,
            instrument=new.score.instrument,
            content=context.keys.seal(references.c.content, new.id, new),
            rules_format=FORMAT,
        )
    )
    rows = [{"norms_id": new.id, "session_id": id, "revision": at} for id, at in revisions.items()]
    if rows:
        await connection.execute(members.insert(), rows)


async def add(
    context: Context, actor: Actor, new: Kind, revisions: Mapping[UUID, int] | None = None
) -> Kind:
    alike = _in_use(actor, type(new), new.score.instrument)
    count = select(func.count()).select_from(alike.subquery())
    async with context.database.write() as connection:
        if (await connection.execute(count)).scalar_one() >= MAX_IN_USE:
            detail = f"This instrument has {MAX_IN_USE} sets in use. Retire one first."
            raise ApiError(409, "too_many_in_use", detail)
        await insert(context, connection, actor, new, revisions or {})
        await audit(context, connection, actor, f"{new.kind}.create", new.id)
    return new


async def in_use(context: Context, actor: Actor, kind: type[Kind], instrument: str) -> list[Kind]:
    rows = await context.database.all(_in_use(actor, kind, instrument))
    return readable(rows, lambda row: opened(context, kind, row))


async def page(context: Context, actor: Actor, kind: type[Kind], paging: Paging) -> dict[str, Any]:
    rows, total = await context.database.page(_newest_first(actor, kind), paging)
    return readable_page(rows, total, lambda row: opened(context, kind, row))


async def find(context: Context, actor: Actor, kind: type[Kind], record_id: UUID) -> Kind:
    query = _newest_first(actor, kind).where(references.c.id == record_id)
    if (row := await context.database.first(query)) is None:
        raise NotFound(f"set of {kind.kind} data")
    return opened(context, kind, row)


async def retire(context: Context, actor: Actor, kind: type[Kind], record_id: UUID) -> Kind:
    await find(context, actor, kind, record_id)
    still_in_use = (references.c.id == record_id) & references.c.retired_at.is_(None)
    async with context.database.write() as connection:
        retired = references.update().where(still_in_use).values(retired_at=context.now())
        if (await connection.execute(retired)).rowcount:
            await audit(context, connection, actor, f"{kind.kind}.retire", record_id)
    return await find(context, actor, kind, record_id)
