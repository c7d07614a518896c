"""A draft's questions name their passage, and keep what they were before their first edit."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.add_column("draft_questions", sa.Column("passage_id", sa.String()))
    op.add_column("draft_questions", sa.Column("unedited", sa.String()))
    # What these were before is not known, but an import must still ask before it replaces them.
    op.execute("UPDATE draft_questions SET unedited = question WHERE revision > 1")
