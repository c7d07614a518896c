"""Which replicas are serving, so that a restore or a change of key never runs beside one.

Each counts its beats in a row of its own. A lock would not outlast a transaction behind a pooler,
and a time would depend on the replicas' clocks.
"""

import asyncio
import logging
import signal
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from uuid import UUID, uuid4

from sqlalchemy import Connection, inspect, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.base.background import repeating
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import CannotStart, Unavailable
from halfsplit_api.base.storage.database import Database, outage_as_refusal
from halfsplit_api.base.storage.opening import exclusively
from halfsplit_api.base.storage.tables import installation, replicas

logger = logging.getLogger(__name__)

BEAT_SECONDS = 3
SILENCE_SECONDS = 15  # after which a replica is taken to have been killed

_OTHER_KEY = "The database's key was changed. Start this server again, with the new one."
_SERVING = "A Halfsplit server is using this database. Stop every one, then run this again."


async def _enrol(context: Context, replica_id: UUID) -> None:
    async with exclusively(context.database) as connection:
        if await connection.scalar(select(installation.c.key_id)) != context.keys.id.hex():
            raise CannotStart(_OTHER_KEY)
        await connection.execute(replicas.insert().values(id=replica_id, beats=0))


@asynccontextmanager
async def announced(context: Context) -> AsyncIterator[None]:
    await _enrol(context, replica_id := uuid4())
    own = replicas.c.id == replica_id

    async def beat(context: Context) -> None:
        with suppress(Unavailable):  # logged already
            async with context.database.write() as connection:
                update = replicas.update().where(own).values(beats=replicas.c.beats + 1)
                is_known = (await connection.execute(update)).rowcount
            if not is_known:  # It was asleep or cut off, and what it holds in memory is stale.
                logger.error("The database was restored or its key changed. This server stops.")
                signal.raise_signal(signal.SIGTERM)
                await asyncio.Event().wait()

    try:
        async with repeating(beat, context, BEAT_SECONDS):
            yield
    finally:
        with suppress(Unavailable):
            async with context.database.write() as connection:
                await connection.execute(replicas.delete().where(own))


def _beats(connection: Connection) -> set[tuple[UUID, int]]:
    if not inspect(connection).has_table(replicas.name):
        return set()
    return {(row.id, row.beats) for row in connection.execute(select(replicas))}


@asynccontextmanager
async def with_no_server(database: Database) -> AsyncIterator[AsyncConnection]:
    """A transaction during which none can start. After one was killed, it begins with a wait."""

    async def listen() -> set[tuple[UUID, int]]:
        with outage_as_refusal():
            async with database.read() as connection:
                return await connection.run_sync(_beats)

    heard = at_first = await listen()
    deadline = time.monotonic() + SILENCE_SECONDS
    while heard and heard <= at_first and time.monotonic() < deadline:
        await asyncio.sleep(0.2)
        heard = await listen()
    async with exclusively(database) as connection:
        if (heard := await connection.run_sync(_beats)) - at_first:
            raise CannotStart(_SERVING)
        if heard:
            await connection.execute(replicas.delete())
        yield connection
