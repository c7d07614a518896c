from sqlalchemy import Column, ForeignKey, Integer, LargeBinary, Table, UniqueConstraint, Uuid

from halfsplit_api.access.users.tables import users
from halfsplit_api.base.storage.columns import metadata
from halfsplit_api.delivery.batteries.tables import sittings

# Never changed, and deleted only with their person.
signed_reports = Table(
    "signed_reports",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("sitting_id", ForeignKey(sittings.c.id), nullable=False),
    Column("position", Integer, nullable=False),
    Column("signed_by", ForeignKey(users.c.id), nullable=False),
    Column("facts", LargeBinary, nullable=False),
    Column("file", LargeBinary, nullable=False),
    UniqueConstraint("sitting_id", "position"),
)
