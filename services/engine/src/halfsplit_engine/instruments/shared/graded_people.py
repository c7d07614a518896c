"""Simulated people whose success fades with difficulty."""

import numpy as np

from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.kst.structure import Floats, State
from halfsplit_engine.numerics import expit


def hidden_difficulty(items: int, deviation: float) -> Floats:
    """How much harder each item is than assumed. It is the same for everyone."""
    return np.random.default_rng(0).normal(0, deviation, items)


class GradedAbility:
    """`margin` is the person's level less each item's difficulty for them, on an average day."""

    def __init__(
        self, margin: Floats, slope: float, day_deviation: float, rng: np.random.Generator
    ) -> None:
        self._margin, self._slope, self._day_deviation = margin, slope, day_deviation
        self._rng = rng
        self.mastered: State = margin > 0

    @cached_property
    def _today(self) -> float:
        # Drawn at the first item, so that another occasion of the same person is another day.
        return self._rng.normal(0, self._day_deviation)

    def works_out(self, item: int) -> bool:
        return bool(self._rng.random() < expit(self._slope * (self._margin[item] + self._today)))
