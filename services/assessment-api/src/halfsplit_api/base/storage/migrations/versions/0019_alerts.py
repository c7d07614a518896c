"""Flagged answers that wait for an examiner."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("sessions", sa.Column("alerted_at", sa.DateTime(timezone=True)))
    op.create_index("ix_sessions_alerted_at", "sessions", ["alerted_at"])
