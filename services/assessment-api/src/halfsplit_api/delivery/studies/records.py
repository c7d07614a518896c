"""Keeps the sessions of participants who withdrew out of analyses."""

from sqlalchemy import exists

from halfsplit_api.delivery.studies.tables import participants
from halfsplit_api.sessions.tables import sessions

# For any query on sessions that pools or exports them.
NOT_WITHDRAWN = ~(
    exists()
    .where(participants.c.id == sessions.c.test_taker_id, participants.c.withdrawn_at.is_not(None))
    .correlate(sessions)
)
