from sqlalchemy import BigInteger, Column, ForeignKey, Integer, String, Table

from halfsplit_api.access import seen_by
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import organisations
from halfsplit_api.base.storage.columns import metadata
from halfsplit_api.sessions.tables import sessions

# An app's own user ids are kept only as a blind index.
app_users = Table(
    "app_users",
    metadata,
    Column("user_index", String, primary_key=True),
    Column("test_taker_id", ForeignKey(test_takers.c.id), nullable=False, index=True),
    Column("app", String),
)

# Slots: one series for each user and request.
app_sessions = Table(
    "app_sessions",
    metadata,
    Column("request_index", String, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("session_id", ForeignKey(sessions.c.id), nullable=False, unique=True),
    # In its app's list of changes. None from a change until the app next asks.
    Column("position", BigInteger, index=True),
)

app_cursors = Table(
    "app_cursors",
    metadata,
    Column("organisation_id", ForeignKey(organisations.c.id), primary_key=True),
    Column("app", String, primary_key=True),
    Column("last_position", BigInteger, nullable=False),
    info=seen_by.administrators(),
)
