"""What one instrument's sessions do besides, as they run and end."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from halfsplit_api.sessions.stored import StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.steps import Outcome


@dataclass(frozen=True)
class StepRules:
    # The little of a result that a table of thousands needs.
    brief: Callable[[SessionResult], Schema]
    # What the device may be told of a step. If it raises, the step is not stored.
    tell: Callable[[StoredSession, Outcome], Awaitable[Outcome]]
    # The device has asked where the session stands.
    heard: Callable[[StoredSession], Awaitable[None]]


# By the engine's name for the instrument.
STEP_RULES: dict[str, StepRules] = {}


def sealed_brief(session: StoredSession, result: SessionResult) -> bytes | None:
    rules, keys = STEP_RULES.get(session.kind), session.context.keys
    return keys.seal(sessions.c.brief, session.id, rules.brief(result)) if rules else None
