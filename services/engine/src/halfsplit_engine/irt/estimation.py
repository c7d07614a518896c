"""Ability from answers: the start and score agents.

Each answer adds its log-likelihood to a curve on a fine grid, so nothing underflows and a step
costs the same however large the bank. The mode estimators take the curve's highest peak, which a
local search can miss under the 3PL and 4PL.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

import numpy as np

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.irt.items import Floats, ItemBank, Which

Method = Literal["eap", "map", "ml", "wle"]

GRID_STEP = 0.025
Z_95 = 1.959964
_LEAST_INFORMATION = 1e-12  # keeps the standard error finite


class Answer(NamedTuple):
    item: int
    score: int
    part: float = 0  # of the way to the next score


class Prior:
    """A normal distribution of ability, and a grid that covers it."""

    def __init__(self, mean: float = 0.0, sd: float = 1.0, step: float = GRID_STEP) -> None:
        if not sd > 0:
            raise ValueError(f"The prior's standard deviation must be above 0, not {sd}.")
        self.mean, self.sd, self.step = mean, sd, step
        reach = round((abs(mean) + max(8, 6 * sd)) / step)
        self.grid: Floats = np.arange(-reach, reach + 1, dtype=np.float64) * step
        self.log_density: Floats = -0.5 * ((self.grid - mean) / sd) ** 2
        self._powers = self.grid ** np.arange(3)[:, None]

    def _weights(self, log_likelihood: Floats) -> Floats:
        weights: Floats = log_likelihood + self.log_density
        weights -= weights.max(axis=-1, keepdims=True)
        return np.exp(weights, out=weights)

    def posterior(self, log_likelihood: Floats) -> Floats:
        """Weights on the grid that add up to 1, along the last axis."""
        weights = self._weights(log_likelihood)
        weights /= weights.sum(axis=-1, keepdims=True)
        return weights

    def mean_and_sd(self, log_likelihood: Floats) -> tuple[Floats, Floats]:
        """Of a posterior, or of each row's. None is taken to be narrower than a grid's cell."""
        sums = self._powers @ self._weights(log_likelihood).T
        mean = sums[1] / sums[0]
        return mean, np.maximum(sums[2] / sums[0] - mean * mean, self.step**2 / 12) ** 0.5


@dataclass(frozen=True, eq=False)
class Ability:
    """What is believed about one person."""

    estimate: float
    standard_error: float
    items: tuple[int, ...]
    scores: tuple[int, ...]
    prior: Prior = field(repr=False)
    curves: Floats = field(repr=False)  # summed `Scoring.curves`
    partial: tuple[Answer, ...] = field(default=(), kw_only=True)  # the answers with a `part`

    def posterior(self) -> Floats:
        return self.prior.posterior(self.curves[0])

    def interval(self) -> tuple[float, float]:
        """95%, within the grid: the standard error of an ML estimate at its bound can be vast."""
        margin, reach = Z_95 * self.standard_error, float(self.prior.grid[-1])
        return max(self.estimate - margin, -reach), min(self.estimate + margin, reach)


class Scoring:
    """EAP is the posterior's mean and SD. The others maximise within `bounds`:

    ML   log L                    SE = 1 / sqrt(I)
    MAP  log L + log prior        SE = 1 / sqrt(I + 1 / prior variance)
    WLE  log L + integral J / 2I  SE = 1 / sqrt(I)   (Warm, 1989)

    Before any answer, every method gives the prior's mean and SD.
    """

    def __init__(
        self,
        bank: ItemBank,
        method: Method = "eap",
        prior: Prior | None = None,
        bounds: tuple[float, float] = (-4.0, 4.0),
    ) -> None:
        if method not in get_args(Method):
            raise ValueError(f"The method is one of {', '.join(get_args(Method))}, not {method!r}.")
        self.bank, self.method, self.prior, self.bounds = bank, method, prior or Prior(), bounds
        grid = self.prior.grid
        if not grid[1] < bounds[0] < bounds[1] < grid[-2]:
            raise ValueError(f"The bounds must rise, and lie between {grid[1]:g} and {grid[-2]:g}.")
        low, high = np.searchsorted(grid, np.subtract(bounds, self.prior.step / 2))
        self._searched = slice(int(low), int(high) + 1)

    def start(self) -> Ability:
        curves = np.zeros((3 if self.method == "wle" else 1, len(self.prior.grid)))
        return Ability(self.prior.mean, self.prior.sd, (), (), self.prior, curves)

    def __call__(self, ability: Ability, answer: Answer, /) -> Ability:
        self._check(answer.item, answer.score)
        items, scores = (*ability.items, answer.item), (*ability.scores, answer.score)
        curves = ability.curves + self._added(ability, answer)
        if self.method == "eap":  # as scalars, which are quicker than arrays of one
            theta, error = self.prior.mean_and_sd(curves[0])
        else:
            theta, error = self.estimates(curves[:, None], np.array([items]))
        partial = (*ability.partial, answer) if answer.part else ability.partial
        return Ability(
            theta.item(), error.item(), items, scores, self.prior, curves, partial=partial
        )

    def _added(self, ability: Ability, answer: Answer) -> Floats:
        """Partial credit is a fractional response, which varies less than a right or wrong one."""
        item, score, part = answer
        curves = self.curves(item, score)
        return curves + part * (self.curves(item, score + 1) - curves) if part else curves

    def of(self, items: Sequence[int], scores: Sequence[int]) -> Ability:
        """The ability that a whole set of answers shows."""
        ability = self.start()
        for item, score in zip(items, scores, strict=True):
            ability = self(ability, Answer(item, score))
        return ability

    def curves(self, items: Which, scores: Which) -> Floats:
        """What answers add on the grid: log-likelihood, and for WLE also I and J."""
        grid = self.prior.grid
        log_likelihood = self.bank.log_probability(items, scores, grid)
        if self.method != "wle":
            return log_likelihood[None]
        weight = self.bank.information(items, grid), self.bank.warm_term(items, grid)
        return np.stack([log_likelihood, *weight])

    def estimates(self, curves: Floats, items: Indices) -> tuple[Floats, Floats]:
        """Estimates and standard errors, from curves[:, person, grid] and items[person, :]."""
        if self.method == "eap":
            return self.prior.mean_and_sd(curves[0])
        theta = self._peak(self._objective(curves))
        information = self._information(items, theta)
        if self.method == "map":
            information += self.prior.sd**-2
        return theta, np.maximum(information, _LEAST_INFORMATION) ** -0.5

    def _check(self, item: int, score: int) -> None:
        if not 0 <= item < len(self.bank):
            raise ValueError(f"Items run from 0 to {len(self.bank) - 1}; there is no item {item}.")
        if not 0 <= score <= (top := self.bank.top_score[item]):
            raise ValueError(f"Item {item} is scored from 0 to {top}, not {score}.")

    def _information(self, items: Indices, theta: Floats) -> Floats:
        information: Floats = self.bank.information(items, theta[:, None]).sum(axis=1)
        return information

    def _objective(self, curves: Floats) -> Floats:
        objective: Floats = curves[0]
        if self.method == "map":
            return objective + self.prior.log_density
        if self.method == "wle":
            slope = curves[2] / (2 * np.maximum(curves[1], np.finfo(float).tiny))
            trapezoids = slope.cumsum(axis=-1) - (slope + slope[..., :1]) / 2
            return np.asarray(objective + self.prior.step * trapezoids)
        return objective

    def _peak(self, objective: Floats) -> Floats:
        """Each row's highest point, refined by the parabola through it and its neighbours."""
        searched = objective[:, self._searched]
        people = np.arange(len(objective))
        best = searched.argmax(axis=1)
        # A run of right answers levels off at its top, where argmax would stop short of the bound.
        best[searched[:, -1] >= searched[people, best]] = searched.shape[1] - 1
        best += self._searched.start
        centre = objective[people, best]
        rise, fall = centre - objective[people, best - 1], centre - objective[people, best + 1]
        # At a bound the curve may still be climbing; the shift then points past it.
        shift = (rise - fall) / np.maximum(np.abs(rise) + np.abs(fall), 1e-300)
        theta: Floats = self.prior.grid[best] + self.prior.step / 2 * shift
        return np.minimum(np.maximum(theta, self.bounds[0]), self.bounds[1])
