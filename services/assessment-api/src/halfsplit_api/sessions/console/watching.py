"""The console and the device both poll one row, so they need not reach the same replica."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import RowMapping, bindparam, select
from sqlalchemy.exc import IntegrityError

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.sessions import steps
from halfsplit_api.sessions.console.schemas import (
    Command,
    Console,
    Screen,
    ScreenReply,
    SentCommand,
    TestProgress,
)
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_api.sessions.tables import consoles
from halfsplit_engine.contract.base import Schema

# Each side says so often that it is still there, and is taken to have gone after `_SILENCE`.
_BEAT = timedelta(seconds=2)
_SILENCE = timedelta(seconds=8)
# A device that was offline for longer must not pause or skip out of the blue.
_COMMAND_LASTS = timedelta(seconds=6)
_RECORDS_SHOWN = 8
_ROWS = select(consoles, consoles.c.session_id.label("id")).where(
    consoles.c.session_id.in_(bindparam("ids"))
)


class _Reported(Schema):
    at: datetime
    screen: Screen


class _Issued(Schema):
    at: datetime
    command: SentCommand


def _is_within(context: Context, moment: datetime, span: timedelta) -> bool:
    return abs(context.now() - moment) < span


async def _row(session: StoredSession) -> RowMapping | None:
    return await session.context.database.row(_ROWS, session.id)


def _reported(session: StoredSession, row: RowMapping | None) -> _Reported | None:
    sealed, keys = row["screen"] if row else None, session.context.keys
    return keys.open(consoles.c.screen, session.id, sealed, _Reported) if sealed else None


async def _note_watching(session: StoredSession, **more: Any) -> None:
    database, values = session.context.database, {"watched_at": session.context.now(), **more}
    insert = database.upsert(consoles).values(session_id=session.id, **values)
    try:
        async with database.write_aside() as connection:
            await connection.execute(
                insert.on_conflict_do_update(index_elements=["session_id"], set_=values)
            )
    except IntegrityError:  # erased a moment ago
        raise NotFound("session") from None


async def _progress(session: StoredSession) -> TestProgress:
    outcome, pending = await session.outcome(), session.state.pending
    records = outcome.result.get("records") or []
    return TestProgress(
        item=pending.item if pending else None,
        counts=outcome.counts,
        records=records[-_RECORDS_SHOWN:],
        earlier_records=max(len(records) - _RECORDS_SHOWN, 0),
    )


async def watch(context: Context, caller: Staff, session_id: UUID, known_seq: int) -> Console:
    session = await steps.read(context, caller, session_id)
    row = await _row(session)
    is_noted = row is not None and _is_within(context, row["watched_at"], _BEAT)
    if session.state.pending and not is_noted:
        await _note_watching(session)
    await record_alone(context, caller, "session.watch", session_id)
    last = _reported(session, row)
    return Console(
        seq=session.seq,
        status=session.state.status,
        paused=session.state.paused,
        screen=last.screen if last and _is_within(context, last.at, _SILENCE) else None,
        progress=None if known_seq == session.seq else await _progress(session),
    )


async def send(context: Context, caller: Staff, session_id: UUID, command: Command) -> None:
    session = await steps.read(context, caller, session_id)
    if session.state.pending is None:
        raise ApiError(409, "session_ended", "The session has ended.")
    if command.action == "skip" and not session.pinned.device_may_skip:
        raise ApiError(409, "cannot_skip", "This test is taken without an examiner.")
    await record_alone(context, caller, "session.command", session_id, command=command.action)
    issued = _Issued(at=context.now(), command=SentCommand(id=uuid4(), **dict(command)))
    await _note_watching(session, command=context.keys.seal(consoles.c.command, session_id, issued))


async def report_screen(
    context: Context, caller: steps.Caller, session_id: UUID, screen: Screen
) -> ScreenReply:
    """With no console open, this writes nothing."""
    session = await steps.read(context, caller, session_id)
    row, status = await _row(session), session.state.status
    if row is None or not _is_within(context, row["watched_at"], _SILENCE):
        return ScreenReply(status=status, watched=False, command=None)
    last = _reported(session, row)
    if last is None or last.screen != screen or not _is_within(context, last.at, _BEAT):
        now = _Reported(at=context.now(), screen=screen)
        sealed = context.keys.seal(consoles.c.screen, session_id, now)
        async with context.database.write_aside() as connection:
            this_one = consoles.update().filter_by(session_id=session_id)
            await connection.execute(this_one.values(screen=sealed))
    command = None
    if row["command"]:
        issued = context.keys.open(consoles.c.command, session_id, row["command"], _Issued)
        command = issued.command if _is_within(context, issued.at, _COMMAND_LASTS) else None
    return ScreenReply(status=status, watched=True, command=command)
