"""Families of priors over states: what they say about each person, and how they are refitted."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from halfsplit_engine.kst.structure import Booleans, Floats

_SMALLEST_SHARE = 1e-12
_BATCH_CELLS = 2**20


@dataclass(frozen=True)
class Posterior:
    log_likelihood: Floats  # [person]
    mastery: Floats  # [person, item]
    tally: Floats  # expected counts, in the form that the family's `refitted` takes
    # A person's standing is the share of items that people like them master.
    standing: Floats  # [person]: its expectation
    standing_with: Floats  # [person, item]: the expectation of standing times mastery


class Population(ABC):
    """Parameters are one vector, which begins with `share_count` shares that add up to 1."""

    item_count: int
    share_count: int
    cells: int  # the work for one person
    start: Floats

    @abstractmethod
    def posterior(self, parameters: Floats, evidence: Floats, counts: Floats) -> Posterior:
        """`evidence[mastered, person, item]` is a log-probability of what the person did."""

    @abstractmethod
    def log_likelihood(self, parameters: Floats, evidence: Floats) -> Floats:
        """That of `posterior`, for less work."""

    def refitted(self, parameters: Floats, tally: Floats, firmness: float) -> Floats:
        """One M step. The start weighs as much as `firmness` people."""
        return self._shares(tally, firmness)

    def log_prior(self, parameters: Floats, firmness: float) -> float:
        shares = slice(self.share_count)
        return float(firmness * self.start[shares] @ np.log(parameters[shares]))

    def _shares(self, people: Floats, firmness: float) -> Floats:
        people = people + firmness * self.start[: self.share_count]
        return np.asarray(np.maximum(people / people.sum(), _SMALLEST_SHARE))


class FreeStates(Population):
    """A probability for each listed state."""

    def __init__(self, states: Booleans) -> None:
        self.states = states.astype(np.float64)
        self.share_count, self.item_count = states.shape
        self.cells = len(states)
        self.start = np.full(len(states), 1 / len(states))

    def log_likelihood(self, parameters: Floats, evidence: Floats) -> Floats:
        by_batch = [
            self._by_state(parameters, evidence[:, batch])[0] for batch in self._batches(evidence)
        ]
        return np.concatenate(by_batch)

    def _batches(self, evidence: Floats) -> Iterator[slice]:
        return batches(evidence.shape[1], self.cells)

    def _by_state(self, parameters: Floats, evidence: Floats) -> tuple[Floats, Floats]:
        """Each person's log-likelihood, and their posterior."""
        if_not, if_mastered = evidence
        weights = (if_mastered - if_not) @ self.states.T + np.log(parameters)
        peak = weights.max(axis=1)
        weights = np.exp(weights - peak[:, None], out=weights)
        total = weights.sum(axis=1)
        weights /= total[:, None]
        return if_not.sum(axis=1) + peak + np.log(total), weights

    def posterior(self, parameters: Floats, evidence: Floats, counts: Floats) -> Posterior:
        people, sizes = len(counts), self.states.mean(axis=1)
        log_likelihood, standing = np.empty((2, people))
        mastery, standing_with = np.empty((2, people, self.item_count))
        tally = np.zeros(len(sizes))
        for batch in self._batches(evidence):
            log_likelihood[batch], weights = self._by_state(parameters, evidence[:, batch])
            mastery[batch], standing[batch] = weights @ self.states, weights @ sizes
            standing_with[batch] = weights @ (self.states * sizes[:, None])
            tally += counts[batch] @ weights
        return Posterior(log_likelihood, mastery, tally, standing, standing_with)


def batches(people: int, cells_each: int) -> Iterator[slice]:
    """Memory then stays the same however many people there are."""
    size = max(16, _BATCH_CELLS // cells_each)
    return (slice(first, first + size) for first in range(0, people, size))
