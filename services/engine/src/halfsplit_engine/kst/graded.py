"""People whose success fades with difficulty, and who have no sharp boundary.

A person has a level t. An item has a difficulty d and, for this person, an unknown extra e that is
normally distributed. With z = t - d - e,

    P(solved) = (1 - lapse) (guess + (1 - guess) logistic(slope z))

and the item counts as mastered when z > 0: when the person would work it out more often than not.
Given t the items are independent, so a grid of levels does the work of a structure.
"""

from dataclasses import dataclass, field
from math import ceil, log

import numpy as np

from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.kst.structure import Floats, State
from halfsplit_engine.kst.trials import Trial, hazard
from halfsplit_engine.numerics import expit, ndtr

_GRID_REACH = 3.5  # standard deviations of t
_GRID_STEP = 0.3  # logits, which is finer than a test of this kind can tell apart
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(32)
_REACH = 6.5  # standard deviations of e


@dataclass(frozen=True, eq=False)
class GradedModel:
    levels: Floats
    weights: Floats  # [level], adding up to 1
    mastery: Floats  # [item, level]
    failure: Floats  # [item, mastered, level]: the chance of not solving it
    first_move_share: float

    @cached_property
    def success(self) -> Floats:
        """[item, level]: the chance of solving it."""
        return 1 - self.mastery * self.failure[:, 1] - (1 - self.mastery) * self.failure[:, 0]


def graded_model(
    difficulty: Floats,
    guess: Floats,
    scatter: Floats,
    mean: float,
    deviation: float,
    slope: float,
    lapse: float,
    first_move_share: float,
) -> GradedModel:
    """`scatter` is each item's standard deviation of e. Levels are N(`mean`, `deviation`)."""
    half = min(max(ceil(_GRID_REACH * deviation * slope / _GRID_STEP), 7), 80)
    scores = np.linspace(-_GRID_REACH, _GRID_REACH, 2 * half + 1)
    levels, weights = mean + deviation * scores, np.exp(-(scores**2) / 2)
    margin, spread = levels - difficulty[:, None], scatter[:, None]
    # logistic(-x) = 1 - logistic(x), so the items that are not mastered mirror those that are.
    works_out = np.stack(
        [1 - _mean_above_zero(-margin, spread, slope), _mean_above_zero(margin, spread, slope)], 1
    )
    lucky = guess[:, None, None]
    failure = 1 - (1 - lapse) * (lucky + (1 - lucky) * works_out)
    mastery = ndtr(margin / spread)
    return GradedModel(levels, weights / weights.sum(), mastery, failure, first_move_share)


def _mean_above_zero(mean: Floats, deviation: Floats, slope: float) -> Floats:
    """E[logistic(slope z) | z > 0] for a normal z, by Gauss-Legendre quadrature."""
    low = np.maximum(mean - _REACH * deviation, 0)
    high = mean + np.hypot(np.minimum(mean, 0), _REACH * deviation)
    z = low[..., None] + (high - low)[..., None] * (_NODES + 1) / 2
    log_density = -(((z - mean[..., None]) / deviation[..., None]) ** 2) / 2
    density = _NODE_WEIGHTS * np.exp(log_density - log_density.max(axis=-1, keepdims=True))
    return np.asarray((density * expit(slope * z)).sum(axis=-1) / density.sum(axis=-1))


@dataclass(frozen=True, eq=False)
class GradedLikelihood:
    """What is believed about a graded person. Any set of items may be the mastered one."""

    model: GradedModel
    weights: Floats  # [level]
    tried: dict[int, Floats] = field(default_factory=dict)  # item: its mastery at each level
    log_evidence: float = 0.0

    @property
    def size_in_bytes(self) -> int:
        return (len(self.tried) + 1) * self.weights.nbytes

    def updated(self, trial: Trial) -> "GradedLikelihood":
        """An item's trials must be those of a single attempt, in order."""
        model, item = self.model, trial.item
        fails = hazard(model.failure[item], trial.made, trial.needed, model.first_move_share)
        if_not, if_mastered = 1 - fails if trial.success else fails
        before = self.tried.get(item, model.mastery[item])
        as_master = before * if_mastered
        by_level = as_master + (1 - before) * if_not
        weights = self.weights * by_level
        chance = weights.sum()
        tried = self.tried | {item: as_master / by_level}
        return GradedLikelihood(model, weights / chance, tried, self.log_evidence + log(chance))

    def by_level(self) -> Floats:
        """[item, level]: the probability of mastery."""
        mastery = self.model.mastery.copy()
        for item, column in self.tried.items():
            mastery[item] = column
        return mastery

    @cached_property
    def mastery(self) -> Floats:
        return self.by_level() @ self.weights

    def success_chances(self) -> Floats:
        """Of solving each item that was not yet tried."""
        return self.model.success @ self.weights

    def probability_of(self, state: State) -> float:
        mastery = self.by_level()
        return float(np.where(state[:, None], mastery, 1 - mastery).prod(axis=0) @ self.weights)

    def size_distribution(self) -> Floats:
        mass = np.zeros((len(self.model.mastery) + 1, len(self.weights)))  # [mastered, level]
        mass[0] = self.weights
        for count, chance in enumerate(self.by_level(), start=1):
            gained = mass[:count] * chance
            mass[:count] -= gained
            mass[1 : count + 1] += gained
        return np.asarray(mass.sum(axis=1))
