"""An organisation's own wording of a questionnaire."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "wordings",
        sa.Column("organisation_id", sa.Uuid, nullable=False),
        sa.Column("questionnaire", sa.String, nullable=False),
        sa.Column("language", sa.String, nullable=False),
        sa.Column("wording", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("organisation_id", "questionnaire", "language", name="pk_wordings"),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name="fk_wordings_organisation_id"
        ),
    )
