from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    Integer,
    LargeBinary,
    String,
    Table,
    UniqueConstraint,
    Uuid,
)

from halfsplit_api.access.sharing.tables import shareable
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata
from halfsplit_api.catalogue.banks.tables import banks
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
)
