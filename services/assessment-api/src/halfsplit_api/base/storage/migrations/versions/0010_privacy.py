"""Owners and shares, retention periods, and the indexes that erasure needs."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_GRANTS = {"test_taker_grants": "test_takers", "class_grants": "classes", "study_grants": "studies"}
_INDEXES = {
    "app_users": "test_taker_id",
    "quiz_attempts": "session_id",
    "study_visits": "session_id",
}


def _refers(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [target], name=f"fk_{table}_{column}")


def upgrade() -> None:
    op.add_column(
        "test_takers", sa.Column("origin", sa.String, nullable=False, server_default="added")
    )
    for table, records in _GRANTS.items():
        op.create_table(
            table,
            sa.Column("record_id", sa.Uuid, nullable=False),
            sa.Column("user_id", sa.Uuid, nullable=False),
            sa.Column("owns", sa.Boolean, nullable=False),
            sa.PrimaryKeyConstraint("record_id", "user_id", name=f"pk_{table}"),
            _refers(table, "record_id", f"{records}.id"),
            _refers(table, "user_id", "users.id"),
            sa.Index(f"ix_{table}_user_id_record_id", "user_id", "record_id"),
        )
    op.create_table(
        "retention_rules",
        sa.Column("organisation_id", sa.Uuid, nullable=False),
        sa.Column("origin", sa.String, nullable=False),
        sa.Column("months", sa.Integer, nullable=False),
        sa.Column("starts_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("checked_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("organisation_id", "origin", name="pk_retention_rules"),
        _refers("retention_rules", "organisation_id", "organisations.id"),
    )
    for table, column in _INDEXES.items():
        op.create_index(f"ix_{table}_{column}", table, [column])
