from uuid import UUID

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Uuid,
    and_,
    func,
    select,
)

from halfsplit_api.access import seen_by
from halfsplit_api.access.users.tables import organisations, users
from halfsplit_api.base.storage.columns import UtcDateTime, metadata

banks = Table(
    "banks",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("organisation_id", ForeignKey(organisations.c.id), nullable=False, index=True),
    Column("created_by", ForeignKey(users.c.id)),
    Column("created_at", UtcDateTime, nullable=False),
    Column("updated_at", UtcDateTime, nullable=False),
    Column("title", String, nullable=False),
    Column("language", String, nullable=False),
    Column("settings", String, nullable=False),
    Column("model_written", Boolean, nullable=False),
    Column("archived", Boolean, nullable=False),
    Column("revision", Integer, nullable=False),  # of the title, language and settings
    Column("changes", Integer, nullable=False),  # of anything that a version holds
    Column("last_position", Integer, nullable=False),
    Column("published_version", Integer),
    Column("published_changes", Integer),
    Column("training", String),
    Column("network", String),
    info=seen_by.organisation(),
)

draft_questions = Table(
    "draft_questions",
    metadata,
    Column("bank_id", ForeignKey(banks.c.id), primary_key=True),
    Column("id", String, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("kind", String, nullable=False),
    Column("topic", String),
    Column("level", String),
    Column("search_text", String, nullable=False),  # SQLite folds the case of ASCII only
    Column("digest", String, nullable=False),
    Column("question", String, nullable=False),
    Column("passage_id", String),
    Column("unedited", String),  # the question before its first edit here; None if it had none
    Column("import_key", String),
    Index("ix_draft_questions_in_order", "bank_id", "position", "import_key"),
)

unfinished_imports = Table(
    "unfinished_imports",
    metadata,
    Column("key", String, primary_key=True),
    Column("bank_id", ForeignKey(banks.c.id, ondelete="CASCADE"), nullable=False),
    Column("makes_bank", Boolean, nullable=False),
    Column("active_at", UtcDateTime),  # None once it has been given up
)

pictures = Table(
    "pictures",
    metadata,
    Column("organisation_id", ForeignKey(organisations.c.id), primary_key=True),
    Column("id", String, primary_key=True),
    Column("media_type", String, nullable=False),
    Column("data", LargeBinary, nullable=False, info={"plain": True}),
    Column("needed_at", UtcDateTime),  # None once a version holds it, which is for good
    info=seen_by.organisation(),
)


def in_draft(bank_id: UUID | ColumnElement[UUID]) -> ColumnElement[bool]:
    """The bank's questions, without those of an import that has not finished."""
    key = func.coalesce(draft_questions.c.import_key, "")
    return and_(draft_questions.c.bank_id == bank_id, key.not_in(select(unfinished_imports.c.key)))
