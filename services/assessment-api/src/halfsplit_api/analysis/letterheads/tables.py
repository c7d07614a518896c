from sqlalchemy import Column, ForeignKey, String, Table

from halfsplit_api.access import seen_by
from halfsplit_api.access.users.tables import organisations
from halfsplit_api.base.storage.columns import metadata

letterheads = Table(
    "letterheads",
    metadata,
    Column("organisation_id", ForeignKey(organisations.c.id), primary_key=True),
    Column("text", String, nullable=False, default=""),
    Column("logo", String),  # an SVG around a PNG of our own making
    info=seen_by.organisation(),
)
