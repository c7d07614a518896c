from sqlalchemy import Boolean, Column, ForeignKey, LargeBinary, String, Table, Uuid

from halfsplit_api.access import seen_by
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import metadata

providers = Table(
    "sign_on_providers",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False, unique=True),
    Column("label", String, nullable=False),
    Column("client", LargeBinary, nullable=False),
    Column("required", Boolean, nullable=False),
    Column("password_kept_by", ForeignKey(users.c.id)),  # while it is required
    info=seen_by.administrators(),
)
