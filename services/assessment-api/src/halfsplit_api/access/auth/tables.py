from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Uuid, false

from halfsplit_api.access.users.tables import users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata

# Deleting a row revokes its access and refresh tokens.
sign_ins = Table(
    "sign_ins",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("user_id", ForeignKey(users.c.id), nullable=False, index=True),
    Column("generation", Integer, nullable=False),
    Column("refreshed_at", UtcDateTime, nullable=False),
    Column("active_at", UtcDateTime, nullable=False),
    Column("expires_at", UtcDateTime, nullable=False),
    Column("by_sign_on", Boolean, nullable=False, server_default=false()),
)
