from sqlalchemy import Column, ForeignKey, Index, Integer, LargeBinary, String, Table, Uuid

from halfsplit_api.access import seen_by
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import organisations
from halfsplit_api.base.storage.columns import UtcDateTime, metadata

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False, index=True),
    Column("created_at", UtcDateTime, nullable=False),
    Column("events", String, nullable=False),  # with spaces between them
    Column("target", LargeBinary, nullable=False),  # with the address, which may hold a token
    info=seen_by.administrators(),
)

# The outbox. An event has one id, whichever webhooks it goes to.
deliveries = Table(
    "webhook_deliveries",
    metadata,
    Column("webhook_id", ForeignKey(webhooks.c.id), primary_key=True),
    Column("id", Uuid, primary_key=True),
    Column("test_taker_id", ForeignKey(test_takers.c.id), index=True),
    Column("created_at", UtcDateTime, nullable=False),
    Column("body", String, nullable=False),
    Column("queued_at", UtcDateTime, nullable=False, index=True),  # again, if it is resent
    Column("due_at", UtcDateTime, index=True),  # none once it is delivered or given up
    Column("tries", Integer, nullable=False),
    Column("tried_at", UtcDateTime),
    Column("failure", String),  # of the last try
    Index(None, "webhook_id", "created_at"),
)
