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
from halfsplit_api.sessions.tables import sessions

studies = Table(
    "studies",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False, index=True),
    Column("created_by", ForeignKey(users.c.id)),
    Column("created_at", UtcDateTime, nullable=False),
    Column("title", String, nullable=False),
    Column("archived", Boolean, nullable=False),
    Column("protocol", String, nullable=False),
    Column("frozen_at", UtcDateTime),
    Column("pins", String),
    Column("enrolment", LargeBinary, nullable=False),
    Column("link", LargeBinary),  # the open link, and how each visit ends
    Column("link_index", String, index=True, unique=True),
)

# A participant is a test-taker, with the same id.
participants = Table(
    "study_participants",
    metadata,
    Column("id", ForeignKey(test_takers.c.id), primary_key=True),
    Column("study_id", ForeignKey(studies.c.id), nullable=False),
    Column("number", Integer, nullable=False),
    Column("schedule", Integer, nullable=False),
    Column("group_label", LargeBinary, nullable=False),  # sealed, as it is often a diagnosis
    Column("enrolled_at", UtcDateTime, nullable=False),
    Column("consent_version", String),
    Column("consented_at", UtcDateTime),
    Column("withdrawn_at", UtcDateTime),
    UniqueConstraint("study_id", "number"),
)

shareable("study", studies, members=participants.c.study_id)

# Those who came by the open link. The indexes are keyed hashes.
walk_ins = Table(
    "study_walk_ins",
    metadata,
    Column("participant_id", ForeignKey(participants.c.id), primary_key=True),
    Column("member", LargeBinary, nullable=False),  # the panel's id for them
    Column("panel_index", String, unique=True),
    Column("return_index", String, unique=True),
)

visits = Table(
    "study_visits",
    metadata,
    Column("participant_id", ForeignKey(participants.c.id), primary_key=True),
    Column("visit", Integer, primary_key=True, autoincrement=False),
    # Until the first visit begins, a later one has no opening, and closes as late as it could.
    Column("opens_at", UtcDateTime),
    Column("closes_at", UtcDateTime, nullable=False),
    # The opening that holds if the first visit's window closes with nothing begun.
    Column("opens_if_missed_at", UtcDateTime),
    # A researcher chose `closes_at`, so the first visit's date no longer moves it.
    Column("closing_chosen", Boolean, nullable=False, default=False),
    Column("task_count", Integer, nullable=False),
    # The last slot that was begun, so that the grid reads one session for each visit.
    Column("position", Integer, nullable=False),
    Column("session_id", ForeignKey(sessions.c.id), index=True),
)

# Slots: one series for each visit.
slots = Table(
    "study_slots",
    metadata,
    Column("participant_id", ForeignKey(participants.c.id), primary_key=True),
    Column("visit", Integer, primary_key=True, autoincrement=False),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("session_id", ForeignKey(sessions.c.id), nullable=False, unique=True),
)
