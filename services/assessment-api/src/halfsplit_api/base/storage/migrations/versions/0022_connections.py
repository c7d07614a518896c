"""Apps' rights and changes, webhooks, sign-on, learning platforms and studies' open links."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "handshakes",
        sa.Column("id", sa.String, nullable=False),
        sa.Column("expires_at", _TIME, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_handshakes"),
    )
    op.create_table(
        "app_cursors",
        sa.Column("organisation_id", sa.Uuid, nullable=False),
        sa.Column("app", sa.String, nullable=False),
        sa.Column("last_position", sa.BigInteger, nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name="fk_app_cursors_organisation_id"
        ),
        sa.PrimaryKeyConstraint("organisation_id", "app", name="pk_app_cursors"),
    )
    op.create_table(
        "webhooks",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("organisation_id", sa.Uuid, nullable=False),
        sa.Column("created_at", _TIME, nullable=False),
        sa.Column("events", sa.String, nullable=False),
        sa.Column("target", sa.LargeBinary, nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name="fk_webhooks_organisation_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_webhooks"),
    )
    op.create_index("ix_webhooks_organisation_id", "webhooks", ["organisation_id"])
    op.create_table(
        "lms_platforms",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("organisation_id", sa.Uuid, nullable=False),
        sa.Column("created_at", _TIME, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("owner_id", sa.Uuid, nullable=False),
        sa.Column("private_key", sa.LargeBinary, nullable=False),
        sa.Column("registration", sa.LargeBinary),
        sa.Column("sites", sa.String, nullable=False),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name="fk_lms_platforms_organisation_id"
        ),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name="fk_lms_platforms_owner_id"),
        sa.PrimaryKeyConstraint("id", name="pk_lms_platforms"),
    )
    op.create_index("ix_lms_platforms_organisation_id", "lms_platforms", ["organisation_id"])
    op.create_table(
        "sign_on_providers",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("organisation_id", sa.Uuid, nullable=False),
        sa.Column("label", sa.String, nullable=False),
        sa.Column("client", sa.LargeBinary, nullable=False),
        sa.Column("required", sa.Boolean, nullable=False),
        sa.Column("password_kept_by", sa.Uuid),
        sa.ForeignKeyConstraint(
            ["organisation_id"], ["organisations.id"], name="fk_sign_on_providers_organisation_id"
        ),
        sa.ForeignKeyConstraint(
            ["password_kept_by"], ["users.id"], name="fk_sign_on_providers_password_kept_by"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_sign_on_providers"),
        sa.UniqueConstraint("organisation_id", name="uq_sign_on_providers_organisation_id"),
    )
    op.create_table(
        "lms_courses",
        sa.Column("course_index", sa.String, nullable=False),
        sa.Column("platform_id", sa.Uuid, nullable=False),
        sa.Column("class_id", sa.Uuid, nullable=False),
        sa.ForeignKeyConstraint(["class_id"], ["classes.id"], name="fk_lms_courses_class_id"),
        sa.ForeignKeyConstraint(
            ["platform_id"], ["lms_platforms.id"], name="fk_lms_courses_platform_id"
        ),
        sa.PrimaryKeyConstraint("course_index", name="pk_lms_courses"),
    )
    op.create_index("ix_lms_courses_platform_id", "lms_courses", ["platform_id"])
    op.create_table(
        "webhook_deliveries",
        sa.Column("webhook_id", sa.Uuid, nullable=False),
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("test_taker_id", sa.Uuid),
        sa.Column("created_at", _TIME, nullable=False),
        sa.Column("body", sa.String, nullable=False),
        sa.Column("queued_at", _TIME, nullable=False),
        sa.Column("due_at", _TIME),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("tried_at", _TIME),
        sa.Column("failure", sa.String),
        sa.ForeignKeyConstraint(
            ["test_taker_id"], ["test_takers.id"], name="fk_webhook_deliveries_test_taker_id"
        ),
        sa.ForeignKeyConstraint(
            ["webhook_id"], ["webhooks.id"], name="fk_webhook_deliveries_webhook_id"
        ),
        sa.PrimaryKeyConstraint("webhook_id", "id", name="pk_webhook_deliveries"),
    )
    op.create_index("ix_webhook_deliveries_due_at", "webhook_deliveries", ["due_at"])
    op.create_index("ix_webhook_deliveries_queued_at", "webhook_deliveries", ["queued_at"])
    op.create_index("ix_webhook_deliveries_test_taker_id", "webhook_deliveries", ["test_taker_id"])
    op.create_index(
        "ix_webhook_deliveries_webhook_id_created_at",
        "webhook_deliveries",
        ["webhook_id", "created_at"],
    )
    op.create_table(
        "lms_learners",
        sa.Column("learner_index", sa.String, nullable=False),
        sa.Column("pupil_id", sa.Uuid, nullable=False),
        sa.ForeignKeyConstraint(["pupil_id"], ["pupils.id"], name="fk_lms_learners_pupil_id"),
        sa.PrimaryKeyConstraint("learner_index", name="pk_lms_learners"),
        sa.UniqueConstraint("pupil_id", name="uq_lms_learners_pupil_id"),
    )
    op.create_table(
        "lms_links",
        sa.Column("link_index", sa.String, nullable=False),
        sa.Column("platform_id", sa.Uuid, nullable=False),
        sa.Column("assignment_id", sa.Uuid, nullable=False),
        sa.Column("line_item", sa.String),
        sa.Column("attempts", sa.Integer),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name="fk_lms_links_assignment_id"
        ),
        sa.ForeignKeyConstraint(
            ["platform_id"], ["lms_platforms.id"], name="fk_lms_links_platform_id"
        ),
        sa.PrimaryKeyConstraint("link_index", name="pk_lms_links"),
        sa.UniqueConstraint("assignment_id", name="uq_lms_links_assignment_id"),
    )
    op.create_index("ix_lms_links_platform_id", "lms_links", ["platform_id"])
    op.create_table(
        "lms_marks",
        sa.Column("assignment_id", sa.Uuid, nullable=False),
        sa.Column("pupil_id", sa.Uuid, nullable=False),
        sa.Column("sent", sa.LargeBinary, nullable=False),
        sa.Column("changes", sa.Integer, nullable=False),
        sa.Column("queued_at", _TIME, nullable=False),
        sa.Column("due_at", _TIME),
        sa.Column("tries", sa.Integer, nullable=False),
        sa.Column("failure", sa.String),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name="fk_lms_marks_assignment_id"
        ),
        sa.ForeignKeyConstraint(["pupil_id"], ["pupils.id"], name="fk_lms_marks_pupil_id"),
        sa.PrimaryKeyConstraint("assignment_id", "pupil_id", name="pk_lms_marks"),
    )
    op.create_index("ix_lms_marks_due_at", "lms_marks", ["due_at"])
    op.create_index("ix_lms_marks_pupil_id", "lms_marks", ["pupil_id"])
    op.create_table(
        "study_walk_ins",
        sa.Column("participant_id", sa.Uuid, nullable=False),
        sa.Column("member", sa.LargeBinary, nullable=False),
        sa.Column("panel_index", sa.String),
        sa.Column("return_index", sa.String),
        sa.ForeignKeyConstraint(
            ["participant_id"], ["study_participants.id"], name="fk_study_walk_ins_participant_id"
        ),
        sa.PrimaryKeyConstraint("participant_id", name="pk_study_walk_ins"),
        sa.UniqueConstraint("panel_index", name="uq_study_walk_ins_panel_index"),
        sa.UniqueConstraint("return_index", name="uq_study_walk_ins_return_index"),
    )
    op.add_column(
        "api_keys",
        sa.Column("reads_results", sa.Boolean, server_default=sa.false(), nullable=False),
    )
    op.add_column(
        "api_keys", sa.Column("erases_users", sa.Boolean, server_default=sa.false(), nullable=False)
    )
    op.add_column("app_sessions", sa.Column("position", sa.BigInteger))
    op.create_index("ix_app_sessions_position", "app_sessions", ["position"])
    op.add_column("app_users", sa.Column("app", sa.String))
    op.add_column(
        "sign_ins", sa.Column("by_sign_on", sa.Boolean, server_default=sa.false(), nullable=False)
    )
    op.add_column("studies", sa.Column("link", sa.LargeBinary))
    op.add_column("studies", sa.Column("link_index", sa.String))
    op.create_index("ix_studies_link_index", "studies", ["link_index"], unique=True)
    op.add_column("users", sa.Column("sign_on_index", sa.String))
    op.create_index("ix_users_sign_on_index", "users", ["sign_on_index"], unique=True)
    # Until now only the audit log knew which app had brought a user.
    op.execute(
        "UPDATE app_users SET app = (SELECT MIN(api_keys.app) FROM audit_log "
        "JOIN api_keys ON api_keys.id = audit_log.actor_id "
        "WHERE audit_log.subject_id = app_users.test_taker_id)"
    )
