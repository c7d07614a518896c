"""Platforms, as an administrator manages them."""

import asyncio
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import func, select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.sharing import ownership
from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.delivery.classes.lms import scores
from halfsplit_api.delivery.classes.lms.schemas import (
    NewPlatform,
    Platform,
    PlatformChange,
    Registration,
    ToolAddresses,
)
from halfsplit_api.delivery.classes.lms.stored import StoredPlatform, new_private_key
from halfsplit_api.delivery.classes.lms.tables import courses, links, marks, platforms

MAX_PLATFORMS = 10
_REGISTRATION_LIFETIME = timedelta(days=7)


async def framing_sites(context: Context) -> list[str]:
    rows = await context.database.all(select(platforms.c.sites))
    return sorted({site for row in rows for site in row["sites"].split()})


async def _shown(platform: StoredPlatform, origin: str) -> Platform:
    context, is_waiting = platform.context, marks.c.due_at.is_not(None).label("waiting")
    counted = select(is_waiting, marks.c.failure, func.count().label("count"))
    counted = counted.where(scores.has_column(platform.id)).group_by(is_waiting, marks.c.failure)
    async with context.database.read() as connection:
        rows = (await connection.execute(counted)).mappings().all()
    secret = tokens.sign(context, "lms", platform.id.hex, context.now() + _REGISTRATION_LIFETIME)
    dynamic = platform.address(origin, f"registration/{secret}")
    return Platform(
        **{name: platform.row[name] for name in ("id", "name", "created_at", "owner_id")},
        registration=platform.registration,
        tool=ToolAddresses(
            **{
                f"{name}_url": platform.address(origin, name)
                for name in ("login", "launch", "keys")
            },
            registration_url=None if platform.registration else dynamic,
        ),
        marks_waiting=sum(row["count"] for row in rows if row["waiting"]),
        marks_failed={
            it["failure"]: it["count"] for it in rows if it["failure"] and not it["waiting"]
        },
    )


async def _find(context: Context, caller: Staff, platform_id: UUID) -> StoredPlatform:
    return await StoredPlatform.find(context, platform_id, caller.sees(platforms))


async def list_all(context: Context, caller: Staff, origin: str) -> list[Platform]:
    query = select(platforms).where(caller.sees(platforms)).order_by(platforms.c.created_at)
    rows = await context.database.all(query)
    return [await _shown(StoredPlatform.open(context, row), origin) for row in rows]


async def add(context: Context, caller: Staff, new: NewPlatform, origin: str) -> Platform:
    platform_id, key = uuid4(), await asyncio.to_thread(new_private_key)
    async with context.database.write() as connection:
        await ownership.take_turn(connection, caller)
        ours = await connection.scalars(select(platforms.c.id).where(caller.sees(platforms)))
        if len(ours.all()) >= MAX_PLATFORMS:
            raise ApiError(409, "too_many_platforms", f"The limit is {MAX_PLATFORMS} platforms.")
        await connection.execute(
            platforms.insert()
            .values(id=platform_id, organisation_id=caller.organisation_id, owner_id=caller.id)
            .values(created_at=context.now(), name=new.name, sites="")
            .values(private_key=context.keys.seal_bytes(platforms.c.private_key, platform_id, key))
        )
        await record(context, connection, caller, "lms.add", platform_id)
    return await _shown(await _find(context, caller, platform_id), origin)


def as_columns(platform: StoredPlatform, registration: Registration) -> dict[str, Any]:
    sealed = platform.context.keys.seal(platforms.c.registration, platform.id, registration)
    return {"registration": sealed, "sites": " ".join(registration.sites)}


async def change(
    context: Context, caller: Staff, platform_id: UUID, wanted: PlatformChange, origin: str
) -> Platform:
    platform = await _find(context, caller, platform_id)
    values = wanted.model_dump(exclude_none=True)
    fields = [*values]
    if wanted.registration:
        values |= as_columns(platform, wanted.registration)
    async with context.database.write() as connection:
        if wanted.owner_id:
            await ownership.check_recipient(connection, caller, wanted.owner_id)
        if values:
            await connection.execute(platforms.update().filter_by(id=platform_id).values(values))
            await record(context, connection, caller, "lms.change", platform_id, fields=fields)
    return await _shown(await _find(context, caller, platform_id), origin)


async def delete(context: Context, caller: Staff, platform_id: UUID) -> None:
    await _find(context, caller, platform_id)
    async with context.database.write() as connection:
        await connection.execute(select(platforms).filter_by(id=platform_id).with_for_update())
        await connection.execute(marks.delete().where(scores.of_platform(platform_id)))
        for table in (links, courses):
            await connection.execute(table.delete().filter_by(platform_id=platform_id))
        await connection.execute(platforms.delete().filter_by(id=platform_id))
        await record(context, connection, caller, "lms.delete", platform_id)


async def resend(context: Context, caller: Staff, platform_id: UUID) -> None:
    await _find(context, caller, platform_id)
    async with context.database.write() as connection:
        await scores.retry_failed(context, connection, scores.of_platform(platform_id))
        await record(context, connection, caller, "lms.resend", platform_id)
