from sqlalchemy import (
    JSON,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Uuid,
)

from halfsplit_api.access import seen_by
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata
from halfsplit_api.catalogue.instruments.tables import definitions

calibrations = Table(
    "calibrations",
    metadata,
    Column("id", Uuid, primary_key=True),  # and its job's
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False),
    Column("created_by", ForeignKey(users.c.id)),
    Column("created_at", UtcDateTime, nullable=False),
    Column("instrument", String, nullable=False),
    Column("form", String),  # none for a quiz, whose forms are its versions
    Column("title", String),
    Column("base_version", Integer, nullable=False),
    Column("base_hash", ForeignKey(definitions.c.hash), nullable=False),
    Column("model", String),
    Column("sessions", JSON),
    Column("published_version", Integer),
    Column("outcome", JSON),
    Column("review", LargeBinary),
    Index(None, "organisation_id", "created_at"),
    info=seen_by.organisation(),
)

# Apart, so that it can go when the fit ends.
uploads = Table(
    "calibration_uploads",
    metadata,
    Column("calibration_id", ForeignKey(calibrations.c.id), primary_key=True),
    Column("file", LargeBinary, nullable=False),
)
