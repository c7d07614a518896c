"""Changing the terms of a session that has begun."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.base.context import Context
from halfsplit_api.base.uptime import Reading
from halfsplit_api.sessions import deadlines
from halfsplit_api.sessions.stored import Correction, StoredSession, Timer, adjusted_in
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.instruments.quiz.bank import NO_TIME_LIMIT


async def adjust(
    context: Context, connection: AsyncConnection, session_id: UUID, **changes: Any
) -> None:
    query = select(sessions.c.adjusted).filter_by(id=session_id).with_for_update(key_share=True)
    before = adjusted_in(context, session_id, await connection.scalar(query))
    if (after := before.model_copy(update=changes)) != before:
        sealed = context.keys.seal(sessions.c.adjusted, session_id, after)
        await connection.execute(sessions.update().filter_by(id=session_id).values(adjusted=sealed))


async def change_limit(
    connection: AsyncConnection, session: StoredSession, seconds: int | None, now: Reading
) -> None:
    """From the session's start. Its device hears of it with the reply to its next step."""
    context, earlier = session.context, session.timer
    if (seconds or NO_TIME_LIMIT) == (earlier.seconds if earlier else NO_TIME_LIMIT):
        return
    passed = max(context.now() - session.row["created_at"], timedelta())
    began = earlier.began if earlier else now.model_copy(update={"at": now.at - passed})
    timer = Timer(began=began, seconds=seconds or NO_TIME_LIMIT)
    await adjust(context, connection, session.id, timer=timer)
    await deadlines.set_deadline(context, connection, session.id, timer)


async def correct(
    context: Context, connection: AsyncConnection, session_id: UUID, correction: Correction
) -> None:
    """`renewal` then adds the revision, as soon as the session has ended."""
    await adjust(context, connection, session_id, correction=correction, has_own_keys=True)
    await connection.execute(sessions.update().filter_by(id=session_id).values(rules_format=0))
