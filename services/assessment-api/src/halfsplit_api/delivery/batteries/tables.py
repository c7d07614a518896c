from sqlalchemy import Column, Date, ForeignKey, Index, Integer, LargeBinary, String, Table, Uuid

from halfsplit_api.access import seen_by
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata
from halfsplit_api.sessions.tables import sessions

batteries = Table(
    "batteries",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False, index=True),
    Column("content", String, nullable=False),
    info=seen_by.organisation(),
)

sittings = Table(
    "sittings",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False),
    Column("test_taker_id", ForeignKey(test_takers.c.id), nullable=False, index=True),
    Column("created_by", ForeignKey(users.c.id), nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("changed_at", UtcDateTime, nullable=False),
    Column("due_on", Date),
    Column("closed_at", UtcDateTime),  # by a signature, or as needing none
    Column("tests_left", Integer, nullable=False),  # so that lists need not open `record`
    Column("record", LargeBinary, nullable=False),
    Index(None, "organisation_id", "closed_at"),
    info=seen_by.whoever_sees("test_taker_id"),
)

sitting_slots = Table(
    "sitting_slots",
    metadata,
    Column("sitting_id", ForeignKey(sittings.c.id), primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("session_id", ForeignKey(sessions.c.id), nullable=False, unique=True),
)
