"""Taking erased rows out of a SQLite file.

`secure_delete` zeroes a row where it lies, but not the copies that the write-ahead log holds, nor
those that moving rows between pages left behind. Only rebuilding the file removes them all.
"""

import logging
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.tables import audit_log
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import Unavailable
from halfsplit_api.sessions.tables import sessions

logger = logging.getLogger(__name__)

# Nothing can be written during a rebuild, so a larger file waits until no test is under way, and a
# larger one still until nobody is at work.
REBUILT_AT_ONCE_BYTES = 16 * 2**20
REBUILT_BETWEEN_TESTS_BYTES = 256 * 2**20
IDLE = timedelta(hours=1)
_WAIT_FOR_READERS_MS = 2000


async def note_erasure(context: Context, connection: AsyncConnection) -> None:
    """The mark commits with the erasure, so a crash cannot make us forget to scrub."""
    if context.database.is_sqlite:
        await connection.execute(text("PRAGMA user_version = 1"))


async def _pragma(connection: AsyncConnection, statement: str) -> int:
    return int(await connection.scalar(text(f"PRAGMA {statement}")))


async def _empty_log(connection: AsyncConnection) -> bool:
    """False while a long read, such as a backup, still needs it."""
    usual = await _pragma(connection, "busy_timeout")
    await _pragma(connection, f"busy_timeout = {_WAIT_FOR_READERS_MS}")
    try:
        return not await _pragma(connection, "wal_checkpoint(TRUNCATE)")
    finally:
        await _pragma(connection, f"busy_timeout = {usual}")


async def _may_rebuild(context: Context, connection: AsyncConnection) -> bool:
    size = await _pragma(connection, "page_count") * await _pragma(connection, "page_size")
    if size <= REBUILT_AT_ONCE_BYTES:
        return True
    lately = context.now() - IDLE
    running = select(sessions.c.id).filter_by(status="running")
    if await connection.scalar(running.where(sessions.c.started_at > lately).limit(1)):
        return False
    by_people = select(audit_log.c.at).where(audit_log.c.actor_kind != "server")
    latest = await connection.scalar(by_people.order_by(audit_log.c.id.desc()).limit(1))
    return size <= REBUILT_BETWEEN_TESTS_BYTES or latest is None or latest <= lately


async def scrub(context: Context) -> None:
    """Whatever cannot be done now is left for the next call, which the retention job makes."""
    if not context.database.is_sqlite:
        return
    with suppress(Unavailable):  # logged already, and the erasure stands
        async with context.database.without_writers() as connection:
            if not await _pragma(connection, "user_version"):
                return
            if await _empty_log(connection) and await _may_rebuild(context, connection):
                await connection.execute(text("VACUUM"))
                if await _empty_log(connection):
                    await connection.execute(text("PRAGMA user_version = 0"))
                    return
            logger.info(
                "The database file may still hold traces of an erasure. It will be rebuilt."
            )
