"""Questions that an import has stored, but that are not yet the draft's."""

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.create_table(
        "unfinished_imports",
        sa.Column("key", sa.String, nullable=False),
        sa.Column("bank_id", sa.Uuid, nullable=False),
        sa.Column("makes_bank", sa.Boolean, nullable=False),
        sa.Column("active_at", sa.DateTime(timezone=True)),
        sa.ForeignKeyConstraint(
            ["bank_id"], ["banks.id"], name="fk_unfinished_imports_bank_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name="pk_unfinished_imports"),
    )
    op.add_column("draft_questions", sa.Column("import_key", sa.String()))
    op.drop_index("ix_draft_questions_bank_id_position", "draft_questions")
    op.create_index(
        "ix_draft_questions_in_order", "draft_questions", ["bank_id", "position", "import_key"]
    )
