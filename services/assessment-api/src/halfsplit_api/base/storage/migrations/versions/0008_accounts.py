"""Invitations and reset links, two-step sign-in, and when each sign-in was last used."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def _refers(column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [target], name=f"fk_account_links_{column}")


def upgrade() -> None:
    for column in (
        sa.Column("totp_secret", sa.LargeBinary),
        sa.Column("totp_enabled", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("totp_step", sa.Integer, nullable=False, server_default="0"),
    ):
        op.add_column("users", column)
    op.add_column("sign_ins", sa.Column("active_at", sa.DateTime(timezone=True)))
    op.execute("UPDATE sign_ins SET active_at = refreshed_at")
    with op.batch_alter_table("sign_ins") as sign_ins:
        sign_ins.alter_column("active_at", nullable=False)
    op.create_table(
        "account_links",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("organisation_id", sa.Uuid, nullable=False),
        sa.Column("created_by", sa.Uuid, nullable=False),
        sa.Column("email", sa.String, nullable=False),
        sa.Column("role", sa.String),
        sa.Column("user_id", sa.Uuid),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_account_links"),
        _refers("organisation_id", "organisations.id"),
        _refers("created_by", "users.id"),
        _refers("user_id", "users.id"),
        sa.Index("ix_account_links_organisation_id", "organisation_id"),
    )
