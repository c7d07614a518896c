from sqlalchemy import Column, ForeignKey, Table

from halfsplit_api.access import seen_by
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata

# Deleting a row puts its organisation back in use.
restore_holds = Table(
    "restore_holds",
    metadata,
    Column("organisation_id", ForeignKey(organisations.c.id), primary_key=True),
    Column("known_until", UtcDateTime, nullable=False),
    Column("restored_at", UtcDateTime, nullable=False),
    Column("reviewer_id", ForeignKey(users.c.id)),
    info=seen_by.administrators(),
)
