"""The likelihood as one number a state: any prior and any evidence, at a cost in each state."""

from math import log
from typing import Self

import numpy as np

from halfsplit_engine.kst.likelihood import Evidence, Impossible, Likelihood
from halfsplit_engine.kst.structure import Floats, State, StateList


class DenseLikelihood(Likelihood):
    def __init__(
        self, states: StateList, weights: Floats | None = None, log_evidence: float = 0.0
    ) -> None:
        """`weights` need not add up to 1. Without them every state is equally likely."""
        if weights is None:
            weights = np.ones(states.state_count)
        total = weights.sum()
        if not total > 0:
            raise Impossible
        self._states = states
        self.probabilities: Floats = weights / total
        self._log_evidence = log_evidence

    @property
    def structure(self) -> StateList:
        return self._states

    @property
    def size_in_bytes(self) -> int:
        return self.probabilities.nbytes

    @property
    def log_evidence(self) -> float:
        return self._log_evidence

    def updated(self, evidence: Evidence) -> Self:
        mastered = np.logical_and.reduce([self._states.holding(item) for item in evidence.items])
        weights = np.where(mastered, evidence.if_mastered, evidence.if_not)
        weights *= self.probabilities
        if not (chance := weights.sum()) > 0:
            raise Impossible
        return type(self)(self._states, weights, self._log_evidence + log(chance))

    def probability_of(self, state: State) -> float:
        return float(self.probabilities[self._states.matching(state)].sum())

    def likeliest_state(self) -> State:
        return self._states.state(int(self.probabilities.argmax()))

    def size_distribution(self) -> Floats:
        items = self._states.item_count
        sizes = self._states.sum_by_state(np.ones(items)).astype(np.intp)
        return np.bincount(sizes, self.probabilities, minlength=items + 1).astype(np.float64)

    def _marginals(self) -> Floats:
        return self._states.sum_by_item(self.probabilities)
