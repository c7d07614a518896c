from typing import Any
from uuid import UUID

from sqlalchemy import or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.schemas import AuditEntry, AuditPage, AuditQuery
from halfsplit_api.access.audit.tables import audit_log
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.users.tables import users
from halfsplit_api.base.context import Context
from halfsplit_api.base.storage.database import Change

_ADD = audit_log.insert()


def audit_entry(
    context: Context, actor: Actor, action: str, subject_id: UUID | None = None, **detail: Any
) -> Change:
    """`detail` is not encrypted and is never erased."""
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
    async with context.database.write() as connection:
        await record(context, connection, actor, action, subject_id, **detail)


async def list_page(context: Context, caller: Actor, query: AuditQuery) -> AuditPage:
    subjects = users.alias()
    entries = (
        select(audit_log, users.c.email.label("actor_email"))
        .add_columns(subjects.c.email.label("subject_email"))
        .outerjoin_from(audit_log, users, users.c.id == audit_log.c.actor_id)
        .outerjoin(subjects, subjects.c.id == audit_log.c.subject_id)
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
    items = [AuditEntry.model_validate(dict(row), extra="ignore") for row in rows]
    return AuditPage(items=items, total=total)
