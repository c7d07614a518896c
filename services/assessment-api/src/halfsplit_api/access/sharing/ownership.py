"""Who owns a record: first whoever made it, and then whoever it is handed to."""

from collections.abc import Awaitable, Callable, Sequence
from uuid import UUID

from sqlalchemy import RowMapping, Table, Uuid, func, literal, select, true
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.sharing.schemas import Holdings
from halfsplit_api.access.sharing.tables import SHAREABLE
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound

# Each ends what a user gave out for records that they can no longer see.
ON_ACCESS_LOST: list[Callable[[AsyncConnection, UUID], Awaitable[None]]] = []


async def access_reduced(connection: AsyncConnection, user_id: UUID) -> None:
    """In the transaction that takes a share, a role or a sign-in away, after the change."""
    for end in ON_ACCESS_LOST:
        await end(connection, user_id)


async def claim(
    connection: AsyncConnection, actor: Actor, records: Table, ids: Sequence[UUID]
) -> None:
    """In the transaction that makes the records."""
    [kind] = [each for each in SHAREABLE.values() if each.records is records]
    grant = kind.grants.insert().values(user_id=actor.user_id, owns=True)
    await connection.execute(grant, [{"record_id": each} for each in ids])


async def take_turn(connection: AsyncConnection, actor: Actor) -> None:
    """One change at a time in an organisation, or two could pass the same check."""
    ours = select(organisations.c.id).where(organisations.c.id == actor.organisation_id)
    await connection.execute(ours.with_for_update(key_share=True))


async def find_user(connection: AsyncConnection, actor: Actor, user_id: UUID) -> RowMapping:
    query = select(users.c.active).where(actor.sees(users), users.c.id == user_id)
    if (user := (await connection.execute(query)).mappings().first()) is None:
        raise NotFound("user")
    return user


async def check_recipient(connection: AsyncConnection, actor: Actor, user_id: UUID) -> None:
    if not (await find_user(connection, actor, user_id))["active"]:
        raise ApiError(409, "user_deactivated", "This user is deactivated. Choose another.")


async def _count(connection: AsyncConnection, user_id: UUID) -> Holdings:
    counts = (
        kind.granted(user_id, as_owner=True)
        .with_only_columns(func.count())
        .label(kind.records.name)
        for kind in SHAREABLE.values()
    )
    return Holdings(**(await connection.execute(select(*counts))).mappings().one())


async def holdings(context: Context, caller: Actor, user_id: UUID) -> Holdings:
    async with context.database.read() as connection:
        await find_user(connection, caller, user_id)
        return await _count(connection, user_id)


async def hand_over(context: Context, caller: Actor, leaver: UUID, successor: UUID) -> Holdings:
    """The leaver keeps no access to what they owned. Other colleagues' shares stay."""
    async with context.database.write() as connection:
        await take_turn(connection, caller)
        await find_user(connection, caller, leaver)
        await check_recipient(connection, caller, successor)
        if leaver == successor:
            raise ApiError(409, "same_user", "Choose another user to take the records over.")
        moved = await _count(connection, leaver)
        for kind in SHAREABLE.values():
            grants, theirs = kind.grants, kind.granted(leaver, as_owner=True)
            taken = theirs.add_columns(literal(successor, Uuid), true())
            await connection.execute(
                context.database.upsert(grants)
                .from_select(grants.c.keys(), taken)
                .on_conflict_do_update(index_elements=grants.primary_key, set_={"owns": True})
            )
            # Not what they made a moment ago, which would be left with no owner.
            now_taken = grants.c.record_id.in_(kind.granted(successor, as_owner=True))
            await connection.execute(
                grants.delete().where(grants.c.user_id == leaver, grants.c.owns, now_taken)
            )
        await access_reduced(connection, leaver)
        detail = {"to": str(successor), **dict(moved)}
        await record(context, connection, caller, "user.hand_over", leaver, **detail)
    return moved
