"""What one task declares: how a block is made, and what each of its trials asks for."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from halfsplit_engine.conditions.model import Trial
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.instruments.tasks import (
    Effect,
    Scoring,
    TaskBlock,
    TaskDisplay,
    TaskTrial,
)
from halfsplit_engine.instruments.tasks.content import TaskContent
from halfsplit_engine.instruments.tasks.measures import Observed

Response = int | None
Responses = frozenset[Response]


@dataclass(frozen=True)
class Order:
    """A request for one block."""

    level: float
    length: int
    rng: np.random.Generator
    seed: int  # the session's, for what must be balanced over blocks
    begun: int  # blocks of the session that have been begun, practice included
    repeat: int  # earlier blocks at this level in this phase


class Dealt(NamedTuple):
    trials: list[TaskTrial]
    responses: int
    back: int | None = None
    better: str | None = None  # a symbol that the test-taker has to find out


class BlockKey(Schema):
    """What the server alone knows of a block."""

    level: float
    better: str | None = None


@dataclass(frozen=True)
class Demand:
    correct: Responses
    scores: Responses | None  # those that count as right in the model; None if none is scored
    chance: float  # see `Observation`
    target: bool | None = None
    guess: float = 0.0


def only(response: Response) -> Responses:
    return frozenset([response])


def detection(correct: Response, *, target: bool, chance: float = 1.0) -> Demand:
    return Demand(only(correct), only(correct), chance, target)


def shuffled_flags(true: int, length: int, rng: np.random.Generator) -> list[bool]:
    return [bool(place < true) for place in rng.permutation(length)]


class Task(ABC):
    name: ClassVar[str]
    defaults: ClassVar[TaskContent]
    default_policy: ClassVar[str]
    # Each block starts when the person is ready, since something changes that they must know.
    announces_blocks: ClassVar[bool] = False
    # Not responding is one of the answers.
    withholding: ClassVar[bool] = False
    one_key: ClassVar[bool] = False
    # The person can tell that a response was wrong, so it may slow the next one.
    errors_are_noticed: ClassVar[bool] = True
    typical_response_ms: ClassVar[float]  # of simulated people

    def __init__(self, content: TaskContent, language: Language, scoring: Scoring) -> None:
        self.content = content
        # A stored definition lacks the languages that came after it.
        symbols = self.defaults.symbols | content.symbols
        self.symbols = symbols.get(language) or symbols.get("en", [])
        self.scoring = scoring

    @abstractmethod
    def deal(self, order: Order) -> Dealt: ...

    @abstractmethod
    def demand(self, block: TaskBlock, key: BlockKey, earlier: Sequence[Response]) -> Demand:
        """What the trial that follows the `earlier` responses asks for."""

    def targets_in(self, length: int) -> int:
        return round(length * (self.content.target_share or 0))

    def shares(self, level: float) -> list[tuple[Trial, float]]:
        """The kinds of scored trial that a block is expected to have."""
        if (share := self.content.target_share) is None:
            return [(Trial(level), 1.0)]
        return [(Trial(level, True), share), (Trial(level, False), 1 - share)]

    def displays(self, level: float) -> list[TaskDisplay]:
        return self.content.displays

    def showable(self, level: float, frame_ms: float) -> float:
        """The nearest level that a screen with this frame period can show."""
        return level

    def observed_level(self, level: float, stimulus_ms: float) -> float | None:
        """The level to score a trial at, or None if it was too far from any to be scored."""
        return level

    def own_measures(self, run: Observed) -> dict[str, Effect | int | None]:
        """Those fields of `TaskMeasures` that only this task has."""
        return {}
