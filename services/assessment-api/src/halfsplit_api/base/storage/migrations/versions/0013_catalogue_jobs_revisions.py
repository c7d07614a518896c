"""One store of versions, one queue of jobs, and revisions of results."""

import json
from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_TIME = sa.DateTime(timezone=True)
_OF_THE_JOB = ("ended_at", "status", "phase", "progress", "tally", "attempt", "due_at", "error")


def _refers(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [target], name=f"fk_{table}_{column}")


def upgrade() -> None:
    _versions()
    _jobs()
    _revisions()


def _versions() -> None:
    op.add_column(
        "definitions", sa.Column("format", sa.Integer, nullable=False, server_default="1")
    )
    op.add_column("definitions", sa.Column("examined_as", sa.Integer))
    op.add_column("definitions", sa.Column("renewed_hash", sa.String))
    op.add_column("definitions", sa.Column("scoring_identity", sa.String))
    versions = op.create_table(
        "versions",
        sa.Column("organisation_id", sa.Uuid, nullable=False),
        sa.Column("instrument", sa.String, nullable=False),
        sa.Column("form", sa.String, nullable=False),
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("published_at", _TIME, nullable=False),
        sa.Column("definition_hash", sa.String),
        sa.Column("calibration", sa.JSON),
        sa.Column("bank_id", sa.Uuid),
        sa.Column("outline", sa.String),
        sa.Column("authored_hash", sa.String),
        sa.PrimaryKeyConstraint(
            "organisation_id", "instrument", "form", "number", name="pk_versions"
        ),
        _refers("versions", "organisation_id", "organisations.id"),
        _refers("versions", "definition_hash", "definitions.hash"),
        _refers("versions", "bank_id", "banks.id"),
        sa.Index("ix_versions_bank_id_number", "bank_id", "number"),
    )
    connection = op.get_bind()
    built_in = sa.text("SELECT * FROM instrument_versions").columns(
        organisation_id=sa.Uuid, published_at=_TIME, calibration=sa.JSON
    )
    for row in connection.execute(built_in).mappings().all():
        fitted = row["calibration"] and row["calibration"]["definition_hash"]
        connection.execute(versions.insert().values(**row, definition_hash=fitted))
    of_banks = sa.text(
        "SELECT v.*, b.organisation_id FROM bank_versions v JOIN banks b ON b.id = v.bank_id"
    ).columns(organisation_id=sa.Uuid, bank_id=sa.Uuid)
    for row in connection.execute(of_banks).mappings().all():
        outline = json.loads(row["outline"])
        outlined = {
            "instrument": outline["instrument"],
            "published_at": datetime.fromisoformat(outline["published_at"]).astimezone(UTC),
            "calibration": outline.get("calibration"),
        }
        connection.execute(versions.insert().values(**row, **outlined, form=""))
    op.drop_table("instrument_versions")
    op.drop_table("bank_versions")


def _jobs() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("created_by", sa.Uuid),
        sa.Column("created_at", _TIME, nullable=False),
        sa.Column("ended_at", _TIME),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("phase", sa.String),
        sa.Column("progress", sa.Float, nullable=False),
        sa.Column("tally", sa.JSON),
        sa.Column("attempt", sa.Integer, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("due_at", _TIME),
        sa.Column("terms", sa.LargeBinary),
        sa.Column("error", sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_jobs"),
        _refers("jobs", "created_by", "users.id"),
        sa.Index("ix_jobs_due_at", "due_at"),
    )
    moved = ", ".join(["id", "created_by", "created_at", *_OF_THE_JOB])
    op.execute(
        f"INSERT INTO jobs (kind, tries, {moved}) "
        f"SELECT 'calibrate', attempt, {moved} FROM calibrations"
    )
    op.drop_index("ix_calibrations_due_at", "calibrations")
    for column in _OF_THE_JOB:
        op.drop_column("calibrations", column)


def _revisions() -> None:
    op.add_column("sessions", sa.Column("revised", sa.LargeBinary))
    op.add_column("sessions", sa.Column("rules_format", sa.Integer, server_default="1"))
    op.create_index("ix_sessions_rules_format", "sessions", ["rules_format"])
    op.add_column("steps", sa.Column("shown_at", sa.Integer))
    op.add_column(
        "norm_members", sa.Column("revision", sa.Integer, nullable=False, server_default="1")
    )
    op.add_column(
        "score_references",
        sa.Column("rules_format", sa.Integer, nullable=False, server_default="1"),
    )
    op.create_table(
        "revisions",
        sa.Column("session_id", sa.Uuid, nullable=False),
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("created_by", sa.Uuid),
        sa.Column("definition_hash", sa.String, nullable=False),
        sa.Column("scoring", sa.LargeBinary, nullable=False),
        sa.Column("result", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("session_id", "number", name="pk_revisions"),
        _refers("revisions", "session_id", "sessions.id"),
        _refers("revisions", "created_by", "users.id"),
        _refers("revisions", "definition_hash", "definitions.hash"),
    )
