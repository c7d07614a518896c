"""Assignments get dates and release rules, pupils allowances, and marks a trail."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"

_TIME = sa.DateTime(timezone=True)


def _added() -> dict[str, list[sa.Column[Any]]]:
    return {
        "sessions": [sa.Column("adjusted", sa.LargeBinary)],
        "classes": [sa.Column("time_zone", sa.String, nullable=False, server_default="UTC")],
        "pupils": [sa.Column("imported", sa.Boolean, nullable=False, server_default=sa.false())],
        "quiz_attempts": [
            sa.Column("reopened", sa.Boolean, nullable=False, server_default=sa.false()),
            sa.Column("heard_at", _TIME),
        ],
        "assignments": [
            sa.Column("title", sa.String),
            sa.Column("opens_at", _TIME),
            sa.Column("closes_at", _TIME),
            sa.Column("attempts", sa.Integer),
            sa.Column("counted", sa.String, nullable=False, server_default="latest"),
            sa.Column("release_marks", sa.String, nullable=False, server_default="at_once"),
            # These exams were set when no pupil could see a key, so an upgrade shows none.
            sa.Column("release_answers", sa.String, nullable=False, server_default="held"),
            sa.Column("listed_through", sa.Integer, nullable=False, server_default="0"),
            sa.Column("listed_at", _TIME),
        ],
    }


def _reference(table: str, column: str, target: str) -> sa.Column[Any]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}")
    return sa.Column(column, sa.Uuid, key, nullable=False)


def _of_assignment(table: str, key: list[str], *columns: sa.Column[Any]) -> None:
    primary = sa.PrimaryKeyConstraint("assignment_id", *key, name=f"pk_{table}")
    op.create_table(table, _reference(table, "assignment_id", "assignments"), *columns, primary)
    if "pupil_id" in key:
        op.create_index(f"ix_{table}_pupil_id", table, ["pupil_id"])


def _entry(table: str, sealed: str) -> list[sa.Column[Any]]:
    return [
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        _reference(table, "created_by", "users"),
        sa.Column("created_at", _TIME, nullable=False),
        sa.Column(sealed, sa.LargeBinary, nullable=False),
    ]


def upgrade() -> None:
    for table, columns in _added().items():
        for column in columns:
            op.add_column(table, column)
    # SQLite takes a foreign key only with its column, which Alembic would add in two steps.
    op.execute(
        "ALTER TABLE assignments ADD COLUMN definition_hash VARCHAR "
        "CONSTRAINT fk_assignments_definition_hash REFERENCES definitions (hash)"
    )
    op.create_index("ix_sessions_status", "sessions", ["status"])
    op.create_index("ix_assignments_bank_id", "assignments", ["bank_id"])
    op.execute(
        "UPDATE assignments SET listed_at = created_at, "
        "listed_through = (SELECT last_pupil_number FROM classes WHERE classes.id = class_id) "
        "WHERE open OR id IN (SELECT assignment_id FROM quiz_attempts)"
    )
    op.create_table(
        "briefs",
        _reference("briefs", "session_id", "sessions"),
        sa.Column("brief", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("session_id", name="pk_briefs"),
    )
    _of_assignment(
        "allowances",
        ["pupil_id"],
        _reference("allowances", "pupil_id", "pupils"),
        sa.Column("admitted", sa.Boolean, nullable=False),
        sa.Column("opens_at", _TIME),
        sa.Column("closes_at", _TIME),
        sa.Column("extra_attempts", sa.Integer, nullable=False),
        sa.Column("needs", sa.LargeBinary, nullable=False),
    )
    pupil = _reference("overrides", "pupil_id", "pupils")
    _of_assignment("overrides", ["pupil_id", "number"], pupil, *_entry("overrides", "mark"))
    _of_assignment("regrades", ["number"], *_entry("regrades", "changes"))
