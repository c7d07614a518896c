"""A task's definition: everything that a session's stimuli and score depend on."""

from halfsplit_engine.conditions.model import Calibration
from halfsplit_engine.conditions.policies import Safeguards
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.instruments.tasks import Scoring, TaskDisplay


class PracticeBlock(Schema):
    level: float
    length: int


class TaskContent(Schema):
    calibrations: dict[Scoring, Calibration]
    fixed_levels: list[float]
    rounds: int
    adaptive_levels: list[float]
    harder_levels: list[float] = []
    block_length: int | None  # None is as many trials as the level
    target_share: float | None = None
    displays: list[TaskDisplay]
    practice: list[PracticeBlock]
    symbols: dict[Language, list[str]] = {}
    safeguards: Safeguards
    target_standard_error: float
    # The log odds against guessing that a run needs in order to be valid.
    valid_above: float = 0.0

    def length_at(self, level: float) -> int:
        return self.block_length or round(level)

    def fixed_length(self) -> int:
        return self.rounds * sum(map(self.length_at, self.fixed_levels))


def in_every_language(symbols: str, *, uk: str | None = None) -> dict[Language, list[str]]:
    return {"en": symbols.split(), "it": symbols.split(), "uk": (uk or symbols).split()}
