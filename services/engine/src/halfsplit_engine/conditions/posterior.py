"""What the answers so far say about a person's effects, and whether they are only guesses."""

from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from typing import NamedTuple, Self

import numpy as np

from halfsplit_engine.conditions.curves import Floats
from halfsplit_engine.conditions.model import ConditionModel, Trial
from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.numerics import cubic_spline, logsumexp, ndtri

# How often a guesser says "target" is unknown, so it is integrated out.
_YES_RATES = (np.arange(25) + 0.5) / 25
_TAIL = 0.025
_FINER = 20  # than the grid, whose step can be as wide as a standard error


class Observation(NamedTuple):
    """`chance` is the probability that a blind response is right.

    On a target it is that probability given that the guesser says "target" at all.
    """

    trial: Trial
    right: bool
    chance: float = 1.0


@lru_cache(256)
def _as_guessed(target: bool | None, right: bool, chance: float) -> Floats | float:
    """The log-probability of a blind response, at each rate of saying "target"."""
    # Where nobody can be wrong, such as on a first pick, an omission is no sign of guessing.
    if target is None and chance == 1:
        return 0.0
    by_luck: Floats | float = chance
    if target is not None:
        by_luck = chance * _YES_RATES if target else 1 - _YES_RATES
    return np.asarray(np.log(by_luck if right else 1 - by_luck))


@dataclass(frozen=True, eq=False)
class Posterior:
    model: ConditionModel
    log_likelihood: Floats
    guessing_log_likelihood: Floats
    count: int = 0

    @classmethod
    def prior(cls, model: ConditionModel) -> Self:
        return cls(model, np.zeros(len(model.nodes)), np.zeros(len(_YES_RATES)))

    def updated(self, observation: Observation) -> Self:
        trial, right, chance = observation
        return type(self)(
            self.model,
            self.log_likelihood + self.model.log_likelihood(trial, right),
            self.guessing_log_likelihood + _as_guessed(trial.target, right, chance),
            self.count + 1,
        )

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        log_weights = self.model.log_prior + self.log_likelihood
        weights = np.exp(log_weights - log_weights.max())
        weights /= weights.sum()
        raw = self.model.node_products @ weights
        mean = raw[:, 0]
        return mean, raw[:, 1:] - mean[:, None] * mean

    @property
    def effects(self) -> Floats:
        """The posterior mean of each person effect."""
        return self._moments[0]

    @property
    def covariance(self) -> Floats:
        return self._moments[1]

    @property
    def deviations(self) -> Floats:
        return np.sqrt(np.diag(self.covariance))

    @property
    def estimate(self) -> float:
        """Ability averaged over the calibrated levels: d' if there is a bias, else a probit."""
        return self.model.calibration.ability.coefficients[0] + float(self.effects[0])

    @property
    def standard_error(self) -> float:
        return sqrt(self.covariance[0, 0])

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The central 95% of ability. It is lopsided where a low score fits any lower ability."""
        if (log_prior := self.model.log_interval_prior) is None:
            margin = ndtri(1 - _TAIL) * self.standard_error
            return self.estimate - margin, self.estimate + margin
        low, high = self._quantiles(log_prior, [_TAIL, 1 - _TAIL])
        return min(low, self.estimate), max(high, self.estimate)

    @property
    def upper_bound(self) -> float:
        """Without the prior's low tail, so that it holds for the unlucky among typical people."""
        return self._quantiles(self.model.log_calibration_prior, [1 - _TAIL])[0]

    def _quantiles(self, log_prior: Floats, shares: list[float]) -> list[float]:
        model, log_weights = self.model, log_prior + self.log_likelihood
        marginal = np.bincount(model.ability_of_node, np.exp(log_weights - log_weights.max()))
        fine = np.linspace(model.abilities[0], model.abilities[-1], _FINER * len(marginal))
        places = np.linspace(0, len(marginal) - 1, len(fine))
        density = np.exp(cubic_spline(np.log(marginal + 1e-30), places))
        below = (density.cumsum() - density / 2) / density.sum()
        mean = model.calibration.ability.coefficients[0]
        return [mean + float(each) for each in np.interp(shares, below, fine)]

    @cached_property
    def log_odds_against_guessing(self) -> float:
        """The log Bayes factor of doing the task, perhaps poorly, against responding blindly."""
        doing = logsumexp(self.model.log_trying_prior + self.log_likelihood)
        return float(doing - logsumexp(self.guessing_log_likelihood - np.log(len(_YES_RATES))))
