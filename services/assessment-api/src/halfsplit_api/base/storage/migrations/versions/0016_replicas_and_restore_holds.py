"""The servers that are running, and restores that wait for review."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "replicas",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("beats", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_replicas"),
    )
    organisation = sa.ForeignKey("organisations.id", name="fk_restore_holds_organisation_id")
    reviewer = sa.ForeignKey("users.id", name="fk_restore_holds_reviewer_id")
    op.create_table(
        "restore_holds",
        sa.Column("organisation_id", sa.Uuid, organisation, nullable=False),
        sa.Column("known_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("restored_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("reviewer_id", sa.Uuid, reviewer),
        sa.PrimaryKeyConstraint("organisation_id", name="pk_restore_holds"),
    )
