"""A task's definition: everything that a session's stimuli and score depend on."""

from typing import Self

from pydantic import Field

from halfsplit_engine.conditions.model import Calibration, ConditionModel
from halfsplit_engine.conditions.policies import Safeguards
from halfsplit_engine.contract.base import JsonObject, Language, Schema
from halfsplit_engine.contract.instruments.tasks import Scoring, TaskDisplay
from halfsplit_engine.instruments.tasks.rules import Estimation, Limits, SpeedRules

_RULES = ("safeguards", "valid_above", "changed_by_adapting", "limits", "estimation", "speed")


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
    # The adaptive form is known to measure something other than the fixed one.
    changed_by_adapting: bool = False
    limits: Limits = Limits()
    estimation: Estimation
    speed: SpeedRules | None  # None gives no speed, and no other measure beside the score

    # Set by a session's options, and never stored.
    instructions: str = Field(default="", exclude=True)
    departures: JsonObject = Field(default={}, exclude=True)  # from what was calibrated

    def model(self, calibration: Calibration) -> ConditionModel:
        return ConditionModel(calibration, self.estimation.priors)

    def under_rules_of(self, other: Self) -> Self:
        return self.model_copy(update={name: getattr(other, name) for name in _RULES})

    def length_at(self, level: float) -> int:
        return self.block_length or round(level)

    def fixed_length(self) -> int:
        return self.rounds * sum(map(self.length_at, self.fixed_levels))


def in_every_language(symbols: str, *, uk: str | None = None) -> dict[Language, list[str]]:
    return {"en": symbols.split(), "it": symbols.split(), "uk": (uk or symbols).split()}
