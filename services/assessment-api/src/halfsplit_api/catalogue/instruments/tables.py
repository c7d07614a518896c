from sqlalchemy import JSON, Column, ForeignKey, Index, Integer, LargeBinary, String, Table

from halfsplit_api.access import seen_by
from halfsplit_api.access.users.tables import organisations
from halfsplit_api.base.storage.columns import UtcDateTime, metadata

definitions = Table(
    "definitions",
    metadata,
    Column("hash", String, primary_key=True),
    Column("instrument", String, nullable=False),
    Column("version", String, nullable=False),
    Column("definition", LargeBinary, nullable=False),
    Column("format", Integer, nullable=False, server_default="1"),
    # What the engine made of it under the rules of one format, kept so that it is asked once.
    Column("examined_as", Integer),
    Column("renewed_hash", String),
    Column("scoring_identity", String),
)

# The highest number is in use. A built-in instrument's first has the defaults, and no row.
versions = Table(
    "versions",
    metadata,
    Column("organisation_id", ForeignKey(organisations.c.id), primary_key=True),
    Column("instrument", String, primary_key=True),
    Column("form", String, primary_key=True),  # empty for a bank, whose forms are its versions
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("published_at", UtcDateTime, nullable=False),
    Column("definition_hash", ForeignKey(definitions.c.hash)),  # none for a return to the defaults
    Column("calibration", JSON),
    Column("bank_id", ForeignKey("banks.id")),
    Column("outline", String),
    Column("authored_hash", String),  # of a calibrated bank: the definition before calibration
    Index(None, "bank_id", "number"),
    info=seen_by.organisation(),
)
