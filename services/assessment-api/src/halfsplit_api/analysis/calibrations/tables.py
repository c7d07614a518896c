from sqlalchemy import (
    JSON,
    Column,
    Float,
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
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False),
    Column("created_by", ForeignKey(users.c.id)),
    Column("created_at", UtcDateTime, nullable=False),
    Column("ended_at", UtcDateTime),
    Column("instrument", String, nullable=False),
    Column("form", String),  # none for a quiz, whose forms are its versions
    Column("title", String),
    Column("base_version", Integer, nullable=False),
    Column("base_hash", ForeignKey(definitions.c.hash), nullable=False),
    Column("model", String),
    Column("sessions", JSON),
    Column("status", String, nullable=False),
    Column("phase", String),
    Column("progress", Float, nullable=False),
    Column("attempt", Integer, nullable=False),  # only the replica that began it may write
    Column("due_at", UtcDateTime, index=True),  # when any replica may take it; none once ended
    Column("published_version", Integer),
    Column("tally", JSON),
    Column("outcome", JSON),
    Column("error", LargeBinary),  # sealed, as it may quote a file
    Column("review", LargeBinary),
    Index(None, "organisation_id", "created_at"),
    info=seen_by.organisation(),
)

# Apart, since SQLite rewrites a whole row for each note of progress.
uploads = Table(
    "calibration_uploads",
    metadata,
    Column("calibration_id", ForeignKey(calibrations.c.id), primary_key=True),
    Column("file", LargeBinary, nullable=False),
)

# Of built-in instruments. Version 1 is the defaults and has no row; the highest is in use.
instrument_versions = Table(
    "instrument_versions",
    metadata,
    Column("organisation_id", ForeignKey(organisations.c.id), primary_key=True),
    Column("instrument", String, primary_key=True),
    Column("form", String, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("published_at", UtcDateTime, nullable=False),
    Column("calibration", JSON),  # none for a return to the defaults
    info=seen_by.organisation(),
)
