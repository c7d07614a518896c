"""An organisation's pictures. They never change, so every version of a bank can share them."""

from collections.abc import Collection, Iterable
from datetime import datetime
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement, RowMapping, bindparam, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.base.web.uploads import read_file
from halfsplit_api.catalogue.banks import limits
from halfsplit_api.catalogue.banks.images import Raster, read_media, thumbnail
from halfsplit_api.catalogue.banks.tables import pictures

_MOST_THUMBNAILS = 40
_UNPUBLISHED = pictures.c.needed_at.is_not(None)
_BYTES = func.length(pictures.c.data).label("size")


async def sizes(context: Context, caller: Actor, ids: Iterable[str]) -> dict[str, int]:
    """In bytes, of those that are stored."""
    rows = await _rows(context, caller, ids, _BYTES)
    return {row["id"]: row["size"] for row in rows}


async def _rows(
    context: Context, caller: Actor, ids: Iterable[str], *columns: ColumnElement[Any]
) -> list[RowMapping]:
    rows, waiting = [], iter(ids)
    while batch := list(islice(waiting, 500)):
        query = select(pictures.c.id, *columns).where(caller.sees(pictures))
        rows += await context.database.all(query.where(pictures.c.id.in_(batch)))
    return rows


async def check_quota(context: Context, caller: Actor, rasters: Collection[Raster]) -> None:
    held = await sizes(context, caller, (raster.id for raster in rasters))
    if more := sum(len(raster.data) for raster in rasters if raster.id not in held):
        total = select(func.sum(_BYTES).label("size")).where(caller.sees(pictures))
        [row] = await context.database.all(total)
        if (row["size"] or 0) + more > (quota := context.settings.picture_quota_mb) * limits.MB:
            raise limits.OverQuota("picture", quota)


async def keep(
    context: Context, connection: AsyncConnection, caller: Actor, rasters: Iterable[Raster]
) -> None:
    owner = {"organisation_id": caller.organisation_id, "needed_at": context.now()}
    # In one order, so that two imports with the same pictures cannot wait for each other.
    ordered = sorted(rasters, key=lambda raster: raster.id)
    rows = [{**owner, "id": r.id, "media_type": r.media_type, "data": r.data} for r in ordered]
    if rows:
        insert = context.database.upsert(pictures).on_conflict_do_update(
            index_elements=list(pictures.primary_key),
            set_={"needed_at": context.now()},
            where=_UNPUBLISHED,
        )
        await connection.execute(insert, rows)


async def note_need(
    connection: AsyncConnection, caller: Actor, ids: Collection[str], at: datetime | None
) -> None:
    """Puts off their deletion. With no time, for good."""
    this_one = caller.sees(pictures), pictures.c.id == bindparam("picture"), _UNPUBLISHED
    if ids:
        update = pictures.update().where(*this_one).values(needed_at=at)
        await connection.execute(update, [{"picture": one} for one in sorted(ids)])


async def add(context: Context, caller: Actor, data: bytes) -> str:
    raster = await read_file(read_media, data, None)
    await check_quota(context, caller, [raster])
    async with context.database.write() as connection:
        await keep(context, connection, caller, [raster])
        await record(context, connection, caller, "picture.add", picture=raster.id)
    return raster.id


async def check_known(context: Context, caller: Actor, ids: Collection[str]) -> None:
    if not ids:
        return
    async with context.database.write() as connection:  # first, so that none goes after the check
        await note_need(connection, caller, ids, context.now())
    query = select(pictures.c.id).where(caller.sees(pictures), pictures.c.id.in_(ids))
    if len(await context.database.all(query)) < len(ids):
        raise ApiError(422, "unknown_picture", "Upload each picture with POST /pictures first.")


async def load(context: Context, caller: Actor, ids: Iterable[str]) -> dict[str, Raster]:
    rows = await _rows(context, caller, ids, pictures.c.media_type, pictures.c.data)
    return {row["id"]: Raster(row["id"], row["media_type"], row["data"]) for row in rows}


async def get(context: Context, caller: Actor, picture_id: str) -> Raster:
    if not (found := await load(context, caller, [picture_id])):
        raise NotFound("picture")
    return found[picture_id]


async def thumbnails(context: Context, caller: Actor, ids: Iterable[str]) -> dict[str, str]:
    """One at a time, since each may be large."""
    made = {}
    for one in islice(dict.fromkeys(ids), _MOST_THUMBNAILS):
        found = (await load(context, caller, [one])).get(one)
        if found and found.media_type.startswith("image/"):
            made[one] = await in_bulk(thumbnail, found)
    return made
