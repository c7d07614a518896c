from datetime import timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import RowMapping, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.api_keys.tables import api_keys
from halfsplit_api.access.audit.schemas import AuditEntry, AuditPage, AuditQuery
from halfsplit_api.access.audit.tables import audit_log
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.users.tables import users
from halfsplit_api.base.context import Context
from halfsplit_api.base.storage.brevity import briefly
from halfsplit_api.base.storage.database import Change
from halfsplit_api.base.web import idempotency

_ADD = audit_log.insert()

# What an open screen reads again every few seconds. One entry stands for a spell of that.
FOLLOWED = {
    "session.read",
    "report.read",
    "training_plan.read",
    "participant.list",
    "participant.read",
    "pupil.list",
    "assignment.results",
    "assignment.watch",
    "session.watch",
    "observation.list",
    "sitting.read",
    "sitting.list",
}
SPELL = timedelta(minutes=15)


def audit_entry(
    context: Context, actor: Actor, action: str, subject_id: UUID | None = None, **detail: Any
) -> Change:
    """`detail` is not encrypted and is never erased."""
    if subject_id:
        idempotency.concerns(subject_id)
    return _ADD, {
        "at": context.now(),
        "organisation_id": actor.organisation_id,
        "actor_kind": actor.kind,
        "actor_id": actor.id,
        "action": action,
        "subject_id": subject_id,
        "detail": detail,
    }


async def record(
    context: Context,
    connection: AsyncConnection,
    actor: Actor,
    action: str,
    subject_id: UUID | None = None,
    **detail: Any,
) -> None:
    """In the transaction of the change itself."""
    await connection.execute(*audit_entry(context, actor, action, subject_id, **detail))


async def record_alone(
    context: Context, actor: Actor, action: str, subject_id: UUID | None = None, **detail: Any
) -> None:
    """For a read. Call it before replying, so that nothing is disclosed unrecorded."""
    if action in FOLLOWED and actor.id:
        same = {"subject_id": subject_id, "actor_id": actor.id, "action": action}
        lately = audit_log.c.at.between(context.now() - SPELL, context.now())
        latest = select(audit_log.c.detail).filter_by(**same).where(lately)
        entry = await context.database.first(latest.order_by(audit_log.c.id.desc()).limit(1))
        if entry and entry["detail"] == detail:
            return
    with briefly():
        async with context.database.write_aside() as connection:
            await record(context, connection, actor, action, subject_id, **detail)


def _recipient(row: RowMapping) -> UUID | None:
    name = {"share": "user", "hand_over": "to"}.get(row["action"].partition(".")[2])
    return UUID(row["detail"][name]) if name in row["detail"] else None


async def list_page(context: Context, caller: Actor, query: AuditQuery) -> AuditPage:
    subjects, acting_keys, subject_keys = users.alias(), api_keys.alias(), api_keys.alias()
    entries = (
        select(audit_log, users.c.email.label("actor_email"))
        .add_columns(subjects.c.email.label("subject_email"))
        .add_columns(acting_keys.c.app.label("actor_app"), subject_keys.c.app.label("subject_app"))
        .outerjoin_from(audit_log, users, users.c.id == audit_log.c.actor_id)
        .outerjoin(subjects, subjects.c.id == audit_log.c.subject_id)
        .outerjoin(acting_keys, acting_keys.c.id == audit_log.c.actor_id)
        .outerjoin(subject_keys, subject_keys.c.id == audit_log.c.subject_id)
        .where(caller.sees(audit_log))
        .order_by(audit_log.c.id.desc())
    )
    if query.subject_id:
        entries = entries.where(audit_log.c.subject_id == query.subject_id)
    if query.actor_id:
        entries = entries.where(audit_log.c.actor_id == query.actor_id)
    if query.action:
        action = audit_log.c.action
        kinds = (action.startswith(f"{kind}.", autoescape=True) for kind in query.action)
        entries = entries.where(or_(action.in_(query.action), *kinds))
    if query.since:
        entries = entries.where(audit_log.c.at >= query.since)
    if query.before:
        entries = entries.where(audit_log.c.at < query.before)
    rows, total = await context.database.page(entries, query)
    named = users.c.id.in_({_recipient(row) for row in rows} - {None})
    recipients = await context.database.all(select(*users.c["id", "email"]).where(named))
    emails = {user["id"]: user["email"] for user in recipients}
    items = [
        AuditEntry.model_validate(
            {**row, "recipient_email": emails.get(_recipient(row))}, extra="ignore"
        )
        for row in rows
    ]
    return AuditPage(items=items, total=total)
