from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    LargeBinary,
    String,
    Table,
    Uuid,
    false,
    func,
)

from halfsplit_api.access import seen_by
from halfsplit_api.base.storage.columns import UtcDateTime, metadata

organisations = Table(
    "organisations",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("name", String, nullable=False, unique=True),
    Column("created_at", UtcDateTime, nullable=False),
    Column("totp_required", Boolean, nullable=False, server_default=false()),
)

users = Table(
    "users",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False, index=True),
    Column("email", String, nullable=False, unique=True),
    Column("name", String),
    Column("password_hash", String, nullable=False),
    Column("role", String, nullable=False),
    Column("active", Boolean, nullable=False),
    Column("language", String, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("purposes", JSON, nullable=False, server_default="[]"),
    Column("totp_secret", LargeBinary),
    Column("totp_enabled", Boolean, nullable=False, server_default=false()),
    # The 30-second step of the last code that was accepted.
    Column("totp_step", Integer, nullable=False, server_default="0"),
    Column("recovery_codes", JSON(none_as_null=True)),  # keyed hashes of the unused ones
    Column("sign_on_index", String, index=True, unique=True),  # of the issuer and subject
    info=seen_by.organisation(),
)

# An invitation has a role, and a reset link a user. Deleting a row revokes its link.
account_links = Table(
    "account_links",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False, index=True),
    Column("created_by", ForeignKey(users.c.id), nullable=False),
    Column("email", String, nullable=False),
    Column("role", String),
    Column("user_id", ForeignKey(users.c.id)),
    Column("expires_at", UtcDateTime, nullable=False),
    info=seen_by.administrators(),
)

examiner_name = func.coalesce(users.c.name, users.c.email).label("examiner")
