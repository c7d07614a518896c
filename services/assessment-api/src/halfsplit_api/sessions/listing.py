from typing import Any
from uuid import UUID

from sqlalchemy import RowMapping, Select, bindparam, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Actor, kept_for_each_caller
from halfsplit_api.access.test_takers import codes
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import examiner_name, users
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotFound
from halfsplit_api.base.storage.readable import readable_page
from halfsplit_api.sessions.filters import conditions
from halfsplit_api.sessions.schemas import Session, SessionPage, SessionQuery
from halfsplit_api.sessions.stored import COLUMNS, StoredSession
from halfsplit_api.sessions.tables import sessions

# Subqueries rather than joins, so that counting a list reads only its index.
_WITH_NAMES = select(
    *COLUMNS,
    select(test_takers.c.code).where(test_takers.c.id == sessions.c.test_taker_id).label("code"),
    select(examiner_name).where(users.c.id == sessions.c.created_by).label("examiner"),
)


def visible(caller: Actor) -> Select[Any]:
    """For a query that names a few."""
    return _WITH_NAMES.where(caller.sees(sessions, few=True))


@kept_for_each_caller
def one(caller: Actor) -> Select[Any]:
    return visible(caller).where(sessions.c.id == bindparam("wanted"))


def opened(context: Context, row: RowMapping) -> Session:
    stored = StoredSession.open(context, row)
    sealed = {
        "test_taker_code": row["code"]
        and codes.read(context.keys, row["test_taker_id"], row["code"]),
        "title": stored.pinned.title,
        "options": stored.pinned.setup.options,
        **stored.pinned.model_dump(include={"age_years", "age_months", "accommodations"}),
        "policy": stored.pinned.setup.policy,
        "language": stored.pinned.setup.language,
        "counts": stored.scoring.counts,
        "revision": stored.scoring.revision,
        "stopped_because": stored.state.stopped_because if row["status"] == "stopped" else None,
        "devices": stored.state.devices,
    }
    return Session.model_validate({**row, **sealed}, extra="ignore")


async def find(context: Context, caller: Actor, session_id: UUID) -> Session:
    """For use inside another action, which makes its own audit entry."""
    row = await context.database.first(one(caller), wanted=session_id)
    if row is None:
        raise NotFound("session")
    return opened(context, row)


async def get(context: Context, caller: Actor, session_id: UUID) -> Session:
    session = await find(context, caller, session_id)
    await record_alone(context, caller, "session.read", session_id)
    return session


async def list_page(context: Context, caller: Actor, query: SessionQuery) -> SessionPage:
    # Ids first, or a late page would sort whole rows and look up names for all that it skips.
    order = sessions.c.created_at.desc(), sessions.c.id
    matching = select(sessions.c.id).where(*await conditions(context, caller, query))
    page, total = await context.database.page(matching.order_by(*order), query)
    shown = _WITH_NAMES.where(sessions.c.id.in_([row["id"] for row in page]))
    rows = await context.database.all(shown.order_by(*order))
    await record_alone(context, caller, "session.list", query.test_taker_id, shown=len(rows))
    return SessionPage(**readable_page(rows, total, lambda row: opened(context, row)))
