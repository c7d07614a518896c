from sqlalchemy import Column, ForeignKey, Index, Integer, LargeBinary, String, Table, Uuid

from halfsplit_api.access import seen_by
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata
from halfsplit_api.sessions.tables import sessions

# Norms and retest data. Their content never changes.
references = Table(
    "score_references",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False),
    Column("created_by", ForeignKey(users.c.id)),
    Column("created_at", UtcDateTime, nullable=False),
    Column("retired_at", UtcDateTime),
    Column("kind", String, nullable=False),
    Column("instrument", String, nullable=False),
    Column("content", LargeBinary, nullable=False),
    # Below today's format, local norms are still to be rebuilt.
    Column("rules_format", Integer, nullable=False, server_default="1"),
    Index(None, "organisation_id", "instrument"),
    info=seen_by.organisation(),
)

# The sessions behind local norms, so that nobody is compared with themselves.
members = Table(
    "norm_members",
    metadata,
    Column("session_id", ForeignKey(sessions.c.id, ondelete="CASCADE"), primary_key=True),
    Column("norms_id", ForeignKey(references.c.id), primary_key=True),
    Column("revision", Integer, nullable=False, server_default="1"),  # whose score went in
)
