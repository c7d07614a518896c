"""When each picture was last needed, so that unused ones can be deleted."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("pictures", sa.Column("needed_at", sa.DateTime(timezone=True)))
