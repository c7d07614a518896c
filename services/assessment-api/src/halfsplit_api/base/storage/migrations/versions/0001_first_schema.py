"""Organisations, users, test-takers, sessions, steps and the audit log."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TIME = sa.DateTime(timezone=True)


def _required(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _table(name: str, key: list[str], *parts: Any) -> None:
    op.create_table(name, *parts, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"))


def _refers(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [target], name=f"fk_{table}_{column}")


def _index(table: str, *columns: str) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, columns)


def upgrade() -> None:
    _table(
        "installation",
        ["id"],
        sa.Column("id", sa.Integer, nullable=False, autoincrement=False),
        _required("key_id", sa.String),
        sa.Column("keyring", sa.LargeBinary),
    )
    _users()
    _test_takers()
    _sessions()
    _audit_log()


def _users() -> None:
    _table(
        "organisations",
        ["id"],
        _required("id", sa.Uuid),
        _required("name", sa.String),
        _required("created_at", TIME),
        sa.UniqueConstraint("name", name="uq_organisations_name"),
    )
    _table(
        "users",
        ["id"],
        _required("id", sa.Uuid),
        _required("organisation_id", sa.Uuid),
        _required("email", sa.String),
        sa.Column("name", sa.String),
        _required("password_hash", sa.String),
        _required("role", sa.String),
        _required("active", sa.Boolean),
        _required("language", sa.String),
        _required("created_at", TIME),
        _refers("users", "organisation_id", "organisations.id"),
        sa.UniqueConstraint("email", name="uq_users_email"),
    )
    _index("users", "organisation_id")
    _table(
        "sign_ins",
        ["id"],
        _required("id", sa.Uuid),
        _required("user_id", sa.Uuid),
        _required("generation", sa.Integer),
        _required("refreshed_at", TIME),
        _required("expires_at", TIME),
        _refers("sign_ins", "user_id", "users.id"),
    )
    _index("sign_ins", "user_id")
    _table(
        "attempts",
        ["counter"],
        _required("counter", sa.String),
        sa.Column("account", sa.String),
        _required("tries", sa.Integer),
        _required("resets_at", TIME),
    )
    _index("attempts", "resets_at")


def _test_takers() -> None:
    _table(
        "test_takers",
        ["id"],
        _required("id", sa.Uuid),
        _required("organisation_id", sa.Uuid),
        sa.Column("created_by", sa.Uuid),
        _required("created_at", TIME),
        _required("code_index", sa.String),
        _required("code", sa.LargeBinary),
        _required("personal", sa.LargeBinary),
        _refers("test_takers", "organisation_id", "organisations.id"),
        _refers("test_takers", "created_by", "users.id"),
        sa.UniqueConstraint(
            "organisation_id", "code_index", name="uq_test_takers_organisation_id_code_index"
        ),
    )
    _index("test_takers", "organisation_id", "created_at")


def _sessions() -> None:
    _table(
        "definitions",
        ["hash"],
        _required("hash", sa.String),
        _required("instrument", sa.String),
        _required("version", sa.String),
        _required("definition", sa.LargeBinary),
    )
    _table(
        "sessions",
        ["id"],
        _required("id", sa.Uuid),
        _required("organisation_id", sa.Uuid),
        sa.Column("test_taker_id", sa.Uuid),
        sa.Column("created_by", sa.Uuid),
        _required("created_at", TIME),
        sa.Column("started_at", TIME),
        sa.Column("ended_at", TIME),
        _required("instrument", sa.String),
        _required("form", sa.String),
        _required("definition_hash", sa.String),
        _required("status", sa.String),
        _required("seq", sa.Integer),
        _required("token_generation", sa.Integer),
        _required("pinned", sa.LargeBinary),
        _required("state", sa.LargeBinary),
        sa.Column("result", sa.LargeBinary),
        _refers("sessions", "organisation_id", "organisations.id"),
        _refers("sessions", "test_taker_id", "test_takers.id"),
        _refers("sessions", "created_by", "users.id"),
        _refers("sessions", "definition_hash", "definitions.hash"),
    )
    _index("sessions", "organisation_id", "created_at")
    _index("sessions", "test_taker_id", "created_at")
    _table(
        "steps",
        ["session_id", "seq"],
        _required("session_id", sa.Uuid),
        sa.Column("seq", sa.Integer, nullable=False, autoincrement=False),
        _required("entry", sa.LargeBinary),
        _required("receipt", sa.LargeBinary),
        _refers("steps", "session_id", "sessions.id"),
    )


def _audit_log() -> None:
    _table(
        "audit_log",
        ["id"],
        _required("id", sa.BigInteger().with_variant(sa.Integer, "sqlite")),
        _required("at", TIME),
        sa.Column("organisation_id", sa.Uuid),
        _required("actor_kind", sa.String),
        sa.Column("actor_id", sa.Uuid),
        _required("action", sa.String),
        sa.Column("subject_id", sa.Uuid),
        _required("detail", sa.JSON),
    )
    _index("audit_log", "organisation_id", "id")
    _index("audit_log", "subject_id")
    if op.get_bind().dialect.name == "sqlite":
        for name, moment in {
            "update": "UPDATE ON audit_log",
            "delete": "DELETE ON audit_log",
            # INSERT OR REPLACE removes a row without firing the delete trigger.
            "replace": "INSERT ON audit_log WHEN NEW.id IN (SELECT id FROM audit_log)",
        }.items():
            op.execute(
                f"CREATE TRIGGER audit_log_no_{name} BEFORE {moment} "
                "BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END"
            )
    else:
        op.execute(
            "CREATE OR REPLACE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql "
            "AS $$ BEGIN RAISE integrity_constraint_violation "
            "USING MESSAGE = 'the audit log is append-only'; END $$"
        )
        op.execute(
            "CREATE TRIGGER audit_log_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_log "
            "FOR EACH STATEMENT EXECUTE FUNCTION refuse_audit_change()"
        )
