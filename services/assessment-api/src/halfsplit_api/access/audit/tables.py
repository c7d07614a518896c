from sqlalchemy import JSON, BigInteger, Column, Index, Integer, String, Table, Uuid

from halfsplit_api.access import seen_by
from halfsplit_api.base.storage.columns import UtcDateTime, metadata

# Triggers refuse any change. There are no foreign keys, so entries outlive what they name.
audit_log = Table(
    "audit_log",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("at", UtcDateTime, nullable=False),
    Column("organisation_id", Uuid),
    Column("actor_kind", String, nullable=False),
    Column("actor_id", Uuid),
    Column("action", String, nullable=False),
    Column("subject_id", Uuid, index=True),
    Column("detail", JSON, nullable=False),
    Index(None, "organisation_id", "id"),
    info=seen_by.administrators(),
)
