"""Calibration jobs, and the versions that are published from them."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _refers(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [target], name=f"fk_{table}_{column}")


def upgrade() -> None:
    op.create_table(
        "calibrations",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("organisation_id", sa.Uuid, nullable=False),
        sa.Column("created_by", sa.Uuid),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ended_at", sa.DateTime(timezone=True)),
        sa.Column("instrument", sa.String, nullable=False),
        sa.Column("form", sa.String),
        sa.Column("title", sa.String),
        sa.Column("base_version", sa.Integer, nullable=False),
        sa.Column("base_hash", sa.String, nullable=False),
        sa.Column("model", sa.String),
        sa.Column("sessions", sa.JSON),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("phase", sa.String),
        sa.Column("progress", sa.Float, nullable=False),
        sa.Column("attempt", sa.Integer, nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True)),
        sa.Column("published_version", sa.Integer),
        sa.Column("tally", sa.JSON),
        sa.Column("outcome", sa.JSON),
        sa.Column("error", sa.LargeBinary),
        sa.Column("review", sa.LargeBinary),
        sa.PrimaryKeyConstraint("id", name="pk_calibrations"),
        _refers("calibrations", "organisation_id", "organisations.id"),
        _refers("calibrations", "created_by", "users.id"),
        _refers("calibrations", "base_hash", "definitions.hash"),
        sa.Index("ix_calibrations_due_at", "due_at"),
        sa.Index("ix_calibrations_organisation_id_created_at", "organisation_id", "created_at"),
    )
    op.create_table(
        "calibration_uploads",
        sa.Column("calibration_id", sa.Uuid, nullable=False),
        sa.Column("file", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("calibration_id", name="pk_calibration_uploads"),
        _refers("calibration_uploads", "calibration_id", "calibrations.id"),
    )
    op.create_table(
        "instrument_versions",
        sa.Column("organisation_id", sa.Uuid, nullable=False),
        sa.Column("instrument", sa.String, nullable=False),
        sa.Column("form", sa.String, nullable=False),
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("published_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("calibration", sa.JSON),
        sa.PrimaryKeyConstraint(
            "organisation_id", "instrument", "form", "number", name="pk_instrument_versions"
        ),
        _refers("instrument_versions", "organisation_id", "organisations.id"),
    )
    op.add_column("bank_versions", sa.Column("authored_hash", sa.String))
