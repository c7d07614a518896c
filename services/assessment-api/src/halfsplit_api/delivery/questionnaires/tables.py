from sqlalchemy import Column, ForeignKey, Integer, Table

from halfsplit_api.base.storage.columns import metadata
from halfsplit_api.sessions.tables import sessions

# Slots: the questionnaire that follows a test.
follow_ups = Table(
    "follow_ups",
    metadata,
    Column("test_id", ForeignKey(sessions.c.id), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("session_id", ForeignKey(sessions.c.id), nullable=False, unique=True),
)
