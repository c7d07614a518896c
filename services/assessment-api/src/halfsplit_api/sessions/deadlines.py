"""The time by which a timed session must end, on the server's uptime."""

import logging
from datetime import timedelta
from uuid import UUID

from sqlalchemy import ColumnElement, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, Unavailable
from halfsplit_api.sessions import steps
from halfsplit_api.sessions.stored import Timer
from halfsplit_api.sessions.tables import deadlines, sessions
from halfsplit_engine.contract.steps import make_step

logger = logging.getLogger(__name__)

# A device that is still there ends its own quiz first, with any answer that is on its way.
GRACE = timedelta(seconds=10)
SWEEP_SECONDS = 15


async def set_deadline(
    context: Context, connection: AsyncConnection, session_id: UUID, timer: Timer
) -> None:
    due_at = timer.began.at + timedelta(seconds=timer.seconds) + GRACE
    row = {"session_id": session_id, "due_at": due_at}
    await connection.execute(context.database.insert_or_replace(deadlines), row)


async def close_overdue(context: Context, *among: ColumnElement[bool]) -> None:
    """Ends timed quizzes whose devices have gone. Replicas may do so at once."""
    timed = select(sessions.c.id, sessions.c.organisation_id).join(deadlines).where(*among)
    if await context.database.first(timed.limit(1)) is None:
        return
    try:
        now = await context.uptime.read(context)
    except Unavailable:  # No time passes meanwhile, and results can be read without the engine.
        return
    for row in await context.database.all(timed.where(deadlines.c.due_at <= now.at)):
        server = Actor("server", None, row["organisation_id"])
        session = await steps.read(context, server, row["id"])
        try:
            if session.state.status == "running":
                step = make_step(session.state.elapsed_ms, check_time=True)
                receipt = await steps.submit(context, server, session.id, session.seq, step)
                if receipt.next.status == "running":  # It was given more time meanwhile.
                    continue
        except ApiError as error:
            logger.warning(
                "Session %s is overdue but still open: %s", session.id, error.problem.code
            )
            continue
        async with context.database.write() as connection:
            await connection.execute(deadlines.delete().where(deadlines.c.session_id == session.id))
