from sqlalchemy import (
    BigInteger,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    UniqueConstraint,
    Uuid,
)

from halfsplit_api.access import seen_by
from halfsplit_api.access.api_keys.tables import api_keys
from halfsplit_api.access.test_takers import activity
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_engine.contract.instruments.training import TRAINING

sessions = Table(
    "sessions",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False),
    Column("test_taker_id", ForeignKey(test_takers.c.id)),  # none when an examiner answers
    Column("created_by", ForeignKey(users.c.id)),
    Column("created_at", UtcDateTime, nullable=False),
    Column("started_at", UtcDateTime),
    Column("ended_at", UtcDateTime),
    Column("instrument", String, nullable=False),
    Column("form", String, nullable=False),
    Column("definition_hash", ForeignKey(definitions.c.hash), nullable=False),
    Column("status", String, nullable=False, index=True),
    Column("seq", Integer, nullable=False),
    Column("token_generation", Integer, nullable=False),
    Column("pinned", LargeBinary, nullable=False),
    Column("state", LargeBinary, nullable=False),
    Column("result", LargeBinary),  # as first stored
    Column("revised", LargeBinary),  # the latest revision's `scoring`, so that lists need no join
    Column("adjusted", LargeBinary),  # what a teacher may change while it runs, or afterwards
    # The format whose rules its latest result follows, or 0 while a revision is due for another
    # reason. None if it cannot be brought up to date.
    Column("rules_format", Integer, server_default="1", index=True),
    Column("alerted_at", UtcDateTime, index=True),  # of a flagged answer that nobody has taken up
    # A list then reads none of the long rows but those on its page.
    Index(
        "ix_sessions_listed",
        *("organisation_id", "created_at"),
        *("id", "test_taker_id", "created_by", "instrument", "status"),
    ),
    # In the order of the people whom an examiner sees, which halves the time of a count.
    Index(
        "ix_sessions_counted",
        *("organisation_id", "test_taker_id"),
        *("created_by", "instrument", "status"),
    ),
    Index(None, "test_taker_id", "created_at"),
    info=seen_by.whoever_sees("test_taker_id", otherwise="created_by"),
)

NOT_TRAINING = sessions.c.instrument != TRAINING
activity.register(sessions.c.test_taker_id, sessions.c.created_at, NOT_TRAINING)
# A session that was only stopped gave the person no practice.
BEGUN = (sessions.c.seq > 2) | ((sessions.c.seq == 2) & (sessions.c.status != "stopped"))

steps = Table(
    "steps",
    metadata,
    Column("session_id", ForeignKey(sessions.c.id), primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("entry", LargeBinary, nullable=False),
    Column("receipt", LargeBinary, nullable=False),
    Column("shown_at", Integer),  # an earlier step on the same item, whose entry holds it
)

# What a device still held when its session ended, in the batches that it came in.
late_steps = Table(
    "late_steps",
    metadata,
    Column("session_id", ForeignKey(sessions.c.id), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("batch", LargeBinary, nullable=False),
)

# From number 2. The first is the session's own result.
revisions = Table(
    "revisions",
    metadata,
    Column("session_id", ForeignKey(sessions.c.id), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("created_by", ForeignKey(users.c.id)),  # none for the server's own
    Column("definition_hash", ForeignKey(definitions.c.hash), nullable=False),
    Column("scoring", LargeBinary, nullable=False),
    Column("result", LargeBinary, nullable=False),
)

# Of the latest result, for an instrument that has one. Apart, since a session's row is long.
briefs = Table(
    "briefs",
    metadata,
    Column("session_id", ForeignKey(sessions.c.id), primary_key=True),
    Column("brief", LargeBinary, nullable=False),
)

deadlines = Table(
    "deadlines",
    metadata,
    Column("session_id", ForeignKey(sessions.c.id), primary_key=True),
    Column("due_at", UtcDateTime, nullable=False, index=True),
)

# The examiner's notes on a session.
observations = Table(
    "observations",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("session_id", ForeignKey(sessions.c.id), nullable=False, index=True),
    Column("created_by", ForeignKey(users.c.id)),  # none if made on the test-taker's device
    Column("created_at", UtcDateTime, nullable=False),
    Column("note", LargeBinary, nullable=False),
)

# Where an examiner's console and the test-taker's device meet, whichever replicas they reach.
consoles = Table(
    "consoles",
    metadata,
    Column("session_id", ForeignKey(sessions.c.id), primary_key=True),
    Column("watched_at", UtcDateTime, nullable=False),
    Column("screen", LargeBinary),
    Column("command", LargeBinary),
)

passes = Table(
    "passes",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False),
    Column("test_taker_id", ForeignKey(test_takers.c.id), index=True),  # the holder
    Column("purpose", String, nullable=False),
    Column("subject", String, nullable=False),
    Column("number", BigInteger, nullable=False),
    Column("created_at", UtcDateTime, nullable=False),
    Column("expires_at", UtcDateTime),
    # Its maker. A pupil's first pass has none.
    Column("created_by", ForeignKey(users.c.id)),
    Column("api_key_id", ForeignKey(api_keys.c.id)),
    UniqueConstraint("subject", "purpose", "number"),
    info=seen_by.whoever_sees("test_taker_id", otherwise="created_by"),
)

# The sessions that each pass has given out a token for.
admissions = Table(
    "admissions",
    metadata,
    Column("pass_id", ForeignKey(passes.c.id), primary_key=True),
    Column("session_id", ForeignKey(sessions.c.id), primary_key=True, index=True),
)
