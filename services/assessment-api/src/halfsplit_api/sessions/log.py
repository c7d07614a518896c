"""Writing a step to a session's log, and finding it there again."""

from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, case, select

from halfsplit_api.base.problems import NotFound
from halfsplit_api.base.storage.database import Change
from halfsplit_api.sessions.stored import State, StoredSession, step_key
from halfsplit_api.sessions.tables import sessions, steps
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.service import LoggedStep

_UPDATE = sessions.update().where(sessions.c.id == bindparam("session"))
# A session that has fallen back, as after a failover, would get a NULL, which is refused.
_ADVANCE = _UPDATE.values(seq=case((sessions.c.seq == bindparam("step"), sessions.c.seq + 1)))
_APPEND = steps.insert()


def changes_for(
    session: StoredSession,
    entry: LoggedStep,
    receipt: bytes,
    state: State,
    result: SessionResult | None,
    now: datetime,
) -> list[Change]:
    """Committing these raises `IntegrityError` if the session has moved on since it was read."""
    keys, seq = session.context.keys, session.seq
    key, sealed_state = step_key(session.id, seq), keys.seal(sessions.c.state, session.id, state)
    logged = {
        "session_id": session.id,
        "seq": seq,
        "entry": keys.seal(steps.c.entry, key, entry),
        "receipt": keys.seal_bytes(steps.c.receipt, key, receipt),
    }
    changes: list[Change] = [
        (_APPEND, logged),  # First, so that it is the primary key that stops a second copy.
        (_ADVANCE, {"session": session.id, "step": seq, "state": sealed_state}),
    ]
    milestones: dict[str, Any] = {"started_at": now} if seq == 1 else {}
    if result:
        milestones["result"] = keys.seal(sessions.c.result, session.id, result)
        if session.row["status"] == "running":
            milestones |= {"status": state.ending, "ended_at": now}
    if milestones:
        changes.append((_UPDATE, {"session": session.id, **milestones}))
    return changes


async def find(session: StoredSession, seq: int) -> tuple[LoggedStep, bytes]:
    """An earlier step, and the receipt that it got."""
    context = session.context
    row = await context.database.first(select(steps).filter_by(session_id=session.id, seq=seq))
    if row is None:  # erased a moment ago
        raise NotFound("session")
    receipt = context.keys.open_bytes(steps.c.receipt, step_key(session.id, seq), row["receipt"])
    return session.open_entry(seq, row["entry"]), receipt
