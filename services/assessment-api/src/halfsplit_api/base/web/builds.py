"""The SPA's files outlive their build, in the database.

A page that was opened before an upgrade still asks for its own scripts and recordings, and during
a rolling upgrade a new page may ask an old replica. Names hold a hash of the content, so any
replica can serve any build's file.
"""

import zlib
from datetime import timedelta
from pathlib import Path

from sqlalchemy import select

from halfsplit_api.base.context import Context
from halfsplit_api.base.storage.opening import exclusively
from halfsplit_api.base.storage.tables import page_files

KEPT_FOR = timedelta(days=30)


async def keep(context: Context, spa_folder: Path) -> None:
    """Stores this build's files, and forgets those that were replaced long ago."""
    files = _hashed_files(spa_folder)
    name, replaced_at, now = page_files.c.name, page_files.c.replaced_at, context.now()
    revived = page_files.update().where(name.in_(files), replaced_at.is_not(None))
    replaced = page_files.update().where(name.not_in(files), replaced_at.is_(None))
    async with exclusively(context.database) as connection:
        await connection.execute(revived.values(replaced_at=None))
        await connection.execute(replaced.values(replaced_at=now))
        await connection.execute(page_files.delete().where(replaced_at < now - KEPT_FOR))
        if new := files.keys() - set(await connection.scalars(select(name))):
            rows = [{"name": each, "deflated": _deflate(files[each])} for each in new]
            await connection.execute(page_files.insert(), rows)


def _hashed_files(spa_folder: Path) -> dict[str, Path]:
    return {file.name: file for file in spa_folder.glob("assets/*")}


def _deflate(file: Path) -> bytes:
    return zlib.compress(file.read_bytes(), level=1)


async def find(context: Context, name: str) -> bytes | None:
    query = select(page_files.c.deflated).where(page_files.c.name == name)
    row = await context.database.first(query)
    return zlib.decompress(row["deflated"]) if row else None
