"""Simulated people for the matrices test."""

from collections.abc import Sequence

import numpy as np

from halfsplit_engine.contract.instruments.matrices import MatricesItem, MatricesResult
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Step, make_step
from halfsplit_engine.instruments.matrices.solvers import Solver
from halfsplit_engine.instruments.plugin import Findings, SimulatedTaker
from halfsplit_engine.instruments.shared.knowledge import state_errors

_MEDIAN_MS = {"single": 5000, "2x2": 8000, "3x3": 16000}


class MatricesTaker(SimulatedTaker):
    def __init__(self, ids: Sequence[str], solver: Solver, rng: np.random.Generator) -> None:
        self._ids, self._solver, self._rng = ids, solver, rng
        self.mastered = solver.mastered

    def respond(self, shown: Shown) -> Step:
        item, key, rng = shown.item.body(MatricesItem), shown.secret["key"], self._rng
        count = len(item.options)
        choice = key
        if shown.item.phase == "test" and rng.random() >= self._chance(shown.item.id, count):
            choice = (key + int(rng.integers(1, count))) % count
        elapsed_ms = round(_MEDIAN_MS[item.layout] * rng.lognormal(0, 0.4))
        return make_step(elapsed_ms, choice=choice, input="touch")

    def _chance(self, item_id: str, option_count: int) -> float:
        return self._solver.chance(self._ids.index(item_id), option_count)

    def measure(self, findings: Findings) -> dict[str, float]:
        result = findings.result
        assert isinstance(result, MatricesResult)
        return {
            "items_asked": len(result.records),
            **state_errors(result, self.mastered),
            "mastered": len(result.mastered),
            "truly_mastered": int(self.mastered.sum()),
        }
