"""The SPA's files, kept for pages that were opened before an upgrade."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "page_files",
        sa.Column("name", sa.String, nullable=False),
        sa.Column("replaced_at", sa.DateTime(timezone=True)),
        sa.Column("deflated", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_page_files"),
    )
