"""An app's sessions in the order in which they changed.

Transactions commit out of order, so a number that a change took for itself could appear behind a
cursor that has passed it. A change only clears its session's number, and the reader gives the next.
"""

from sqlalchemy import bindparam, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.base.context import Context
from halfsplit_api.base.events import Event
from halfsplit_api.base.storage.database import Change
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.delivery.apps.own_records import OwnRecords
from halfsplit_api.delivery.apps.schemas import AppResult, ChangeQuery, SessionChanges
from halfsplit_api.delivery.apps.tables import app_cursors, app_sessions
from halfsplit_api.sessions.stored import COLUMNS, StoredSession
from halfsplit_api.sessions.tables import sessions

_PLACE = app_sessions.update().where(app_sessions.c.session_id == bindparam("session"))


def note(event: Event) -> list[Change]:
    return [(_PLACE, {"session": event.session_id, "position": None})] if event.session_id else []


async def _number_changes(context: Context, app: OwnRecords, limit: int) -> None:
    changed = (
        select(sessions.c.id)
        .join_from(app_sessions, sessions)
        .where(app_sessions.c.position.is_(None), app.sees(sessions))
        .order_by(sessions.c.created_at)
        .limit(limit)
    )
    if not (ids := [row["id"] for row in await context.database.all(changed)]):
        return
    ours = {"organisation_id": app.organisation_id, "app": app.name}
    async with context.database.write_aside() as connection:
        turn = await connection.execute(
            context.database.upsert(app_cursors)
            .values(**ours, last_position=0)
            .on_conflict_do_update(index_elements=[*ours], set_={"app": app.name})
            .returning(app_cursors.c.last_position)
        )
        # From the clock, so that a restored backup does not go back behind an app's cursor.
        last = max(turn.scalar_one(), int(context.now().timestamp() * 1000))
        # In the order of ids, in which steps lock their rows too.
        placed = sorted((it, position) for position, it in enumerate(ids, last + 1))
        await connection.execute(_PLACE, [{"session": it, "position": n} for it, n in placed])
        moved = app_cursors.update().filter_by(**ours).values(last_position=last + len(ids))
        await connection.execute(moved)


def _result(session: StoredSession) -> AppResult:
    return AppResult.model_validate({**session.row, **dict(session.scoring)}, extra="ignore")


async def since(context: Context, app: OwnRecords, query: ChangeQuery) -> SessionChanges:
    await _number_changes(context, app, query.limit)
    rows = await context.database.all(
        select(*COLUMNS, app_sessions.c.position)
        .join_from(app_sessions, sessions)
        .where(app_sessions.c.position > int(query.cursor), app.sees(sessions))
        .order_by(app_sessions.c.position)
        .limit(query.limit)
    )
    items = list(readable(rows, lambda row: _result(StoredSession.open(context, row))))
    if rows:
        await record_alone(context, app, "session.list", shown=len(rows))
    return SessionChanges(
        items=items,
        cursor=str(rows[-1]["position"]) if rows else query.cursor,
        more=len(rows) == query.limit,
        unreadable=len(rows) - len(items),
    )
