"""The condition model: calibrated means by level, normal person effects and a probit link.

    with a bias curve   P(right) = Phi((d(level) + u) / 2 -/+ (c(level) + u_c)), minus on targets
    without             P(right) = g + (1 - g) Phi(m(level) + u)

A person slope adds u_s times the level's linear contrast to u. The effects are ordered ability (u),
bias (u_c) and slope (u_s), leaving out those that a calibration lacks. The prior on ability
may be a mixture, since those who are tested are often far below the people it was calibrated on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from halfsplit_engine.conditions.curves import Curve, Floats
from halfsplit_engine.numerics import log_ndtr, log_softmax, logsumexp, ndtr

# The grid, in prior standard deviations. A step no wider than 1.5 posterior standard deviations
# leaves an error of about 1e-4. A slope is always measured less well than the other effects.
_REACH = 6.0
_PART_REACH = 4.0  # below each part of the prior, in its own deviations
_STEP = 0.2
_SLOPE_STEP = 0.4
_CACHED_NUMBERS = 500_000

LOW_ABILITY_SHIFT = 1.5


@dataclass(frozen=True)
class PriorPart:
    """People of normally distributed ability, in standard deviations of the calibration."""

    share: float
    mean: float
    sd: float


Prior = tuple[PriorPart, ...]
AS_CALIBRATED: Prior = (PriorPart(1, 0, 1),)
HALF_IMPAIRED: Prior = (PriorPart(0.5, 0, 1), PriorPart(0.5, -LOW_ABILITY_SHIFT, 1))


@dataclass(frozen=True)
class Priors:
    estimate: Prior = AS_CALIBRATED
    # Wider, so that the interval holds at every ability and not only on average. Its mean would be
    # a noisy estimate. None is 1.96 standard errors on each side of the estimate.
    interval: Prior | None = None
    trying: Prior = HALF_IMPAIRED  # those who do the task, whom guessers are told from


NORMAL = Priors()


@dataclass(frozen=True)
class Calibration:
    """Every parameter that a fit may replace."""

    ability: Curve
    ability_sd: float
    bias: Curve | None = None
    bias_sd: float = 0.0
    correlation: float = 0.0  # of ability with bias
    slope_sd: float = 0.0  # 0 leaves the person slope out

    def covariance(self) -> Floats:
        deviations = [self.ability_sd]
        deviations += [self.bias_sd] if self.bias else []
        deviations += [self.slope_sd] if self.slope_sd else []
        correlations = np.eye(len(deviations))
        if self.bias:
            correlations[0, 1] = correlations[1, 0] = self.correlation
        return correlations * np.outer(deviations, deviations)


class Trial(NamedTuple):
    level: float
    target: bool | None = None  # for signal detection only
    guess: float = 0.0


@dataclass(frozen=True)
class Predictor:
    """For each of some trials, P(right) = guess + (1 - guess) Phi(offset + loadings . effects)."""

    offsets: Floats
    loadings: Floats
    guesses: Floats

    def probability(self, effects: Floats) -> Floats:
        known = ndtr(self.offsets + self.loadings @ effects)
        return np.asarray(self.guesses + (1 - self.guesses) * known)

    def information(self, effects: Floats) -> Floats:
        """Fisher information, a matrix for each trial: P'^2 / (P (1 - P)) times loadings^2."""
        z = self.offsets + self.loadings @ effects
        log_ratio = -(z**2) - np.log(2 * np.pi) - log_ndtr(-z)
        weights = (1 - self.guesses) * np.exp(log_ratio) / self.probability(effects)
        return np.asarray(np.einsum("t,ti,tj->tij", weights, self.loadings, self.loadings))


class ConditionModel:
    """A calibration on a fixed grid of person effects, so that scoring draws no random numbers."""

    def __init__(self, calibration: Calibration, priors: Priors = NORMAL) -> None:
        self.calibration = calibration
        self.root = np.linalg.cholesky(calibration.covariance())
        size = len(self.root)
        steps = [_STEP] * (size - 1) + [_SLOPE_STEP if calibration.slope_sd else _STEP]
        parts = priors.estimate + (priors.interval or ())
        standard = _grid(steps, min(part.mean - _PART_REACH * part.sd for part in parts))
        self.nodes: Floats = standard @ self.root.T
        # [effect, 1 and then each effect, node], so that one product gives all moments
        effects = np.ascontiguousarray(self.nodes.T)
        self.node_products = effects[:, None] * np.vstack([np.ones(len(standard)), effects])
        self.abilities, self.ability_of_node = np.unique(self.nodes[:, 0], return_inverse=True)
        self.log_prior = _log_weights(standard, priors.estimate)
        self.log_interval_prior = (
            _log_weights(standard, priors.interval) if priors.interval else None
        )
        self.log_calibration_prior = _log_weights(standard, AS_CALIBRATED)
        self.log_trying_prior = _log_weights(standard, priors.trying)
        self.of_interest = [0, size - 1] if calibration.slope_sd else [0]
        self.log_likelihood = lru_cache(_CACHED_NUMBERS // len(standard))(self._log_likelihood)

    def predictor(self, trials: Sequence[Trial]) -> Predictor:
        offsets, loadings = zip(*map(self._terms, trials), strict=True)
        guesses = [trial.guess for trial in trials]
        return Predictor(np.array(offsets), np.array(loadings), np.array(guesses))

    def _terms(self, trial: Trial) -> tuple[float, list[float]]:
        ability, bias = self.calibration.ability, self.calibration.bias
        if bias is None:
            offset, loadings = ability(trial.level), [1.0]
        else:
            sign = -1.0 if trial.target else 1.0
            offset, loadings = ability(trial.level) / 2 + sign * bias(trial.level), [0.5, sign]
        if self.calibration.slope_sd:
            loadings.append(loadings[0] * ability.linear_contrast(trial.level))
        return offset, loadings

    def _log_likelihood(self, trial: Trial, right: bool) -> Floats:
        """At each node."""
        offset, loadings = self._terms(trial)
        z = offset + self.nodes @ loadings
        if not right:
            return np.asarray(np.log1p(-trial.guess) + log_ndtr(-z))
        if trial.guess == 0:
            return np.asarray(log_ndtr(z))
        return np.asarray(np.log(trial.guess + (1 - trial.guess) * ndtr(z)))

    def draw_effects(self, rng: np.random.Generator, shift: float = 0.0) -> Floats:
        """Someone from a population whose ability lies `shift` standard deviations higher."""
        standard = rng.standard_normal(len(self.root))
        standard[0] += shift
        return np.asarray(self.root @ standard)


def _grid(steps: Sequence[float], lowest: float) -> Floats:
    """A ball, drawn out downwards along the first axis if `lowest` lies beyond it."""
    stretch = max(0, round((-lowest - _REACH) / steps[0])) * steps[0]
    starts = [-_REACH - stretch] + [-_REACH] * (len(steps) - 1)
    axes = [
        np.linspace(start, _REACH, round((_REACH - start) / step) + 1)
        for start, step in zip(starts, steps, strict=True)
    ]
    points = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(steps))
    centres = np.outer(points[:, 0].clip(-stretch, 0), np.eye(len(steps))[0])
    return np.asarray(points[np.linalg.norm(points - centres, axis=1) <= _REACH + 1e-9])


def _log_weights(standard: Floats, prior: Prior) -> Floats:
    others = (standard[:, 1:] ** 2).sum(axis=1)
    parts = [
        np.log(part.share)
        + log_softmax(-(((standard[:, 0] - part.mean) / part.sd) ** 2 + others) / 2)
        for part in prior
    ]
    return np.asarray(logsumexp(parts, axis=0))
