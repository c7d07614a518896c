"""What one instrument's sessions do besides, as they run and end."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from halfsplit_api.sessions.stored import StoredSession
from halfsplit_engine.contract.steps import Outcome


@dataclass(frozen=True)
class StepRules:
    # What the device may be told of a step. If it raises, the step is not stored.
    tell: Callable[[StoredSession, Outcome], Awaitable[Outcome]]
    # The device has asked where the session stands.
    heard: Callable[[StoredSession], Awaitable[None]]


# By the engine's name for the instrument.
STEP_RULES: dict[str, StepRules] = {}
