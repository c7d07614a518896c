"""Indexes from which a long list of sessions or people is counted."""

from alembic import op

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    op.create_index(
        "ix_sessions_counted",
        "sessions",
        ["organisation_id", "test_taker_id", "created_by", "instrument", "status"],
    )
    op.drop_index("ix_test_takers_organisation_id_created_at", "test_takers")
    op.create_index(
        "ix_test_takers_listed", "test_takers", ["organisation_id", "created_at", "id", "origin"]
    )
    op.create_index("ix_test_takers_counted", "test_takers", ["organisation_id", "id", "origin"])
