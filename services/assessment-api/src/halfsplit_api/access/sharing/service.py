"""Sharing a test-taker, a class or a study with colleagues."""

from uuid import UUID

from sqlalchemy import RowMapping, select, union
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.sharing import ownership
from halfsplit_api.access.sharing.schemas import Access, Colleague, Sharing, SharingChange
from halfsplit_api.access.sharing.tables import SHAREABLE, Shareable
from halfsplit_api.access.users.tables import examiner_name, users
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, Forbidden, NotFound


async def _find(
    connection: AsyncConnection, caller: Staff, kind: Shareable, record_id: UUID
) -> RowMapping:
    table = kind.records
    query = select(table, caller.manages(table).label("can_manage"))
    found = await connection.execute(query.where(caller.sees(table), table.c.id == record_id))
    if (row := found.mappings().first()) is None:
        raise NotFound(kind.name.replace("_", "-"))
    return row


async def find_managed(
    connection: AsyncConnection, caller: Staff, kind: Shareable, record_id: UUID
) -> RowMapping:
    row = await _find(connection, caller, kind, record_id)
    if not row["can_manage"]:
        raise Forbidden("Only the record's owner or an administrator may do this.")
    return row


def _takes_owner(row: RowMapping) -> bool:
    return row.get("origin") not in ("pupil", "participant")


async def _access(
    connection: AsyncConnection, kind: Shareable, record_id: UUID
) -> dict[UUID, Access]:
    grants = kind.grants
    rows = await connection.execute(select(grants).where(grants.c.record_id == record_id))
    return {row.user_id: "owner" if row.owns else "shared" for row in rows}


async def _through_groups(connection: AsyncConnection, person: UUID) -> set[UUID]:
    holders = (
        select(group.grants.c.user_id).where(
            group.grants.c.record_id == group.members, group.members.table.c.id == person
        )
        for group in SHAREABLE.values()
        if group.members is not None
    )
    return set(await connection.scalars(union(*holders)))


async def _describe(
    connection: AsyncConnection, caller: Staff, kind: Shareable, row: RowMapping
) -> Sharing:
    access = await _access(connection, kind, row["id"])
    inherited = set() if _takes_owner(row) else await _through_groups(connection, row["id"])
    everyone = await connection.execute(
        select(*users.c["id", "name", "email", "role", "active"])
        .where(caller.sees(users))
        .order_by(examiner_name, users.c.id)
    )
    colleagues = [
        Colleague(
            **user._mapping, access=access.get(user.id, "none"), inherited=user.id in inherited
        )
        for user in everyone
        if user.id in access
        or (user.active and (row["can_manage"] or user.role == "admin" or user.id in inherited))
    ]
    return Sharing(
        can_manage=row["can_manage"], takes_owner=_takes_owner(row), colleagues=colleagues
    )


async def get(context: Context, caller: Staff, kind: Shareable, record_id: UUID) -> Sharing:
    async with context.database.read() as connection:
        row = await _find(connection, caller, kind, record_id)
        return await _describe(connection, caller, kind, row)


async def change(
    context: Context, caller: Staff, kind: Shareable, record_id: UUID, wanted: SharingChange
) -> Sharing:
    grants, user_id, owns = kind.grants, wanted.user_id, wanted.access == "owner"
    of_record = grants.c.record_id == record_id
    async with context.database.write() as connection:
        await ownership.take_turn(connection, caller)
        row = await find_managed(connection, caller, kind, record_id)
        check = ownership.find_user if wanted.access == "none" else ownership.check_recipient
        await check(connection, caller, user_id)
        before = (await _access(connection, kind, record_id)).get(user_id, "none")
        if before == "owner" and not owns:
            raise ApiError(409, "owner_needed", "Make someone else the owner first.")
        if owns and not _takes_owner(row):
            detail = "This person belongs to a class or a study. Change the owner of that."
            raise ApiError(409, "owned_by_group", detail)
        if before != wanted.access:
            await connection.execute(grants.delete().where(of_record, grants.c.user_id == user_id))
            if owns:
                await connection.execute(grants.update().where(of_record).values(owns=False))
            if wanted.access != "none":
                grant = {"record_id": record_id, "user_id": user_id, "owns": owns}
                await connection.execute(grants.insert(), grant)
            else:
                await ownership.access_reduced(connection, user_id)
            change = {"user": str(user_id), "access": wanted.access}
            await record(context, connection, caller, f"{kind.name}.share", record_id, **change)
        row = await _find(connection, caller, kind, record_id)
        return await _describe(connection, caller, kind, row)
