"""Training plans, and the sessions that belong to them."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def _refers(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [target], name=f"fk_{table}_{column}")


def upgrade() -> None:
    op.create_table(
        "training_plans",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("organisation_id", sa.Uuid, nullable=False),
        sa.Column("test_taker_id", sa.Uuid, nullable=False),
        sa.Column("assessment_id", sa.Uuid, nullable=False),
        sa.Column("instrument", sa.String, nullable=False),
        sa.Column("definition_hash", sa.String, nullable=False),
        sa.Column("language", sa.String, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("closed_at", sa.DateTime(timezone=True)),
        sa.Column("link_generation", sa.Integer, nullable=False),
        sa.Column("session_count", sa.Integer, nullable=False),
        sa.Column("start", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_training_plans"),
        sa.UniqueConstraint("assessment_id", name="uq_training_plans_assessment_id"),
        _refers("training_plans", "organisation_id", "organisations.id"),
        _refers("training_plans", "test_taker_id", "test_takers.id"),
        _refers("training_plans", "assessment_id", "sessions.id"),
        _refers("training_plans", "definition_hash", "definitions.hash"),
        sa.Index("ix_training_plans_organisation_id_created_at", "organisation_id", "created_at"),
        sa.Index("ix_training_plans_test_taker_id", "test_taker_id"),
    )
    op.create_table(
        "training_sessions",
        sa.Column("plan_id", sa.Uuid, nullable=False),
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("session_id", sa.Uuid, nullable=False),
        sa.PrimaryKeyConstraint("plan_id", "number", name="pk_training_sessions"),
        sa.UniqueConstraint("session_id", name="uq_training_sessions_session_id"),
        _refers("training_sessions", "plan_id", "training_plans.id"),
        _refers("training_sessions", "session_id", "sessions.id"),
    )
