"""Steps that a tablet took with its own engine join the log, once the server has replayed them.

A step that is stored already is passed over, so a log may come any number of times and in parts.
Where the session has gone another way meanwhile, the whole log becomes a second session.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import takewhile
from uuid import UUID, uuid5

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.base.storage.database import execute_together
from halfsplit_api.sessions import creation, late, log, passes, steps
from halfsplit_api.sessions.schemas import LateStep, StepReceipt
from halfsplit_api.sessions.stored import COLUMNS, LateBatch, State, StoredSession
from halfsplit_api.sessions.tables import steps as step_rows
from halfsplit_engine.contract.scores import Device
from halfsplit_engine.contract.service import Doubt, LoggedStep, Replay, ReplayRequest

_TRIES = 5


@dataclass(frozen=True)
class TabletLog:
    tablet_id: UUID
    session_id: UUID
    prepared: creation.Prepared  # the session to make, if there is none
    seq: int  # of the first entry
    entries: list[LoggedStep]
    has_ended: bool
    has_notes: bool  # They need a session, even if it has no step.
    device: Device | None
    doubts: list[Doubt]
    doubts_if_new: list[Doubt]
    # Whatever else must change in the transaction that makes a session.
    entered: Callable[[AsyncConnection, UUID], Awaitable[None]]

    @property
    def second_id(self) -> UUID:
        return uuid5(self.session_id, self.tablet_id.hex)


class _Overtaken(Exception):
    """Another request changed the session first."""


async def receive(context: Context, actor: Actor, given: TabletLog) -> StoredSession | None:
    """The session that holds the log. None if the log is empty and there is no session."""
    for _ in range(_TRIES):
        try:
            await _merge(context, actor, given)
        except (_Overtaken, IntegrityError):
            continue
        return await _holder(context, given)
    raise ApiError(503, "session_busy", "The session keeps changing. Send the log again.")


async def _holder(context: Context, given: TabletLog) -> StoredSession | None:
    for session_id in (given.second_id, given.session_id):
        if row := await context.database.first(select(*COLUMNS).filter_by(id=session_id)):
            return StoredSession.open(context, row)
    return None


def _send_it_whole() -> ApiError:
    return ApiError(409, "step_gap", "Send this test's log from its first step.", seq=1)


async def _merge(context: Context, actor: Actor, given: TabletLog) -> None:
    session = await _holder(context, given)
    if given.seq > (session.seq if session else 1):
        raise _send_it_whole()
    if session is None:
        if given.entries:
            await _begin(context, actor, given, given.session_id, given.doubts_if_new)
        elif given.has_notes:
            await _open(context, actor, given)
        return
    history = await session.history()
    pairs = zip(history[given.seq - 1 :], given.entries, strict=False)
    alike = len([*takewhile(lambda pair: pair[0].step == pair[1].step, pairs)])
    theirs, rest = history[given.seq - 1 + alike :], given.entries[alike:]
    if rest and not theirs and session.state.pending:
        await _go_on(actor, session, history, given, rest)
    elif not any(late.is_answer(entry.step) for entry in rest):
        return
    elif session.id == given.second_id or _was_broken_off(history):
        await _keep_uncounted(actor, session, given.seq + alike, rest)
    elif given.seq > 1:
        raise _send_it_whole()
    else:
        await _begin(context, actor, given, given.second_id, [_conflict_with(theirs)])


def _was_broken_off(history: Sequence[LoggedStep]) -> bool:
    return bool(history) and "differs" in (history[-1].offline or ())


def _conflict_with(theirs: Sequence[LoggedStep]) -> Doubt:
    if any(late.is_answer(entry.step) for entry in theirs):
        return "elsewhere"
    return "stopped" if any(entry.step.stop for entry in theirs) else "twice"


async def _open(context: Context, actor: Actor, given: TabletLog) -> None:
    offer, setup = given.prepared.offer, given.prepared.pinned.setup
    prepared = replace(given.prepared, state=await creation.first_state(context, offer, setup))
    async with context.database.write() as connection:
        await _take_turn(connection, given)
        await creation.store(context, connection, actor, prepared, given.session_id)
        await given.entered(connection, given.session_id)


async def _begin(
    context: Context, actor: Actor, given: TabletLog, session_id: UUID, doubts: list[Doubt]
) -> None:
    prepared = given.prepared
    request = ReplayRequest(
        definition_hash=prepared.offer.definition_hash,
        setup=prepared.pinned.setup,
        log_digest=None,
        log=[entry.doubted(*given.doubts, *doubts) for entry in given.entries],
        has_ended=given.has_ended,
    )
    replay = await context.engine.replay(request, creation.Unbegun(context, prepared.offer))
    prepared = replace(prepared, state=State(pending=replay.steps[0].entry.shown, log_digest=""))
    async with context.database.write() as connection:
        await _take_turn(connection, given)
        await creation.store(context, connection, actor, prepared, session_id)
        row = (await connection.execute(select(*COLUMNS).filter_by(id=session_id))).mappings().one()
        session = await _append(connection, actor, StoredSession.open(context, row), replay, given)
        await given.entered(connection, session_id)
    await _keep_uncounted(actor, session, 1 + replay.taken, given.entries[replay.taken :])


async def _go_on(
    actor: Actor,
    session: StoredSession,
    history: list[LoggedStep],
    given: TabletLog,
    rest: list[LoggedStep],
) -> None:
    context, entries = session.context, [entry.doubted(*given.doubts) for entry in rest]
    request = ReplayRequest(
        **session.for_engine(), history=history, log=entries, has_ended=given.has_ended
    )
    replay = await context.engine.replay(request, session)
    async with context.database.write() as connection:
        await _take_turn(connection, given)
        taken = select(step_rows.c.seq).filter_by(session_id=session.id, seq=session.seq)
        if await connection.scalar(taken):
            raise _Overtaken
        after = await _append(connection, actor, session, replay, given)
    await _keep_uncounted(actor, after, session.seq + replay.taken, rest[replay.taken :])


async def _take_turn(connection: AsyncConnection, given: TabletLog) -> None:
    person = given.prepared.test_taker_id
    if person is None or not await passes.take_turn(connection, [person]):
        raise NotFound("test-taker")


async def _append(
    connection: AsyncConnection,
    actor: Actor,
    session: StoredSession,
    replay: Replay,
    given: TabletLog,
) -> StoredSession:
    """Each step is stored as if it had come at its own time."""
    context, changes, began = session.context, [], session.row["created_at"]
    longest_ms = max((context.now() - began) / timedelta(milliseconds=1), 0)
    for reply in replay.steps:
        if session.state.pending != (entry := reply.entry).shown:
            as_shown = session.state.model_copy(update={"pending": entry.shown, "logged_at": None})
            session = replace(session, state=as_shown)
        state, seq = steps.state_after(session, entry, reply, given.device, 0), session.seq + 1
        receipt = StepReceipt(outcome=reply.outcome, next=session.next_item(seq, state))
        at = began + timedelta(milliseconds=min(entry.server_ms, longest_ms))
        changes += log.changes_for(session, entry, receipt, state, reply.result, at)
        changes += steps.ending_entries(actor, session, state, reply.result is not None)
        ended = {"status": state.ending, "ended_at": at} if reply.result else {}
        session = replace(session, row={**session.row, **ended}, seq=seq, state=state)
    await execute_together(connection, changes)
    await record(context, connection, actor, "session.offline", session.id, steps=replay.taken)
    return session


async def _keep_uncounted(
    actor: Actor, session: StoredSession, seq: int, entries: list[LoggedStep]
) -> None:
    if entries:
        given = [LateStep(step=entry.step) for entry in entries]
        now = session.context.now()
        await late.keep(
            actor, session, LateBatch(seq=seq, received_at=now, steps=given, unreplayed=entries)
        )
