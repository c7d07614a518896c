"""Batteries and sittings, the console, observations, letterheads and signed reports."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

_MOMENT = sa.DateTime(timezone=True)


def _to(table: str, column: str, target: str, nullable: bool = False) -> sa.Column[object]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}")
    return sa.Column(column, sa.Uuid, key, nullable=nullable)


def _index(table: str, *columns: str) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, list(columns))


def _sittings() -> None:
    op.create_table(
        "batteries",
        sa.Column("id", sa.Uuid, nullable=False),
        _to("batteries", "organisation_id", "organisations"),
        sa.Column("content", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_batteries"),
    )
    _index("batteries", "organisation_id")
    op.create_table(
        "sittings",
        sa.Column("id", sa.Uuid, nullable=False),
        _to("sittings", "organisation_id", "organisations"),
        _to("sittings", "test_taker_id", "test_takers"),
        _to("sittings", "created_by", "users"),
        sa.Column("created_at", _MOMENT, nullable=False),
        sa.Column("changed_at", _MOMENT, nullable=False),
        sa.Column("due_on", sa.Date),
        sa.Column("closed_at", _MOMENT),
        sa.Column("tests_left", sa.Integer, nullable=False),
        sa.Column("record", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_sittings"),
    )
    _index("sittings", "test_taker_id")
    _index("sittings", "organisation_id", "closed_at")
    op.create_table(
        "sitting_slots",
        _to("sitting_slots", "sitting_id", "sittings"),
        sa.Column("position", sa.Integer, nullable=False, autoincrement=False),
        _to("sitting_slots", "session_id", "sessions"),
        sa.PrimaryKeyConstraint("sitting_id", "position", name="pk_sitting_slots"),
        sa.UniqueConstraint("session_id", name="uq_sitting_slots_session_id"),
    )


def _console() -> None:
    op.create_table(
        "observations",
        sa.Column("id", sa.Uuid, nullable=False),
        _to("observations", "session_id", "sessions"),
        _to("observations", "created_by", "users", nullable=True),
        sa.Column("created_at", _MOMENT, nullable=False),
        sa.Column("note", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_observations"),
    )
    _index("observations", "session_id")
    op.create_table(
        "consoles",
        _to("consoles", "session_id", "sessions"),
        sa.Column("watched_at", _MOMENT, nullable=False),
        sa.Column("screen", sa.LargeBinary),
        sa.Column("command", sa.LargeBinary),
        sa.PrimaryKeyConstraint("session_id", name="pk_consoles"),
    )


def _reports() -> None:
    op.create_table(
        "letterheads",
        _to("letterheads", "organisation_id", "organisations"),
        sa.Column("text", sa.String, nullable=False),
        sa.Column("logo", sa.String),
        sa.PrimaryKeyConstraint("organisation_id", name="pk_letterheads"),
    )
    op.create_table(
        "signed_reports",
        sa.Column("id", sa.Uuid, nullable=False),
        _to("signed_reports", "sitting_id", "sittings"),
        sa.Column("position", sa.Integer, nullable=False),
        _to("signed_reports", "signed_by", "users"),
        sa.Column("facts", sa.LargeBinary, nullable=False),
        sa.Column("file", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_signed_reports"),
        sa.UniqueConstraint("sitting_id", "position", name="uq_signed_reports_sitting_id_position"),
    )


def upgrade() -> None:
    _sittings()
    _console()
    _reports()
