from sqlalchemy import Column, ForeignKey, Index, Integer, LargeBinary, String, Table, Uuid

from halfsplit_api.access import seen_by
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import organisations
from halfsplit_api.base.storage.columns import UtcDateTime, metadata
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_api.sessions.tables import sessions

training_plans = Table(
    "training_plans",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False),
    Column("test_taker_id", ForeignKey(test_takers.c.id), nullable=False),
    Column("assessment_id", ForeignKey(sessions.c.id), nullable=False, unique=True),
    Column("instrument", String, nullable=False),  # the assessment's
    Column("definition_hash", ForeignKey(definitions.c.hash), nullable=False),
    Column("language", String, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("closed_at", UtcDateTime),
    Column("start", LargeBinary, nullable=False),  # the standing before any session
    Index(None, "organisation_id", "created_at"),
    Index(None, "test_taker_id"),
    info=seen_by.whoever_sees("test_taker_id"),
)

# Slots: one series for each plan.
training_sessions = Table(
    "training_sessions",
    metadata,
    Column("plan_id", ForeignKey(training_plans.c.id), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("session_id", ForeignKey(sessions.c.id), nullable=False, unique=True),
)
