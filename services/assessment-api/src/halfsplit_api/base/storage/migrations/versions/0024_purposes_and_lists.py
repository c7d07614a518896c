"""What each user works on, and an index that answers a list of sessions by itself."""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.add_column("users", sa.Column("purposes", sa.JSON, nullable=False, server_default="[]"))
    op.drop_index("ix_sessions_organisation_id_created_at", "sessions")
    filtered = ["id", "test_taker_id", "created_by", "instrument", "status"]
    op.create_index("ix_sessions_listed", "sessions", ["organisation_id", "created_at", *filtered])
