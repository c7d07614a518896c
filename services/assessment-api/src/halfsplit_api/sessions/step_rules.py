"""What one instrument's sessions do besides, as they run and end."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from sqlalchemy import bindparam

from halfsplit_api.base.storage.database import Change
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_api.sessions.tables import briefs
from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.steps import Outcome

_DROP_BRIEF = briefs.delete().filter_by(session_id=bindparam("session"))
_ADD_BRIEF = briefs.insert()


@dataclass(frozen=True)
class StepRules:
    # The little of a result that a table of thousands needs.
    brief: Callable[[StoredSession, SessionResult], Schema]
    # What the device may be told of a step. If it raises, the step is not stored.
    tell: Callable[[StoredSession, Outcome], Awaitable[Outcome]]
    # The device has asked where the session stands.
    heard: Callable[[StoredSession], Awaitable[None]]


# By the engine's name for the instrument.
STEP_RULES: dict[str, StepRules] = {}


def keeping_brief(session: StoredSession, result: SessionResult) -> list[Change]:
    if (rules := STEP_RULES.get(session.kind)) is None:
        return []
    sealed = session.context.keys.seal(briefs.c.brief, session.id, rules.brief(session, result))
    return [
        (_DROP_BRIEF, {"session": session.id}),
        (_ADD_BRIEF, {"session_id": session.id, "brief": sealed}),
    ]
