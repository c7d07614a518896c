from sqlalchemy import JSON, Boolean, Column, ForeignKey, String, Table, Uuid, false

from halfsplit_api.access import seen_by
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata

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
    Column("reads_results", Boolean, nullable=False, server_default=false()),
    Column("erases_users", Boolean, nullable=False, server_default=false()),
    info=seen_by.administrators(),
)
