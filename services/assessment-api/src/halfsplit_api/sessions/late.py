"""Steps that a device still held when its session ended. All are kept.

Those that were made before a stop count, in a revision. The log itself never changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import takewhile
from uuid import UUID, uuid4

from sqlalchemy.exc import IntegrityError

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.sessions import renewal, revisions, steps
from halfsplit_api.sessions.schemas import LateReceipt, LateStep, LateSteps
from halfsplit_api.sessions.stored import LateBatch, StoredSession, step_key
from halfsplit_api.sessions.tables import late_steps
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.service import LoggedStep, Shown, StepRequest, leaves_open
from halfsplit_engine.contract.steps import Step

# A device sends one or two. It bounds what a token's holder can store.
MAX_BATCHES = 20

_NO_ANSWERS = {"event", "stop", "check_time"}


def is_answer(step: Step) -> bool:
    return step.actions()[0] not in _NO_ANSWERS


def _answers(among: Sequence[LateStep]) -> int:
    return sum(is_answer(late.step) for late in among)


def _tally(batches: Sequence[LateBatch]) -> LateReceipt:
    counted = sum(_answers(batch.steps[: batch.counted]) for batch in batches)
    every = sum(_answers(batch.steps) for batch in batches)
    return LateReceipt(counted=counted, not_counted=every - counted)


async def tally(session: StoredSession, revision: int) -> LateReceipt:
    """How the late answers stand in one revision of the result."""
    found = _tally(await session.late_batches() if session.state.pending is None else [])
    if found.counted and not await _counts_them(session, revision):
        return LateReceipt(counted=0, not_counted=found.counted + found.not_counted)
    return found


async def _counts_them(session: StoredSession, revision: int) -> bool:
    so_far = (await revisions.scorings(session))[:revision]
    return any(scoring.reason == "late_answers" for scoring, _ in so_far)


@dataclass
class _Replay:
    """The log without its stop, as it goes on. It is also the engine client's `Source`."""

    session: StoredSession
    before: list[LoggedStep]
    shown: Shown | None
    server_ms: float
    added: list[LoggedStep] = field(default_factory=list)
    # One that the engine has not cached, so that it rebuilds from `history`.
    log_digest: str = field(default_factory=lambda: uuid4().hex)

    async def definition(self) -> Definition:
        return await self.session.definition()

    async def history(self) -> list[LoggedStep]:
        return self.before + self.added

    async def take(self, step: Step) -> bool:
        """Whether the same item is still open."""
        assert self.shown
        session, entry = self.session, self.session.logged(self.shown, step, self.server_ms)
        request = StepRequest(
            **session.for_engine() | {"log_digest": self.log_digest},
            entry=entry,
            unsupervised=session.row["created_by"] is None,
        )
        reply = await session.context.engine.submit_step(request, self)
        self.added.append(entry)
        self.shown, self.log_digest = reply.next, reply.log_digest
        return leaves_open(step, reply.outcome)


def _may_count(session: StoredSession, late: LateStep, since_stop: timedelta) -> bool:
    return (
        late.age_ms is not None
        and late.age_ms >= since_stop / timedelta(milliseconds=1)
        and late.step.stop is None
        and (late.step.skip is None or session.pinned.device_may_skip)
    )


async def _judged(session: StoredSession, batch: LateBatch) -> LateBatch:
    """With the steps that count, if any answer does."""
    if batch.seq != session.seq - 1:
        return batch
    *before, stop = await session.history()
    server_ms, _ = await session.time_taken()
    # A device's word for when it answered buys no time past a limit.
    is_over = session.timer and server_ms > 1000 * session.timer.seconds
    if stop.step.stop is None or is_over:
        return batch
    since_stop = batch.received_at - _time_of_stop(session, stop)
    replay, elapsed_ms = _Replay(session, before, stop.shown, server_ms), 0.0
    for late in takewhile(lambda late: _may_count(session, late, since_stop), batch.steps):
        try:
            is_open = await replay.take(late.step)
        except ApiError as error:
            if error.status_code != 422:
                raise
            break
        # Without a connection, the device cannot have shown the item after this one.
        elapsed_ms = late.step.elapsed_ms if is_open else 0
        if not is_open or replay.shown is None:
            break
    if not _answers(batch.steps[: (counted := len(replay.added))]):
        return batch
    entries = replay.added
    if replay.shown:
        step = stop.step.model_copy(update={"elapsed_ms": elapsed_ms})
        entries = [*entries, session.logged(replay.shown, step, server_ms)]
    return batch.model_copy(update={"counted": counted, "entries": entries})


def _time_of_stop(session: StoredSession, stop: LoggedStep) -> datetime:
    """A task ends with its last trial, and may be stopped later, at its rating."""
    ended_at: datetime = session.row["ended_at"]
    if session.state.stopped_because:
        return ended_at
    return max(ended_at, session.row["created_at"] + timedelta(milliseconds=stop.server_ms))


async def keep(actor: Actor, session: StoredSession, new: LateBatch) -> LateBatch:
    """A batch that is sent again is stored once."""
    context, sent = session.context, [late.step for late in new.steps]
    earlier = await session.late_batches()
    for batch in earlier:
        if (batch.seq, [late.step for late in batch.steps]) == (new.seq, sent):
            return batch
    if len(earlier) >= MAX_BATCHES:
        detail = f"A session keeps {MAX_BATCHES} batches of late steps."
        raise ApiError(409, "too_many_batches", detail)
    batch = new if any(each.counted for each in earlier) else await _judged(session, new)
    number = len(earlier) + 1
    sealed = context.keys.seal(late_steps.c.batch, step_key(session.id, number), batch)
    try:
        async with context.database.write_aside() as connection:
            row = {"session_id": session.id, "number": number, "batch": sealed}
            await connection.execute(late_steps.insert(), row)
            await record(context, connection, actor, "session.late_steps", session.id)
    except IntegrityError:  # Another batch came first, or the person has been erased.
        return await keep(actor, await revisions.read_again(session), new)
    return batch


async def receive(
    context: Context, caller: steps.Caller, session_id: UUID, sent: LateSteps
) -> LateReceipt:
    new = LateBatch(received_at=context.now(), **dict(sent))
    session = await steps.read(context, caller, session_id)
    if session.state.pending:
        raise ApiError(409, "session_running", "It still takes steps.", seq=session.seq)
    actor = steps.actor_of(caller, session)
    session = await renewal.renewed(session)
    batch = await keep(actor, session, new)
    # If this fails, the device sends the batch again, and it is done then.
    while batch.counted and not await _counts_them(session, session.scoring.revision):
        offer = await revisions.latest_rules(session)
        result = await revisions.score(session, offer)
        await revisions.store(actor, session, offer, result, "late_answers")
        session = await revisions.read_again(session)
    return _tally([batch])
