"""A result gets a revision after an upgrade, and after its keys have been corrected."""

import logging

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.storage.keys import Unreadable
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.sessions import revisions
from halfsplit_api.sessions.stored import HAS_RESULT, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.formats import FORMAT
from halfsplit_engine.contract.results import SessionResult

logger = logging.getLogger(__name__)

IS_DUE = (sessions.c.rules_format < FORMAT) & HAS_RESULT


def _is_due(session: StoredSession) -> bool:
    row = session.row
    return row["status"] != "running" and row["rules_format"] not in (None, FORMAT)


async def renewed(session: StoredSession) -> StoredSession:
    """Whoever shows a result calls this, and so need not wait for the job to come to it."""
    while _is_due(session):
        try:
            await _renew(session)
        except (revisions.CannotRescore, Unreadable):
            logger.warning(
                "Session %s cannot be rescored, and keeps its earlier rules.", session.id
            )
            await revisions.note_rules(session, None)
        session = await revisions.read_again(session)
    return session


async def _renew(session: StoredSession) -> None:
    offer = await revisions.latest_rules(session)
    if session.revised or offer.definition_hash != session.scoring.definition_hash:
        result = await revisions.score(session, offer)
        if result != await session.outcome():
            await _store(session, offer, result)
            return
    await revisions.note_rules(session, FORMAT)


async def _store(session: StoredSession, offer: Offer, result: SessionResult) -> None:
    correction, organisation_id = session.adjusted.correction, session.row["organisation_id"]
    if correction and session.row["rules_format"] == 0:
        author = Actor("user", correction.author, organisation_id)
        await revisions.store(author, session, offer, result, "regraded", correction.note)
    else:
        server = Actor("server", None, organisation_id)
        await revisions.store(server, session, offer, result, "renewed")


async def has_earlier_rules(session: StoredSession) -> bool:
    """Of a result that cannot be renewed, or not yet because it is running."""
    if session.row["rules_format"] == FORMAT:
        return False
    offer = await revisions.latest_rules(session)
    return offer.definition_hash != session.scoring.definition_hash
