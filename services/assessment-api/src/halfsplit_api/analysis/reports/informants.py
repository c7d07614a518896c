"""What others have answered about the same person, to be shown side by side."""

from datetime import timedelta

from sqlalchemy import select

from halfsplit_api.base.storage.readable import readable
from halfsplit_api.sessions import renewal
from halfsplit_api.sessions.stored import COLUMNS, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_reporting.schemas import OtherRespondent

_NEAR = timedelta(days=90)


async def beside(session: StoredSession) -> list[OtherRespondent]:
    """Each other respondent's completed session that is nearest in time."""
    if "respondent" not in session.pinned.setup.options:
        return []
    context, row = session.context, session.row
    when = row["started_at"] or row["created_at"]
    theirs = select(*COLUMNS).filter_by(
        test_taker_id=row["test_taker_id"], instrument=row["instrument"], status="completed"
    )
    rows = await context.database.all(
        theirs.where(sessions.c.started_at.between(when - _NEAR, when + _NEAR))
    )
    rows.sort(key=lambda each: abs(each["started_at"] - when), reverse=True)
    opened = readable(rows, lambda each: StoredSession.open(context, each))
    nearest = {each.pinned.informant: each for each in opened}
    nearest.pop(session.pinned.informant, None)
    others = [await renewal.renewed(each) for each in nearest.values()]
    return [
        OtherRespondent(taken_at=it.row["started_at"], outcome=await it.outcome()) for it in others
    ]
