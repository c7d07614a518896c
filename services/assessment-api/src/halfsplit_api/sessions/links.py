"""Session tokens, and the links that carry them. Each is given out under a pass."""

from datetime import datetime, timedelta
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotFound
from halfsplit_api.sessions import passes
from halfsplit_api.sessions.passes import PassHolder, Subject
from halfsplit_api.sessions.schemas import SessionToken, TokenRequest
from halfsplit_api.sessions.tables import sessions

# A test begun at the link's last minute, or left in an offline tablet's outbox, can still finish.
TIME_TO_FINISH = timedelta(days=23)


async def give(
    context: Context,
    connection: AsyncConnection,
    actor: Actor,
    session_id: UUID,
    holder: UUID | None,
    origin: str,
    limits: tuple[datetime, timedelta] | None = None,
) -> SessionToken:
    """`limits` are a latest start and the time to finish after it, where those are stricter."""
    generation = await passes.let_in(context, connection, actor, session_id, holder)
    start_by = context.now().replace(microsecond=0) + timedelta(days=context.settings.link_days)
    expires_at = start_by + TIME_TO_FINISH
    if limits:
        latest_start, time_to_finish = limits
        start_by = min(start_by, latest_start)
        expires_at = min(expires_at, latest_start + time_to_finish)
    claims = {"gen": generation, "start_by": int(start_by.timestamp())}
    token = tokens.sign(context, "session", session_id.hex, expires_at, **claims)
    way_back = actor.way_back if isinstance(actor, PassHolder) else ""
    link = f"{origin}/run#session={session_id}{way_back}&token={token}"
    return SessionToken(token=token, link=link, start_by=start_by, expires_at=expires_at)


async def issue(
    context: Context, caller: Actor, session_id: UUID, origin: str, request: TokenRequest
) -> SessionToken:
    """An examiner's further link to one session."""
    taken_by = select(sessions.c.test_taker_id).where(
        sessions.c.id == session_id, caller.sees(sessions, few=True)
    )
    async with context.database.write() as connection:
        await passes.take_turn(connection, taken_by)
        if (session := (await connection.execute(taken_by)).first()) is None:
            raise NotFound("session")
        await record(context, connection, caller, "session.token", session_id, **dict(request))
        if request.revoke_earlier:
            await passes.revoke(connection, Subject("session", session_id).passes)
            await passes.shut_out(connection, [session_id])
        return await give(context, connection, caller, session_id, session.test_taker_id, origin)
