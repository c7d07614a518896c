"""Item response models, on the logistic scale (D = 1).

A bank holds the parameters of all its items. Its methods take item indices and abilities that
broadcast against each other, so one call serves one item on a grid or a whole bank at one ability.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.numerics import expit, log_expit, log_softmax

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Which = int | Indices
Theta = float | Floats

# The square of exp(-300) is still a normal double.
_LARGEST_LOGIT = 300.0


class ItemBank(ABC):
    discrimination: Floats
    difficulty: Floats  # of an item with several steps, their mean
    top_score: Indices  # an item is scored from 0 to this

    def __len__(self) -> int:
        return len(self.difficulty)

    @abstractmethod
    def probabilities(self, items: Which, theta: Theta) -> Floats:
        """P(score), with the scores along a new last axis."""

    @abstractmethod
    def log_probability(self, items: Which, scores: Which, theta: Theta) -> Floats: ...

    @abstractmethod
    def information(self, items: Which, theta: Theta) -> Floats:
        """Fisher information: I = sum over scores of P'^2 / P."""

    @abstractmethod
    def warm_term(self, items: Which, theta: Theta) -> Floats:
        """J = sum over scores of P' P'' / P, for Warm's weighted likelihood."""

    def expected_share(self, items: Which, theta: Theta) -> Floats:
        """The expected score, as a share of the top score."""
        probabilities = self.probabilities(items, theta)
        share: Floats = probabilities @ np.arange(probabilities.shape[-1]) / self.top_score[items]
        return share


def _require(holds: Mask, complaint: str) -> None:
    if not holds.all():
        raise ValueError(f"Item {np.argmin(holds)} (from 0): {complaint}.")


def _per_item(values: ArrayLike, size: int) -> Floats:
    return np.broadcast_to(np.asarray(values, dtype=float), size).copy()


def _discriminations(values: ArrayLike, size: int) -> Floats:
    slopes = _per_item(values, size)
    _require(np.isfinite(slopes) & (slopes > 0), "the discrimination must be above 0")
    return slopes


class Logistic(ItemBank):
    """P(right) = guess + (1 - guess - slip) logistic(discrimination (theta - difficulty)).

    The 4PL. With the defaults it is Rasch; the 2PL adds discrimination and the 3PL guess.
    """

    def __init__(
        self,
        difficulty: ArrayLike,
        discrimination: ArrayLike = 1.0,
        guess: ArrayLike = 0.0,
        slip: ArrayLike = 0.0,
    ) -> None:
        self.difficulty = np.array(difficulty, dtype=float)
        size = len(self)
        self.discrimination = _discriminations(discrimination, size)
        self.guess, self.slip = _per_item(guess, size), _per_item(slip, size)
        self.top_score = np.ones(size, dtype=np.intp)
        self._span = 1 - (self.guess + self.slip)
        self._floor = np.stack([self.slip, self.guess])  # of each score's probability
        self._has_floors = bool(self._floor.any())
        self._steepness = self.discrimination * self._span
        _require(np.isfinite(self.difficulty), "the difficulty must be a finite number")
        _require(
            (self._floor >= 0).all(axis=0) & (self._span > 0),
            "guess and slip must not be negative, and must add up to less than 1",
        )

    def _odds_against(self, items: Which, theta: Theta) -> Floats:
        exponent = self.discrimination[items] * (self.difficulty[items] - theta)
        odds: Floats = np.exp(np.minimum(np.maximum(exponent, -_LARGEST_LOGIT), _LARGEST_LOGIT))
        return odds

    def _logistic(self, items: Which, theta: Theta) -> tuple[Floats, Floats]:
        """The logistic curve and 1 minus it, each exact in its own tail."""
        odds_against = self._odds_against(items, theta)
        rising = 1 / (1 + odds_against)
        return rising, odds_against * rising

    def probabilities(self, items: Which, theta: Theta) -> Floats:
        rising, falling = self._logistic(items, theta)
        span = self._span[items]
        return np.stack([self.slip[items] + span * falling, self.guess[items] + span * rising], -1)

    def log_probability(self, items: Which, scores: Which, theta: Theta) -> Floats:
        exponent = (2 * scores - 1) * self.discrimination[items] * (self.difficulty[items] - theta)
        curve = self._span[items] / (1 + np.exp(np.minimum(exponent, _LARGEST_LOGIT)))
        logarithm: Floats = np.log(self._floor[scores, items] + curve)
        return logarithm

    def information(self, items: Which, theta: Theta) -> Floats:
        """P'^2 / PQ, written in the odds, which takes the fewest passes over a large bank."""
        odds = self._odds_against(items, theta)
        slope = self._steepness[items] / (1 + odds)
        information: Floats = slope * slope * odds
        if self._has_floors:
            guess, slip = self.guess[items], self.slip[items]
            information *= odds / ((1 - slip + guess * odds) * (slip + (1 - guess) * odds))
        return information

    def warm_term(self, items: Which, theta: Theta) -> Floats:
        rising, falling = self._logistic(items, theta)
        return self.information(items, theta) * self.discrimination[items] * (falling - rising)


class _Polytomous(ItemBank):
    """Items may differ in their number of steps. A step that an item lacks is infinitely hard."""

    def __init__(self, steps: Sequence[Sequence[float]], discrimination: ArrayLike = 1.0) -> None:
        self.top_score = np.array([len(row) for row in steps], dtype=np.intp)
        self.discrimination = _discriminations(discrimination, len(steps))
        _require(self.top_score > 0, "there must be at least one step")
        self._has_step = np.arange(self.top_score.max()) < self.top_score[:, None]
        self.steps = np.full(self._has_step.shape, np.inf)
        self.steps[self._has_step] = [step for row in steps for step in row]
        self.difficulty = self.steps.mean(axis=1, where=self._has_step)
        _require(np.isfinite(self.difficulty), "the steps must be finite numbers")

    @abstractmethod
    def _log_probabilities(self, items: Which, theta: Theta) -> Floats: ...

    @abstractmethod
    def _derivatives(self, items: Which, theta: Theta) -> tuple[Floats, Floats, Floats]:
        """P, (log P)' and (log P)'' of each score."""

    def probabilities(self, items: Which, theta: Theta) -> Floats:
        return np.exp(self._log_probabilities(items, theta))

    def log_probability(self, items: Which, scores: Which, theta: Theta) -> Floats:
        every = self._log_probabilities(items, theta)
        picked = np.broadcast_to(scores, every.shape[:-1])[..., None]
        return np.take_along_axis(every, picked, axis=-1)[..., 0]

    def information(self, items: Which, theta: Theta) -> Floats:
        probability, first, _ = self._derivatives(items, theta)
        information: Floats = (probability * first**2).sum(axis=-1)
        return information

    def warm_term(self, items: Which, theta: Theta) -> Floats:
        probability, first, second = self._derivatives(items, theta)
        term: Floats = (probability * first * (first**2 + second)).sum(axis=-1)
        return term


class Graded(_Polytomous):
    """Samejima's model: P(score >= k) = logistic(discrimination (theta - step k))."""

    def __init__(self, steps: Sequence[Sequence[float]], discrimination: ArrayLike = 1.0) -> None:
        super().__init__(steps, discrimination)
        self._edges = np.pad(self.steps, [(0, 0), (1, 1)], constant_values=(-np.inf, np.inf))
        lower, upper = self._edges[:, :-1], self._edges[:, 1:]
        exists = lower < np.inf
        width = np.subtract(upper, lower, out=np.ones_like(lower), where=exists)
        _require((width > 0).all(axis=1), "the steps must rise")
        # F(x) - F(y) = F(x) F(-y) (1 - exp(y - x)), which loses no digits in the tails.
        gap = np.log(-np.expm1(-self.discrimination[:, None] * width))
        self._log_gap = np.where(exists, gap, -np.inf)

    def _logits(self, items: Which, theta: Theta) -> Floats:
        distance = np.asarray(theta)[..., None] - self._edges[items]
        logits: Floats = self.discrimination[items, None] * distance
        return logits

    def _log_probabilities(self, items: Which, theta: Theta) -> Floats:
        logits = self._logits(items, theta)
        between: Floats = log_expit(logits[..., :-1]) + log_expit(-logits[..., 1:])
        return between + self._log_gap[items]

    def _derivatives(self, items: Which, theta: Theta) -> tuple[Floats, Floats, Floats]:
        logits = self._logits(items, theta)
        at_least, below = expit(logits), expit(-logits)
        slope, density = self.discrimination[items, None], at_least * below
        first = slope * (below[..., :-1] - at_least[..., 1:])
        second = -(slope**2) * (density[..., :-1] + density[..., 1:])
        return self.probabilities(items, theta), first, second


class PartialCredit(_Polytomous):
    """Muraki's model: P(k) is proportional to exp(sum to k of discrimination (theta - step))."""

    def __init__(self, steps: Sequence[Sequence[float]], discrimination: ArrayLike = 1.0) -> None:
        super().__init__(steps, discrimination)
        self._summed_steps = np.pad(self.steps.cumsum(axis=1), [(0, 0), (1, 0)])
        self._scores = np.arange(self._summed_steps.shape[1])

    def _log_probabilities(self, items: Which, theta: Theta) -> Floats:
        distance = np.asarray(theta)[..., None] * self._scores - self._summed_steps[items]
        logarithms: Floats = log_softmax(self.discrimination[items, None] * distance, axis=-1)
        return logarithms

    def _derivatives(self, items: Which, theta: Theta) -> tuple[Floats, Floats, Floats]:
        probability = self.probabilities(items, theta)
        surplus = self._scores - (probability @ self._scores)[..., None]
        first = self.discrimination[items, None] * surplus
        return probability, first, -(probability * first**2).sum(axis=-1, keepdims=True)
