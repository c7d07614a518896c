"""From a step to its commit: one read, one engine call and one transaction."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from sqlalchemy import Select, bindparam, select
from sqlalchemy.exc import IntegrityError

from halfsplit_api.access.audit.service import audit_entry
from halfsplit_api.access.auth.callers import Actor, TokenHolder, kept_for_each_caller
from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.base.storage.brevity import briefly
from halfsplit_api.base.storage.database import Change
from halfsplit_api.sessions import log, renewal, revisions
from halfsplit_api.sessions.schemas import NextItem, StepReceipt
from halfsplit_api.sessions.step_rules import STEP_RULES
from halfsplit_api.sessions.stored import COLUMNS, State, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.scores import Device
from halfsplit_engine.contract.service import ItemClock, LoggedStep, Shown, StepReply, StepRequest
from halfsplit_engine.contract.steps import Step, StopReason, make_step

Caller = Actor | TokenHolder

# Far beyond any real test. It bounds what a token's holder can store, and the cost of a rebuild.
MAX_STEPS = 10_000

_SESSIONS = select(*COLUMNS).where(sessions.c.id.in_(bindparam("ids")))


def actor_of(caller: Caller, session: StoredSession) -> Actor:
    if isinstance(caller, Actor):
        return caller
    return Actor("session_token", None, session.row["organisation_id"])


@kept_for_each_caller
def _seen_by(caller: Actor) -> Select[Any]:
    return _SESSIONS.where(caller.sees(sessions, few=True))


async def read(context: Context, caller: Caller, session_id: UUID) -> StoredSession:
    if isinstance(caller, Actor):
        with briefly():
            row = await context.database.first(_seen_by(caller), ids=[session_id])
    else:
        row = await context.database.row(_SESSIONS, session_id)
    if row is None:
        raise NotFound("session")
    if isinstance(caller, TokenHolder):
        if caller.generation != row["token_generation"]:
            raise tokens.invalid_token()
        if row["seq"] == 1 and not caller.may_start:
            raise tokens.expired_token()
    return StoredSession.open(context, row)


async def next_item(context: Context, caller: Caller, session_id: UUID) -> NextItem:
    session = await read(context, caller, session_id)
    if isinstance(caller, TokenHolder) and (rules := STEP_RULES.get(session.kind)):
        await rules.heard(session)
    return session.next_item(session.seq, session.state)


async def submit(
    context: Context,
    caller: Caller,
    session_id: UUID,
    seq: int,
    step: Step,
    device: Device | None = None,
) -> StepReceipt:
    session = await read(context, caller, session_id)
    if seq == session.seq:
        if receipt := await _append(context, caller, session, step, device):
            return receipt
        session = await read(context, caller, session_id)
    return await _answer_again(session, seq, step)


async def stop(context: Context, caller: Actor, session_id: UUID, reason: StopReason) -> None:
    # The tablet may be sending steps too. The stop goes after whichever comes first.
    while (session := await read(context, caller, session_id)).state.status != "stopped":
        step = make_step(session.state.elapsed_ms, stop=reason)
        if await _append(context, caller, session, step):
            return


async def _append(
    context: Context,
    caller: Caller,
    session: StoredSession,
    step: Step,
    device: Device | None = None,
) -> StepReceipt | None:
    """None if another request took this `seq` first."""
    shown, now = _open_item(caller, session, step), context.now()
    server_ms, credited_seconds = await session.time_taken()
    entry = session.logged(shown, step, server_ms)
    unsupervised = isinstance(caller, TokenHolder) and session.row["created_by"] is None
    request = StepRequest(entry=entry, unsupervised=unsupervised, **session.for_engine())
    reply = await context.engine.submit_step(request, session)

    state = state_after(session, entry, reply, device, credited_seconds)
    following = session.next_item(session.seq + 1, state)
    rules = STEP_RULES.get(session.kind)
    told = await rules.tell(session, reply.outcome) if rules else reply.outcome
    receipt = StepReceipt(outcome=told, next=following)
    changes = log.changes_for(session, entry, receipt, state, reply.result, now)
    changes += _audit_entries(caller, session, state, has_result=reply.result is not None)
    try:
        await context.database.commit(session.id, changes)
    except IntegrityError:
        if (await read(context, caller, session.id)).seq == session.seq:
            raise
        return None
    if reply.result and session.adjusted.correction:
        with suppress(ApiError):  # The step is stored, and the revision stays due.
            await renewal.renewed(await revisions.read_again(session))
    return receipt


async def _answer_again(session: StoredSession, seq: int, step: Step) -> StepReceipt:
    if seq >= session.seq:
        if session.state.pending is None:
            raise _ended(session)
        raise ApiError(409, "step_gap", f"The next step is {session.seq}.", seq=session.seq)
    entry, receipt = await log.find(session, seq)
    if entry.step != step:
        detail = f"Step {seq} is stored with another body. The next step is {session.seq}."
        raise ApiError(409, "step_conflict", detail, seq=session.seq)
    return receipt


def _open_item(caller: Caller, session: StoredSession, step: Step) -> Shown:
    """The item that the step answers, if this caller may take such a step now."""
    if (shown := session.state.pending) is None:
        raise _ended(session)
    if session.seq > MAX_STEPS and step.stop is None:
        raise ApiError(422, "too_many_steps", f"After {MAX_STEPS} steps a session can only stop.")
    if step.skip and isinstance(caller, TokenHolder) and not session.pinned.device_may_skip:
        raise ApiError(422, "cannot_skip", "Only an examiner may skip in this session.")
    return shown


def _ended(session: StoredSession) -> ApiError:
    detail = f"The session is {session.state.status} and takes no more steps."
    return ApiError(409, "session_ended", detail, seq=session.seq)


def state_after(
    session: StoredSession,
    entry: LoggedStep,
    reply: StepReply,
    device: Device | None,
    credited_seconds: float,
) -> State:
    before = session.state
    return State.at(
        reply,
        devices=sorted({*before.devices, device}) if device else before.devices,
        server_ms=entry.server_ms,
        logged_at=(before.logged_at or session.seq) if reply.next == entry.shown else None,
        credited_seconds=credited_seconds,
        **vars(ItemClock.after(entry.step, reply.outcome, before.paused)),
    )


def ending_entries(
    actor: Actor, session: StoredSession, state: State, has_result: bool
) -> list[Change]:
    if not has_result or session.row["status"] != "running":
        return []
    action = "session.stop" if state.ending == "stopped" else "session.complete"
    return [audit_entry(session.context, actor, action, session.id, seq=session.seq)]


def _audit_entries(
    caller: Caller, session: StoredSession, state: State, has_result: bool
) -> list[Change]:
    if not isinstance(caller, Actor):  # The step log is the record of what the device sent.
        return ending_entries(actor_of(caller, session), session, state, has_result)
    return ending_entries(caller, session, state, has_result) or [
        audit_entry(session.context, caller, "session.step", session.id, seq=session.seq)
    ]
