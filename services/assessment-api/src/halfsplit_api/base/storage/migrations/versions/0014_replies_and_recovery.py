"""Replies kept for an Idempotency-Key, recovery codes, and required two-step sign-in."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("users", sa.Column("recovery_codes", sa.JSON))
    op.add_column(
        "organisations",
        sa.Column("totp_required", sa.Boolean, nullable=False, server_default=sa.false()),
    )
    op.create_table(
        "replies",
        sa.Column("id", sa.String, nullable=False),
        sa.Column("request", sa.String),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("awaited", sa.Boolean, nullable=False),
        sa.Column("reply", sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_replies"),
    )
    op.create_table(
        "reply_subjects",
        sa.Column("reply_key", sa.String, nullable=False),
        sa.Column("subject", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("reply_key", "subject", name="pk_reply_subjects"),
        sa.ForeignKeyConstraint(
            ["reply_key"], ["replies.id"], name="fk_reply_subjects_reply_key", ondelete="CASCADE"
        ),
        sa.Index("ix_reply_subjects_subject", "subject"),
    )
