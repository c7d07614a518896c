from sqlalchemy import Column, ForeignKey, Integer, String, Table

from halfsplit_api.access import seen_by
from halfsplit_api.access.users.tables import organisations
from halfsplit_api.base.storage.columns import UtcDateTime, metadata

# With no row, people of that origin are kept until someone erases them.
retention_rules = Table(
    "retention_rules",
    metadata,
    Column("organisation_id", ForeignKey(organisations.c.id), primary_key=True),
    Column("origin", String, primary_key=True),
    Column("months", Integer, nullable=False),
    Column("starts_at", UtcDateTime, nullable=False),
    Column("checked_at", UtcDateTime, nullable=False),
    info=seen_by.administrators(),
)
