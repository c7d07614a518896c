"""Writing a step to a session's log, and finding it there again."""

from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, case, select

from halfsplit_api.base import events
from halfsplit_api.base.problems import NotFound
from halfsplit_api.base.storage.database import Change
from halfsplit_api.sessions.briefs import keeping_brief
from halfsplit_api.sessions.schemas import StepReceipt
from halfsplit_api.sessions.stored import State, StoredSession, step_key
from halfsplit_api.sessions.tables import sessions, steps
from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.formats import upgrader
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import Item

_UPDATE = sessions.update().where(sessions.c.id == bindparam("session"))
# A session that has fallen back, as after a failover, would get a NULL, which is refused.
_ADVANCE = _UPDATE.values(seq=case((sessions.c.seq == bindparam("step"), sessions.c.seq + 1)))
_APPEND = steps.insert()


@upgrader(StepReceipt, to=2)
def _without_item(receipt: JsonObject) -> None:
    receipt["next"]["item"] = None


def _with_item(receipt: StepReceipt, shown: Shown | None) -> StepReceipt:
    following = receipt.next.model_copy(update={"item": shown and shown.item})
    return receipt.model_copy(update={"next": following})


def changes_for(
    session: StoredSession,
    entry: LoggedStep,
    receipt: StepReceipt,
    state: State,
    result: SessionResult | None,
    now: datetime,
) -> list[Change]:
    """Committing these raises `IntegrityError` if the session has moved on since it was read."""
    keys, seq = session.context.keys, session.seq
    if shown_at := session.state.logged_at:  # An item is stored once, however many pauses it has.
        name = Item(**entry.shown.item.model_dump(include={"id", "kind", "phase"}))
        entry = entry.model_copy(update={"shown": Shown(item=name)})
    key, sealed_state = step_key(session.id, seq), keys.seal(sessions.c.state, session.id, state)
    logged = {
        "session_id": session.id,
        "seq": seq,
        "entry": keys.seal(steps.c.entry, key, entry),
        "receipt": keys.seal(steps.c.receipt, key, _with_item(receipt, None)),
        "shown_at": shown_at,
    }
    changes: list[Change] = [
        (_APPEND, logged),  # First, so that it is the primary key that stops a second copy.
        (_ADVANCE, {"session": session.id, "step": seq, "state": sealed_state}),
    ]
    milestones: dict[str, Any] = {"started_at": now} if seq == 1 else {}
    if state.alerts > session.state.alerts:
        milestones["alerted_at"] = now
    if result:
        milestones["result"] = keys.seal(sessions.c.result, session.id, result)
        changes += keeping_brief(session, result)
        if session.revised:  # Its revision lacks this step.
            milestones["rules_format"] = 0
        if session.row["status"] == "running":
            milestones |= {"status": state.ending, "ended_at": now}
            is_stopped = state.ending == "stopped"
            changes += events.changes_for(
                session.event("session.stopped" if is_stopped else "session.completed")
            )
    if milestones:
        changes.append((_UPDATE, {"session": session.id, **milestones}))
    return changes


async def find(session: StoredSession, seq: int) -> tuple[LoggedStep, StepReceipt]:
    """An earlier step, and the receipt that it got."""
    context = session.context
    row = await context.database.first(select(steps).filter_by(session_id=session.id, seq=seq))
    if row is None:  # erased a moment ago
        raise NotFound("session")
    place = step_key(session.id, seq)
    receipt = context.keys.open(steps.c.receipt, place, row["receipt"], StepReceipt, session.kind)
    entries = await session.entries(steps.c.seq.in_([row["shown_at"] or seq, seq, seq + 1]))
    following = entries[seq + 1].shown if seq + 1 in entries else session.state.pending
    return entries[seq], _with_item(receipt, following)
