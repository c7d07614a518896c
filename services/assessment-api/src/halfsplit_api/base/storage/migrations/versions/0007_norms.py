"""Norms and retest data."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "score_references",
        sa.Column("id", sa.Uuid, primary_key=True),
        sa.Column("organisation_id", sa.Uuid, sa.ForeignKey("organisations.id"), nullable=False),
        sa.Column("created_by", sa.Uuid, sa.ForeignKey("users.id")),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("retired_at", sa.DateTime(timezone=True)),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("instrument", sa.String, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Index("ix_score_references_organisation_id_instrument", "organisation_id", "instrument"),
    )
    session = sa.ForeignKey("sessions.id", ondelete="CASCADE")
    op.create_table(
        "norm_members",
        sa.Column("session_id", sa.Uuid, session, primary_key=True),
        sa.Column("norms_id", sa.Uuid, sa.ForeignKey("score_references.id"), primary_key=True),
    )
