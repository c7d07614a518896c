"""Whose time has run out."""

from calendar import monthrange
from datetime import datetime
from typing import Any

from sqlalchemy import Select, exists, func, select

from halfsplit_api.access.audit.tables import audit_log
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.delivery.batteries.tables import sittings
from halfsplit_api.delivery.studies.tables import participants, studies, visits
from halfsplit_api.delivery.training.tables import training_plans
from halfsplit_api.operations.privacy.schemas import RetentionRule
from halfsplit_api.sessions.tables import sessions


def months_before(moment: datetime, months: int) -> datetime:
    year, month = divmod(moment.year * 12 + moment.month - 1 - months, 12)
    day = min(moment.day, monthrange(year, month + 1)[1])
    return moment.replace(year=year, month=month + 1, day=day)


def expired(actor: Actor, rule: RetentionRule, at: datetime) -> Select[Any]:
    """The ids of those with no activity in the period before `at`, and nothing planned for them."""
    since, person = months_before(at, rule.months), test_takers.c.id
    theirs = sessions.c.test_taker_id == person
    touched_at = func.coalesce(sessions.c.ended_at, sessions.c.started_at, sessions.c.created_at)
    # Steps have no readable time, but going on with an old session takes a new token.
    resumed = exists().where(
        audit_log.c.subject_id == sessions.c.id,
        audit_log.c.action == "session.token",
        audit_log.c.at >= since,
    )
    planned = exists().where(
        training_plans.c.test_taker_id == person, training_plans.c.created_at >= since
    )
    expected = (
        select(visits.c.visit)
        .select_from(participants.join(studies).join(visits))
        .where(participants.c.id == person, visits.c.closes_at > at)
        .where(participants.c.withdrawn_at.is_(None), ~studies.c.archived)
        .exists()
    )
    is_awaited = sittings.c.closed_at.is_(None) & (sittings.c.due_on >= since.date())
    seen = exists().where(
        sittings.c.test_taker_id == person, (sittings.c.changed_at >= since) | is_awaited
    )
    return select(person).where(
        actor.organisation_has(test_takers),
        test_takers.c.origin == rule.origin,
        test_takers.c.created_at < since,
        ~exists().where(theirs, touched_at >= since),
        ~exists().where(theirs, sessions.c.status == "running", resumed),
        ~planned,
        ~seen,
        ~expected,
    )
