from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    UniqueConstraint,
    Uuid,
    false,
)

from halfsplit_api.access.sharing.tables import shareable
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata
from halfsplit_api.catalogue.banks.tables import banks
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_api.sessions.tables import sessions

classes = Table(
    "classes",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False, index=True),
    Column("created_by", ForeignKey(users.c.id)),
    Column("created_at", UtcDateTime, nullable=False),
    Column("name", String, nullable=False),
    Column("language", String, nullable=False),
    Column("join_code", LargeBinary, nullable=False),
    Column("join_code_index", String, nullable=False, unique=True),
    Column("joining_open", Boolean, nullable=False),
    Column("archived", Boolean, nullable=False),
    Column("last_pupil_number", Integer, nullable=False),
    Column("time_zone", String, nullable=False, server_default="UTC"),
)

# A pupil is a test-taker, with the same id.
pupils = Table(
    "pupils",
    metadata,
    Column("id", ForeignKey(test_takers.c.id), primary_key=True),
    Column("class_id", ForeignKey(classes.c.id), nullable=False),
    Column("number", Integer, nullable=False),
    Column("joined_at", UtcDateTime, nullable=False),
    Column("identity", LargeBinary, nullable=False),
    Column("return_code_index", String, nullable=False, unique=True),
    Column("removed", Boolean, nullable=False),
    Column("imported", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("class_id", "number"),
)

shareable("class", classes, members=pupils.c.class_id)

assignments = Table(
    "assignments",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("class_id", ForeignKey(classes.c.id), nullable=False, index=True),
    Column("bank_id", ForeignKey(banks.c.id), nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("mode", String, nullable=False),
    Column("version", Integer),
    Column("policy", String),
    Column("max_length", Integer),
    Column("time_limit_seconds", Integer),
    Column("open", Boolean, nullable=False),
    Column("title", String),
    Column("opens_at", UtcDateTime),
    Column("closes_at", UtcDateTime),
    Column("attempts", Integer),
    Column("counted", String, nullable=False, server_default="latest"),
    Column("release_marks", String, nullable=False, server_default="at_once"),
    Column("release_answers", String, nullable=False, server_default="held"),
    # An exam is for the pupils up to this number, and for those who joined before this time.
    Column("listed_through", Integer, nullable=False, server_default="0"),
    Column("listed_at", UtcDateTime),
    # Made from its version: a fixed exam's questions, or corrected keys.
    Column("definition_hash", ForeignKey(definitions.c.hash)),
    Index(None, "bank_id"),
)

# How one pupil's terms differ from the assignment's.
allowances = Table(
    "allowances",
    metadata,
    Column("assignment_id", ForeignKey(assignments.c.id), primary_key=True),
    Column("pupil_id", ForeignKey(pupils.c.id), primary_key=True, index=True),
    Column("admitted", Boolean, nullable=False),
    Column("opens_at", UtcDateTime),
    Column("closes_at", UtcDateTime),
    Column("extra_attempts", Integer, nullable=False),
    Column("needs", LargeBinary, nullable=False),
)

# The last one holds.
overrides = Table(
    "overrides",
    metadata,
    Column("assignment_id", ForeignKey(assignments.c.id), primary_key=True),
    Column("pupil_id", ForeignKey(pupils.c.id), primary_key=True, index=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("created_by", ForeignKey(users.c.id), nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("mark", LargeBinary, nullable=False),
)

regrades = Table(
    "regrades",
    metadata,
    Column("assignment_id", ForeignKey(assignments.c.id), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("created_by", ForeignKey(users.c.id), nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("changes", LargeBinary, nullable=False),
)

# Slots: one series for each assignment and pupil.
quiz_attempts = Table(
    "quiz_attempts",
    metadata,
    Column("assignment_id", ForeignKey(assignments.c.id), primary_key=True),
    Column("pupil_id", ForeignKey(pupils.c.id), primary_key=True, index=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("session_id", ForeignKey(sessions.c.id), nullable=False, index=True),
    Column("retake_allowed", Boolean, nullable=False, default=False),
    Column("reopened", Boolean, nullable=False, server_default=false()),  # for that retake
    Column("heard_at", UtcDateTime),  # from its device, between steps
)
