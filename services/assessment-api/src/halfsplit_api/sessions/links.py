"""Session tokens, and the links that carry them."""

from datetime import datetime, timedelta
from uuid import UUID

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotFound
from halfsplit_api.sessions.schemas import SessionToken, TokenRequest
from halfsplit_api.sessions.tables import sessions

# A test begun at the link's last minute, or left in an offline tablet's outbox, can still finish.
TIME_TO_FINISH = timedelta(days=23)


def mint(
    context: Context,
    session_id: UUID,
    origin: str,
    generation: int = 0,
    limits: tuple[datetime, timedelta] | None = None,
) -> SessionToken:
    """`limits` are a latest start and the time to finish after it, where those are stricter."""
    start_by = context.now().replace(microsecond=0) + timedelta(days=context.settings.link_days)
    expires_at = start_by + TIME_TO_FINISH
    if limits:
        latest_start, time_to_finish = limits
        start_by = min(start_by, latest_start)
        expires_at = min(expires_at, latest_start + time_to_finish)
    claims = {"gen": generation, "start_by": int(start_by.timestamp())}
    token = tokens.sign(context, "session", session_id.hex, expires_at, **claims)
    link = f"{origin}/run#session={session_id}&token={token}"
    return SessionToken(token=token, link=link, start_by=start_by, expires_at=expires_at)


async def issue(
    context: Context, caller: Actor, session_id: UUID, request: TokenRequest, origin: str
) -> SessionToken:
    async with context.database.write() as connection:
        generation = await connection.scalar(
            sessions.update()
            .where(sessions.c.id == session_id, caller.sees(sessions))
            .values(token_generation=sessions.c.token_generation + int(request.revoke_earlier))
            .returning(sessions.c.token_generation)
        )
        if generation is None:
            raise NotFound("session")
        await record(context, connection, caller, "session.token", session_id, **dict(request))
    return mint(context, session_id, origin, generation)
