from sqlalchemy import JSON, Column, ForeignKey, String, Table, Uuid

from halfsplit_api.access import seen_by
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata
from halfsplit_api.sessions.tables import sessions

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False, index=True),
    Column("created_by", ForeignKey(users.c.id)),
    Column("created_at", UtcDateTime, nullable=False),
    Column("app", String, nullable=False),
    Column("instruments", JSON, nullable=False),
    Column("hint", String, nullable=False),
    Column("secret_hash", String, nullable=False, unique=True),
    Column("last_used_at", UtcDateTime),
    Column("revoked_at", UtcDateTime),
    info=seen_by.administrators(),
)

# An app's own user ids are kept only as a blind index.
app_users = Table(
    "app_users",
    metadata,
    Column("user_index", String, primary_key=True),
    Column("test_taker_id", ForeignKey(test_takers.c.id), nullable=False, index=True),
)

# Which key last minted a token for a session, and for what request.
app_sessions = Table(
    "app_sessions",
    metadata,
    Column("session_id", ForeignKey(sessions.c.id), primary_key=True),
    Column("api_key_id", ForeignKey(api_keys.c.id), nullable=False, index=True),
    Column("request_index", String, nullable=False, index=True),
)
