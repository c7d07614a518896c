"""What is believed about a person's knowledge state, whatever the representation."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np

from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.kst.structure import Floats, State, Structure

Seen = TypeVar("Seen")


class Evidence(NamedTuple):
    """The probability of one observation if all of `items` are mastered, and if not."""

    items: tuple[int, ...]
    if_mastered: float
    if_not: float


class Impossible(ValueError):
    def __init__(self) -> None:
        super().__init__("No state can give these answers. Use slip and guess rates above 0.")


class Belief(ABC, Generic[Seen]):
    """A probability distribution over the states of a structure. It never changes."""

    @property
    @abstractmethod
    def structure(self) -> Structure: ...

    @property
    @abstractmethod
    def size_in_bytes(self) -> int:
        """Memory that is not shared with other people's likelihoods."""

    @abstractmethod
    def updated(self, seen: Seen, /) -> Self:
        """Bayes' rule: L'(K) is proportional to P(observation | K) L(K)."""

    @abstractmethod
    def probability_of(self, state: State) -> float: ...

    @abstractmethod
    def likeliest_state(self) -> State: ...

    @abstractmethod
    def size_distribution(self) -> Floats:
        """The probability that exactly 0, 1, 2, ... items are mastered."""

    @abstractmethod
    def _marginals(self) -> Floats: ...

    @cached_property
    def mastery(self) -> Floats:
        """For each item, the probability of the states that hold it."""
        return np.clip(self._marginals(), 0.0, 1.0)

    def safest_state(self) -> State:
        """The state with the fewest expected errors."""
        return self._safest.copy()

    @cached_property
    def _safest(self) -> State:
        return self.structure.cheapest_state(1 - 2 * self.mastery)

    def expected_errors(self, state: State) -> float:
        return float(np.abs(state - self.mastery).sum())

    def size_interval(self, coverage: float) -> tuple[int, int]:
        """Equal-tailed bounds on the number of mastered items, with at least this coverage."""
        tail = (1 - coverage) / 2
        low, high = self.size_distribution().cumsum().searchsorted([tail, 1 - tail])
        return int(low), int(high)


class Pooled(NamedTuple):
    log_weights: Floats  # each likelihood's share times its probability of the evidence
    mastery: Floats  # averaged by those weights


class Likelihood(Belief[Evidence]):
    """The belief under one response model, for which each observation is `Evidence`."""

    @property
    @abstractmethod
    def log_evidence(self) -> float:
        """The log-probability of everything that was observed."""

    @classmethod
    def pooled(cls, group: Sequence[Self], log_shares: Floats) -> Pooled:
        """The average of likelihoods that began as the same prior."""
        log_weights = log_shares + [each.log_evidence for each in group]
        return Pooled(log_weights, normalised(log_weights) @ [each.mastery for each in group])


def normalised(log_weights: Floats) -> Floats:
    weights = np.exp(log_weights - log_weights.max())
    return np.asarray(weights / weights.sum())
