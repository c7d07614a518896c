"""Simulated people for the cognitive tasks."""

import numpy as np

from halfsplit_engine.conditions.model import LOW_ABILITY_SHIFT, ConditionModel, Trial
from halfsplit_engine.contract.instruments.tasks import (
    PLEASANTNESS_POINTS,
    DeviceCheck,
    TaskBlock,
    TaskResult,
    TrialResponse,
)
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Step, make_step
from halfsplit_engine.instruments.plugin import Findings, SimulatedTaker
from halfsplit_engine.instruments.tasks.blocks import response_window_ms
from halfsplit_engine.instruments.tasks.task import BlockKey, Demand, Response, Task

# Mean ability, in standard deviations of the calibration sample.
POPULATIONS = {"typical": 0.0, "impaired": -LOW_ABILITY_SHIFT}

_SCREEN = DeviceCheck(frame_ms=1000 / 60, width=820, height=1180)
# In log time, and made up: between people, and from the easiest calibrated level to the hardest.
_PACE_SD, _SLOWING = 0.15, 0.15


class TaskTaker(SimulatedTaker):
    """Answers exactly as the model says that someone with these effects does, at 60 Hz."""

    def __init__(
        self,
        task: Task,
        model: ConditionModel,
        population: str,
        rng: np.random.Generator,
        ability: float | None = None,
    ) -> None:
        """`ability`, in standard deviations, replaces the one drawn from `population`."""
        self.task = task
        self.rng = rng
        self._model = model
        self._effects = model.draw_effects(rng, POPULATIONS[population])
        if ability is not None:
            self._effects += model.root[:, 0] * (ability - self._effects[0] / model.root[0, 0])
        # From a generator of its own, which another occasion leaves as it is.
        self._pace = task.typical_response_ms * rng.spawn(1)[0].lognormal(0, _PACE_SD)
        self._chances: dict[Trial, float] = {}

    def respond(self, shown: Shown) -> Step:
        if shown.item.kind == "pleasantness":
            choice = int(self.rng.binomial(PLEASANTNESS_POINTS - 1, 0.55))
            return make_step(3000, choice=choice, input="touch")
        block = shown.item.body(TaskBlock)
        if block.check_device:
            return make_step(1500, device=_SCREEN)
        key = BlockKey.model_validate(shown.secret["key"])
        responses: list[Response] = []
        for _ in block.trials:
            responses.append(self.choose(block, key, self.task.demand(block, key, responses)))
        trials = [self._timed(block, key, response) for response in responses[block.answered :]]
        pace = sum(display.duration_ms or 2000 for display in block.displays)
        return make_step(pace * len(block.trials), trials=trials, input="touch")

    def choose(self, block: TaskBlock, key: BlockKey, demand: Demand) -> Response:
        possible: list[Response] = list(range(block.responses))
        if demand.scores is not None:
            possible += [None] if self.task.withholding else []
            right = self.rng.random() < self._chance(Trial(key.level, demand.target, demand.guess))
            possible = [each for each in possible if (each in demand.scores) == right]
        return possible[self.rng.integers(len(possible))]

    def _chance(self, trial: Trial) -> float:
        if trial not in self._chances:
            self._chances[trial] = self._model.predictor([trial]).probability(self._effects)[0]
        return self._chances[trial]

    def _timed(self, block: TaskBlock, key: BlockKey, response: Response) -> TrialResponse:
        if response is None:
            return TrialResponse(response=None)
        curve = self._model.calibration.ability
        harder = (curve.coefficients[0] - curve(key.level)) / (
            np.ptp([*map(curve, curve.levels)]) or 1
        )
        time = round(self._pace * self.rng.lognormal(_SLOWING * harder, 0.25))
        return TrialResponse(response=response, response_ms=min(time, response_window_ms(block)))

    def measure(self, findings: Findings) -> dict[str, float]:
        result = findings.result
        assert isinstance(result, TaskResult)
        ability = self._model.calibration.ability.coefficients[0] + float(self._effects[0])
        return {
            "ability": ability,
            "estimate": result.estimate,
            "standard_error": result.standard_error,
            "covered": result.interval[0] <= ability <= result.interval[1],
            "trials": len(result.records),
            "invalid": not result.valid,
        }
