from sqlalchemy import Column, ForeignKey, Index, LargeBinary, String, Table, UniqueConstraint, Uuid

from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata

test_takers = Table(
    "test_takers",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False),
    Column("created_by", ForeignKey(users.c.id)),
    Column("created_at", UtcDateTime, nullable=False),
    Column("origin", String, nullable=False, server_default="added"),
    Column("code_index", String, nullable=False),
    Column("code", LargeBinary, nullable=False),
    Column("personal", LargeBinary, nullable=False),
    UniqueConstraint("organisation_id", "code_index"),
    Index("ix_test_takers_listed", "organisation_id", "created_at", "id", "origin"),
    Index("ix_test_takers_counted", "organisation_id", "id", "origin"),
)
