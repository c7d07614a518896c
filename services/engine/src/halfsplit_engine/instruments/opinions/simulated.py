"""Someone with one opinion of the instrument, who answers each statement near it."""

import numpy as np

from halfsplit_engine.contract.instruments.opinions import (
    OpinionResult,
    ScoringKey,
    Statement,
)
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Step
from halfsplit_engine.instruments.plugin import Findings, SimulatedTaker

POPULATIONS = {"pleased": 0.8, "mixed": 0.6}  # the mean opinion, from 0 to 1
_BETWEEN_PEOPLE = 0.1
_BETWEEN_ITEMS = 0.15


class Respondent(SimulatedTaker):
    def __init__(self, key: ScoringKey, population: str, rng: np.random.Generator) -> None:
        self._key, self._rng = key, rng
        self._opinion = float(np.clip(rng.normal(POPULATIONS[population], _BETWEEN_PEOPLE), 0, 1))

    def respond(self, shown: Shown) -> Step:
        item = self._key.items[shown.item.body(Statement).number - 1]
        favour = float(np.clip(self._rng.normal(self._opinion, _BETWEEN_ITEMS), 0, 1))
        choice = round((1 - favour if item.negative else favour) * (self._key.points - 1))
        return Step(elapsed_ms=round(self._rng.uniform(3000, 9000)), choice=choice)

    def measure(self, findings: Findings) -> dict[str, float]:
        assert isinstance(findings.result, OpinionResult)
        scores = {each.scale: each.score for each in findings.result.scales}
        return {"opinion": 100 * self._opinion} | {
            scale: score for scale, score in scores.items() if score is not None
        }
