"""A flagged answer stays on the Today page until an examiner says that they have taken it up."""

from datetime import datetime
from uuid import UUID

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.sessions import listing, steps
from halfsplit_api.sessions.schemas import Session
from halfsplit_api.sessions.tables import sessions

_MOST_LISTED = 200


async def waiting(context: Context, caller: Staff) -> list[Session]:
    """Newest first, so that old ones can never hide a new one."""
    query = listing.visible(caller).where(sessions.c.alerted_at.is_not(None))
    newest = query.order_by(sessions.c.alerted_at.desc()).limit(_MOST_LISTED)
    return readable(await context.database.all(newest), lambda row: listing.opened(context, row))


async def acknowledge(context: Context, caller: Staff, session_id: UUID, as_of: datetime) -> None:
    if (await steps.read(context, caller, session_id)).row["alerted_at"] is None:
        return
    read = sessions.c.alerted_at.is_(None) | (sessions.c.alerted_at <= as_of)
    async with context.database.write() as connection:
        this_one = sessions.update().where(sessions.c.id == session_id, read)
        if not (await connection.execute(this_one.values(alerted_at=None))).rowcount:
            raise ApiError(
                409, "newer_alert", "Another answer has been flagged since. Read it first."
            )
        await record(context, connection, caller, "session.acknowledge", session_id)
