"""Tablets that are prepared for offline use."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "tablets",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("organisation_id", sa.Uuid, nullable=False),
        sa.Column("created_by", sa.Uuid, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("created_at", _TIME, nullable=False),
        sa.Column("expires_at", _TIME, nullable=False),
        sa.Column("revoked_at", _TIME),
        sa.Column("heard_at", _TIME, nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name="fk_tablets_organisation_id"
        ),
        sa.ForeignKeyConstraint(["created_by"], ["users.id"], name="fk_tablets_created_by"),
        sa.PrimaryKeyConstraint("id", name="pk_tablets"),
    )
    op.create_index("ix_tablets_organisation_id", "tablets", ["organisation_id"])
