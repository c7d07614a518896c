"""Question banks, classes and API keys."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

TIME = sa.DateTime(timezone=True)


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, autoincrement=False) for name in names]


def _optional(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names]


def _table(name: str, key: list[str], references: dict[str, str], *parts: Any) -> None:
    links = (
        sa.ForeignKeyConstraint([column], [target], name=f"fk_{name}_{column}")
        for column, target in references.items()
    )
    op.create_table(name, *parts, *links, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"))


def _owned_table(name: str, *parts: Any) -> None:
    _table(
        name,
        ["id"],
        {"organisation_id": "organisations.id", "created_by": "users.id"},
        *_required(sa.Uuid, "id", "organisation_id"),
        *_optional(sa.Uuid, "created_by"),
        *_required(TIME, "created_at"),
        *parts,
    )
    _index(name, "organisation_id")


def _index(table: str, *columns: str) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, columns)


def upgrade() -> None:
    _banks()
    _classes()
    _api_keys()


def _banks() -> None:
    _owned_table(
        "banks",
        *_required(TIME, "updated_at"),
        *_required(sa.String, "title", "language", "settings"),
        *_required(sa.Boolean, "model_written", "archived"),
        *_required(sa.Integer, "revision", "changes", "last_position"),
        *_optional(sa.Integer, "published_version", "published_changes"),
        *_optional(sa.String, "training", "network"),
    )
    _table(
        "draft_questions",
        ["bank_id", "id"],
        {"bank_id": "banks.id"},
        *_required(sa.Uuid, "bank_id"),
        *_required(sa.Integer, "position", "revision"),
        *_required(sa.String, "id", "kind", "digest"),
        *_optional(sa.String, "topic", "level"),
        *_required(sa.String, "search_text", "question"),
    )
    _index("draft_questions", "bank_id", "position")
    _table(
        "bank_versions",
        ["bank_id", "number"],
        {"bank_id": "banks.id", "definition_hash": "definitions.hash"},
        *_required(sa.Uuid, "bank_id"),
        *_required(sa.Integer, "number"),
        *_required(sa.String, "definition_hash", "outline"),
    )
    _table(
        "pictures",
        ["organisation_id", "id"],
        {"organisation_id": "organisations.id"},
        *_required(sa.Uuid, "organisation_id"),
        *_required(sa.String, "id", "media_type"),
        *_required(sa.LargeBinary, "data"),
    )
    _table(
        "deadlines",
        ["session_id"],
        {"session_id": "sessions.id"},
        *_required(sa.Uuid, "session_id"),
        *_required(TIME, "due_at"),
    )
    _index("deadlines", "due_at")


def _classes() -> None:
    _owned_table(
        "classes",
        *_required(sa.String, "name", "language", "join_code_index"),
        *_required(sa.LargeBinary, "join_code"),
        *_required(sa.Boolean, "joining_open", "archived"),
        *_required(sa.Integer, "last_pupil_number"),
        sa.UniqueConstraint("join_code_index", name="uq_classes_join_code_index"),
    )
    _table(
        "pupils",
        ["id"],
        {"id": "test_takers.id", "class_id": "classes.id"},
        *_required(sa.Uuid, "id", "class_id"),
        *_required(sa.Integer, "number", "token_generation"),
        *_required(TIME, "joined_at"),
        *_required(sa.LargeBinary, "identity"),
        *_required(sa.String, "return_code_index"),
        *_required(sa.Boolean, "removed"),
        sa.UniqueConstraint("return_code_index", name="uq_pupils_return_code_index"),
        sa.UniqueConstraint("class_id", "number", name="uq_pupils_class_id_number"),
    )
    _table(
        "assignments",
        ["id"],
        {"class_id": "classes.id", "bank_id": "banks.id"},
        *_required(sa.Uuid, "id", "class_id", "bank_id"),
        *_required(TIME, "created_at"),
        *_required(sa.String, "mode"),
        *_optional(sa.String, "policy"),
        *_optional(sa.Integer, "version", "max_length", "time_limit_seconds"),
        *_required(sa.Boolean, "open"),
    )
    _index("assignments", "class_id")
    _table(
        "quiz_attempts",
        ["assignment_id", "pupil_id", "number"],
        {"assignment_id": "assignments.id", "pupil_id": "pupils.id", "session_id": "sessions.id"},
        *_required(sa.Uuid, "assignment_id", "pupil_id", "session_id"),
        *_required(sa.Integer, "number"),
        *_required(sa.Boolean, "retake_allowed"),
    )
    _index("quiz_attempts", "pupil_id")


def _api_keys() -> None:
    _owned_table(
        "api_keys",
        *_required(sa.String, "app", "hint", "secret_hash"),
        *_required(sa.JSON, "instruments"),
        *_optional(TIME, "last_used_at", "revoked_at"),
        sa.UniqueConstraint("secret_hash", name="uq_api_keys_secret_hash"),
    )
    _table(
        "app_users",
        ["user_index"],
        {"test_taker_id": "test_takers.id"},
        *_required(sa.String, "user_index"),
        *_required(sa.Uuid, "test_taker_id"),
    )
    _table(
        "app_sessions",
        ["session_id"],
        {"session_id": "sessions.id", "api_key_id": "api_keys.id"},
        *_required(sa.Uuid, "session_id", "api_key_id"),
        *_required(sa.String, "request_index"),
    )
    _index("app_sessions", "api_key_id")
    _index("app_sessions", "request_index")
