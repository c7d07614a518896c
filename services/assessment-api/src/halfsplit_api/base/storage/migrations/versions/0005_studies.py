"""Studies, their participants, visits and slots."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

TIME = sa.DateTime(timezone=True)


def _link(table: str, column: str, target: str, nullable: bool = False) -> sa.Column[Any]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}")
    return sa.Column(column, sa.Uuid, key, nullable=nullable)


def _counts(*names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.Integer, nullable=False, autoincrement=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "studies",
        sa.Column("id", sa.Uuid, nullable=False),
        _link("studies", "organisation_id", "organisations"),
        _link("studies", "created_by", "users", nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("archived", sa.Boolean, nullable=False),
        sa.Column("protocol", sa.String, nullable=False),
        sa.Column("frozen_at", TIME),
        sa.Column("pins", sa.String),
        sa.Column("enrolment", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_studies"),
    )
    op.create_index("ix_studies_organisation_id", "studies", ["organisation_id"])
    op.create_table(
        "study_participants",
        _link("study_participants", "id", "test_takers"),
        _link("study_participants", "study_id", "studies"),
        *_counts("number", "schedule"),
        sa.Column("group_label", sa.LargeBinary, nullable=False),
        sa.Column("enrolled_at", TIME, nullable=False),
        sa.Column("consent_version", sa.String),
        sa.Column("consented_at", TIME),
        sa.Column("withdrawn_at", TIME),
        sa.PrimaryKeyConstraint("id", name="pk_study_participants"),
        sa.UniqueConstraint("study_id", "number", name="uq_study_participants_study_id_number"),
    )
    op.create_table(
        "study_visits",
        _link("study_visits", "participant_id", "study_participants"),
        *_counts("visit", "link_generation", "task_count", "position"),
        sa.Column("opens_at", TIME),
        sa.Column("closes_at", TIME, nullable=False),
        _link("study_visits", "session_id", "sessions", nullable=True),
        sa.PrimaryKeyConstraint("participant_id", "visit", name="pk_study_visits"),
    )
    op.create_table(
        "study_slots",
        _link("study_slots", "participant_id", "study_participants"),
        *_counts("visit", "position"),
        _link("study_slots", "session_id", "sessions"),
        sa.PrimaryKeyConstraint("participant_id", "visit", "position", name="pk_study_slots"),
        sa.UniqueConstraint("session_id", name="uq_study_slots_session_id"),
    )
