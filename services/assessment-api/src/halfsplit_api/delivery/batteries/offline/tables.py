from sqlalchemy import Column, ForeignKey, String, Table, Uuid

from halfsplit_api.access import seen_by
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata

# A row outlives its revocation, unlike a pass, since the tablet may still hold answers.
tablets = Table(
    "tablets",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False, index=True),
    Column("created_by", ForeignKey(users.c.id), nullable=False),
    Column("name", String, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("expires_at", UtcDateTime, nullable=False),
    Column("revoked_at", UtcDateTime),
    Column("heard_at", UtcDateTime, nullable=False),
    info=seen_by.rule(lambda table, reach: table.c.created_by == reach.user_id),
)
