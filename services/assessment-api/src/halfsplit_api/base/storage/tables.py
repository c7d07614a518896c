from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    String,
    Table,
    Uuid,
)

from halfsplit_api.base.storage.columns import UtcDateTime, metadata

# One row, which says what key the data was written with.
installation = Table(
    "installation",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("key_id", String, nullable=False),
    Column("keyring", LargeBinary),  # what earlier keys handed on, sealed under this one
)

# One row: the clock that time limits run on.
uptime = Table(
    "uptime",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("at", UtcDateTime, nullable=False),
    Column("down_seconds", Float, nullable=False),
    Column("beat_at", UtcDateTime, nullable=False),  # the date when a replica last moved it on
)

# One row for each API server that is running, or was killed.
replicas = Table(
    "replicas",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("beats", BigInteger, nullable=False),
)

# The counters of `throttle`.
attempts = Table(
    "attempts",
    metadata,
    Column("counter", String, primary_key=True),
    Column("account", String),
    Column("tries", Integer, nullable=False),
    Column("resets_at", UtcDateTime, nullable=False, index=True),
)

# The scripts and recordings of recent builds of the SPA.
page_files = Table(
    "page_files",
    metadata,
    Column("name", String, primary_key=True),
    Column("replaced_at", UtcDateTime),  # when a build without it first started
    Column("deflated", LargeBinary, nullable=False, info={"plain": True}),
)

replies = Table(
    "replies",
    metadata,
    Column("id", String, primary_key=True),
    Column("request", String),
    Column("created_at", UtcDateTime, nullable=False),
    Column("awaited", Boolean, nullable=False),
    Column("reply", LargeBinary),
)

# Keyed hashes of the ids that a reply is about, by which an erasure finds it.
reply_subjects = Table(
    "reply_subjects",
    metadata,
    Column("reply_key", ForeignKey(replies.c.id, ondelete="CASCADE"), primary_key=True),
    Column("subject", String, primary_key=True, index=True),
)

handshakes = Table(
    "handshakes",
    metadata,
    Column("id", String, primary_key=True),  # a hash of its state
    Column("expires_at", UtcDateTime, nullable=False),
    Column("content", LargeBinary, nullable=False),
)
