"""Simulated people in training. They do not learn, so they can show no benefit."""

import numpy as np

from halfsplit_engine.contract.instruments.training import TRAINING, Coaching, PlanStanding
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Step, make_step
from halfsplit_engine.instruments.plugin import Findings, SimulatedTaker
from halfsplit_engine.instruments.training.subject import Subject

POPULATIONS = {"typical": 0.75, "struggling": 0.35}  # the chance that a try goes well
_ASKS_WHEN_LOST = 0.4


class Trainee(SimulatedTaker):
    def __init__(self, subject: Subject, population: str, rng: np.random.Generator) -> None:
        self._subject, self._chance, self._rng = subject, POPULATIONS[population], rng
        self._try: Coaching | None = None
        self._goes_well = True
        self._elapsed_ms = 0

    def respond(self, shown: Shown) -> Step:
        coaching: Coaching = getattr(shown.item, TRAINING)
        if begins := coaching != self._try:
            self._try, self._elapsed_ms = coaching, 0
            self._goes_well = self._rng.random() < self._chance
        self._elapsed_ms += round((8000 if begins else 1500) * self._rng.lognormal(0, 0.3))
        if coaching.worked:
            return make_step(self._elapsed_ms, proceed=True)
        if begins and not self._goes_well and self._rng.random() < _ASKS_WHEN_LOST:
            return make_step(self._elapsed_ms, hint=True)
        action = self._subject.simulated_answer(shown, self._goes_well)
        return make_step(self._elapsed_ms, input="touch", **action)

    def measure(self, findings: Findings) -> dict[str, float]:
        assert isinstance(findings.result, PlanStanding)
        records = findings.result.records
        return {"problems": len(records), "learned": sum(record.learned for record in records)}
