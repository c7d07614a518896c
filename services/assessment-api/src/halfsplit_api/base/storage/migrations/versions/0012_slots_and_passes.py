"""Passes for every link, slots for apps and questionnaires, and visits' windows in two parts.

A pass takes the number that its link's token already has, so every link goes on working.
"""

import json
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any
from uuid import UUID, uuid4, uuid5

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

TIME = sa.DateTime(timezone=True)
TRAINING_LINK_LIFE = timedelta(days=180)

Rows = list[dict[str, Any]]


def _link(table: str, column: str, target: str, nullable: bool = False) -> sa.Column[Any]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}")
    return sa.Column(column, sa.Uuid, key, nullable=nullable)


def _slots(name: str, series: sa.Column[Any]) -> sa.Table:
    return op.create_table(
        name,
        series,
        sa.Column("number", sa.Integer, nullable=False, autoincrement=False),
        _link(name, "session_id", "sessions"),
        sa.PrimaryKeyConstraint(series.name, "number", name=f"pk_{name}"),
        sa.UniqueConstraint("session_id", name=f"uq_{name}_session_id"),
    )


def _read(query: str, *ids: str, **types: Any) -> Rows:
    """`ids` name the columns that hold one, which the two databases spell differently."""
    typed = sa.text(query).columns(**dict.fromkeys(ids, sa.Uuid), **types)
    return [dict(row) for row in op.get_bind().execute(typed).mappings()]


def _insert(table: sa.Table, rows: Iterable[dict[str, Any]]) -> None:
    rest = iter(rows)
    while batch := list(islice(rest, 1000)):
        op.get_bind().execute(table.insert(), batch)


def upgrade() -> None:
    follow_ups = _follow_ups()
    _passes(follow_ups)
    _app_slots()
    _windows()
    op.drop_column("pupils", "token_generation")
    op.drop_column("study_visits", "link_generation")
    op.drop_column("training_plans", "link_generation")
    op.drop_column("training_plans", "session_count")


def _follow_ups() -> dict[UUID, UUID]:
    """A questionnaire's id was derived from its test's. Returns the test of each."""
    ids = {row["id"] for row in _read("SELECT id FROM sessions", "id")}
    found = {after: test for test in ids if (after := uuid5(test, "uas")) in ids}
    _insert(
        _slots("follow_ups", _link("follow_ups", "test_id", "sessions")),
        ({"test_id": test, "number": 1, "session_id": after} for after, test in found.items()),
    )
    return found


def _app_slots() -> None:
    rows = _read(
        "SELECT request_index, session_id FROM app_sessions"
        " JOIN sessions ON sessions.id = session_id ORDER BY created_at",
        "session_id",
    )
    so_far: Counter[str] = Counter()
    for row in rows:
        so_far[row["request_index"]] += 1
        row["number"] = so_far[row["request_index"]]
    op.drop_table("app_sessions")
    _insert(_slots("app_sessions", sa.Column("request_index", sa.String, nullable=False)), rows)


def _windows() -> None:
    op.add_column("study_visits", sa.Column("opens_if_missed_at", TIME))
    op.add_column(
        "study_visits",
        sa.Column("closing_chosen", sa.Boolean, nullable=False, server_default=sa.false()),
    )
    plans = {
        row["id"]: json.loads(row["protocol"])["visits"]
        for row in _read("SELECT id, protocol FROM studies", "id")
    }
    untimed = _read(
        "SELECT participant_id, visit, closes_at, study_id FROM study_visits"
        " JOIN study_participants ON id = participant_id WHERE opens_at IS NULL",
        "participant_id",
        "study_id",
        closes_at=TIME,
    )
    for row in untimed:
        planned = plans[row["study_id"]][row["visit"] - 1]
        row["opens"] = row["closes_at"] - timedelta(planned["closes_day"] - planned["opens_day"])
    update = sa.text(
        "UPDATE study_visits SET opens_if_missed_at = :opens"
        " WHERE participant_id = :participant_id AND visit = :visit"
    ).bindparams(sa.bindparam("opens", type_=TIME), sa.bindparam("participant_id", type_=sa.Uuid))
    if untimed:
        op.get_bind().execute(update, untimed)


# Nothing says who saw a visit's link, so it counts as the study's owner's.
_LINKS = {
    "pupil": """
        SELECT pupils.id AS subject, pupils.id AS test_taker_id, organisation_id,
            token_generation AS number, joined_at AS created_at
        FROM pupils JOIN classes ON classes.id = class_id WHERE NOT removed""",
    "visit": """
        SELECT participant_id AS subject, visit, participant_id AS test_taker_id, organisation_id,
            link_generation AS number, enrolled_at AS created_at,
            (SELECT user_id FROM study_grants WHERE record_id = study_id AND owns) AS created_by
        FROM study_visits JOIN study_participants ON study_participants.id = participant_id
        JOIN studies ON studies.id = study_id""",
    "training": """
        SELECT id AS subject, test_taker_id, organisation_id, link_generation AS number, created_at,
            (SELECT actor_id FROM audit_log
                WHERE subject_id = training_plans.id AND action = 'training_plan.link'
                ORDER BY audit_log.id LIMIT 1) AS created_by
        FROM training_plans WHERE closed_at IS NULL""",
    "session": """
        SELECT id AS subject, test_taker_id, organisation_id, 0 AS number, created_at, created_by,
            api_key_id
        FROM sessions LEFT JOIN app_sessions ON session_id = id
        WHERE created_by IS NOT NULL OR api_key_id IS NOT NULL""",
}
_ADMITTED = {
    "pupil": "SELECT pupil_id AS subject, session_id FROM quiz_attempts",
    "visit": "SELECT participant_id AS subject, visit, session_id FROM study_slots",
    "training": "SELECT plan_id AS subject, session_id FROM training_sessions",
    "session": "SELECT id AS subject, id AS session_id FROM sessions",
}


def _subject(row: dict[str, Any]) -> str:
    return f"{row['subject'].hex}/{row['visit']}" if "visit" in row else str(row["subject"].hex)


def _passes(follow_ups: dict[UUID, UUID]) -> None:
    passes, admissions = _pass_tables()
    ids = "subject", "test_taker_id", "organisation_id", "created_by", "api_key_id"
    for purpose, query in _LINKS.items():
        expires_at = datetime.now(UTC) + TRAINING_LINK_LIFE if purpose == "training" else None
        made = {
            _subject(row): {name: row.get(name) for name in passes.c.keys()}  # noqa: SIM118
            | {
                "id": uuid4(),
                "purpose": purpose,
                "subject": _subject(row),
                "expires_at": expires_at,
            }
            for row in _read(query, *ids, created_at=TIME)
        }
        admitted = _read(_ADMITTED[purpose], "subject", "session_id")
        if purpose == "session":
            admitted += [{"subject": test, "session_id": it} for it, test in follow_ups.items()]
        _insert(passes, made.values())
        _insert(
            admissions,
            (
                {"pass_id": its_pass["id"], "session_id": row["session_id"]}
                for row in admitted
                if (its_pass := made.get(_subject(row)))
            ),
        )


def _pass_tables() -> tuple[sa.Table, sa.Table]:
    passes = op.create_table(
        "passes",
        sa.Column("id", sa.Uuid, nullable=False),
        _link("passes", "organisation_id", "organisations"),
        _link("passes", "test_taker_id", "test_takers", nullable=True),
        sa.Column("purpose", sa.String, nullable=False),
        sa.Column("subject", sa.String, nullable=False),
        sa.Column("number", sa.BigInteger, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("expires_at", TIME),
        _link("passes", "created_by", "users", nullable=True),
        _link("passes", "api_key_id", "api_keys", nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_passes"),
        sa.UniqueConstraint(
            "subject", "purpose", "number", name="uq_passes_subject_purpose_number"
        ),
        sa.Index("ix_passes_test_taker_id", "test_taker_id"),
    )
    admissions = op.create_table(
        "admissions",
        _link("admissions", "pass_id", "passes"),
        _link("admissions", "session_id", "sessions"),
        sa.PrimaryKeyConstraint("pass_id", "session_id", name="pk_admissions"),
        sa.Index("ix_admissions_session_id", "session_id"),
    )
    return passes, admissions
