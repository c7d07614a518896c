"""The little of a session's latest result that a table of thousands needs."""

from collections.abc import Callable, Sequence
from typing import TypeVar
from uuid import UUID

from sqlalchemy import RowMapping, bindparam, select

from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.storage.database import Change
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.sessions.stored import WITH_RESULT, StoredSession
from halfsplit_api.sessions.tables import briefs, sessions
from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.results import SessionResult

Brief = TypeVar("Brief", bound=Schema)

# By the engine's name for the instrument.
BRIEFS: dict[str, Callable[[StoredSession, SessionResult], Schema]] = {}

_BATCH = 200
_DROP = briefs.delete().filter_by(session_id=bindparam("session"))


def keeping_brief(session: StoredSession, result: SessionResult) -> list[Change]:
    if (brief_of := BRIEFS.get(session.kind)) is None:  # It may have been given one on demand.
        return [(_DROP, {"session": session.id})]
    sealed = session.context.keys.seal(briefs.c.brief, session.id, brief_of(session, result))
    put = session.context.database.insert_or_replace(briefs)
    return [(put, {"session_id": session.id, "brief": sealed})]


def open_brief(context: Context, session_id: UUID, sealed: bytes, model: type[Brief]) -> Brief:
    return context.keys.open(briefs.c.brief, session_id, sealed, model)


async def store_briefs(
    context: Context,
    session_ids: Sequence[UUID],
    brief_of: Callable[[StoredSession, SessionResult], Brief],
) -> dict[UUID, Brief]:
    """For results that were stored without one. Those that cannot be read are left out."""

    def made(row: RowMapping) -> tuple[UUID, Brief]:
        ended = (session := StoredSession.open(context, row)).result()
        assert ended
        return session.id, brief_of(session, ended)

    found: dict[UUID, Brief] = {}
    for start in range(0, len(session_ids), _BATCH):
        batch = sessions.c.id.in_(session_ids[start : start + _BATCH])
        rows = await context.database.all(select(*WITH_RESULT).where(batch).order_by(sessions.c.id))
        if new := dict(await in_bulk(readable, rows, made)):
            sealed = [
                {"session_id": key, "brief": context.keys.seal(briefs.c.brief, key, brief)}
                for key, brief in new.items()
            ]
            # A revision that comes meanwhile brings its own.
            async with context.database.write_aside() as connection:
                await connection.execute(context.database.insert_if_new(briefs), sealed)
        found |= new
    return found
