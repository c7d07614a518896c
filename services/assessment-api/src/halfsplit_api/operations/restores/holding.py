"""What a restore does about everything that may have changed since its backup."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Connection, func, select

from halfsplit_api.access.audit.tables import audit_log
from halfsplit_api.access.auth.tables import sign_ins
from halfsplit_api.access.restores.tables import restore_holds
from halfsplit_api.access.users.tables import account_links, organisations, users
from halfsplit_api.base.problems import CannotStart

_ADMINISTRATORS = select(users).where(users.c.role == "admin", users.c.active)


@dataclass(frozen=True)
class Hold:
    organisation: str
    reviewer: str | None


def _record(connection: Connection, organisation_id: UUID, action: str, **more: Any) -> None:
    entry = {"at": datetime.now(UTC), "actor_kind": "command_line", "detail": {}} | more
    connection.execute(
        audit_log.insert().values(organisation_id=organisation_id, action=action, **entry)
    )


def note_restore(connection: Connection, is_current: bool) -> list[Hold]:
    """Returns the holds, among them any that the backup itself was under."""
    last_entry = connection.scalar(select(func.max(audit_log.c.at)))
    for organisation in connection.execute(select(organisations)).all():
        known_until = last_entry or organisation.created_at
        detail = {"known_until": known_until.isoformat()}
        action = "restore.move" if is_current else "restore.hold"
        _record(connection, organisation.id, action, detail=detail)
        if not is_current:
            _hold(connection, organisation.id, known_until)
    if not is_current:  # These are quickly made again, so nobody need review them.
        connection.execute(sign_ins.delete())
        connection.execute(account_links.delete())
    held = (
        select(organisations.c.name, users.c.email)
        .join_from(restore_holds, organisations)
        .outerjoin(users, users.c.id == restore_holds.c.reviewer_id)
    )
    return [Hold(*row) for row in connection.execute(held.order_by(organisations.c.name))]


def _hold(connection: Connection, organisation_id: UUID, known_until: datetime) -> None:
    """Of several administrators, any may have been deactivated since, so the operator chooses."""
    theirs = connection.execute(_ADMINISTRATORS.filter_by(organisation_id=organisation_id)).all()
    earlier = restore_holds.delete().where(restore_holds.c.organisation_id == organisation_id)
    unreviewed_since = connection.scalar(earlier.returning(restore_holds.c.known_until))
    connection.execute(
        restore_holds.insert().values(
            organisation_id=organisation_id,
            known_until=unreviewed_since or known_until,
            restored_at=datetime.now(UTC),
            reviewer_id=theirs[0].id if len(theirs) == 1 else None,
        )
    )


def name_reviewer(connection: Connection, email: str) -> None:
    if (user := connection.execute(_ADMINISTRATORS.filter_by(email=email)).first()) is None:
        raise CannotStart(
            f"{email} is not an active administrator here. `halfsplit user add` makes one."
        )
    hold = restore_holds.update().where(restore_holds.c.organisation_id == user.organisation_id)
    if not connection.execute(hold.values(reviewer_id=user.id)).rowcount:
        raise CannotStart(f"The organisation of {email} has no restore to review.")
    _record(connection, user.organisation_id, "restore.reviewer", subject_id=user.id)
