"""The condition model by marginal maximum likelihood, on a grid of person effects.

The parameters are the ability's means or contrasts, then the bias's, then the logarithms of the
standard deviations and the inverse hyperbolic tangent of their correlation.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array
from scipy.special import log_ndtr, log_softmax, ndtr

from halfsplit_engine.conditions.curves import Curve, Floats
from halfsplit_engine.conditions.model import Calibration
from halfsplit_engine.conditions.trials import Trials
from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.marginal import (
    Marginal,
    OnShare,
    derivatives,
    invert_information,
    minimise,
    unwatched,
)

_REACH, _STEPS = 5.5, {1: 0.1, 2: 0.25}  # of the grid, by the number of effects
_LARGEST_MEAN = 10.0
_SD_RANGE = (0.02, 5.0)
_LARGEST_CORRELATION = 0.98
# Priors around the current values. That on a mean weighs about as much as ten people.
_MEAN_DOUBT, _LEAST_MEAN_DOUBT, _SPREAD_DOUBT = 0.3, 0.1, 0.25
_WEAK_SD = 4.0


@lru_cache(64)
def _curve(like: Curve, coefficients: tuple[float, ...]) -> Curve:
    return replace(like, coefficients=coefficients)


class ConditionFit:
    """Without `current`: plain maximum likelihood, with one mean for each level.

    With it: the coefficients of its curves, shrunk toward it. The curves keep their levels, so an
    estimate is still the ability averaged over the same conditions.
    """

    def __init__(
        self, trials: Trials, current: Calibration | None = None, on_share: OnShare = unwatched
    ) -> None:
        self.trials, self._current = trials, current
        self._effects = effects = 2 if trials.has_targets else 1
        axis = np.arange(-_REACH, _REACH + 1e-9, _STEPS[effects])
        nodes = np.stack(np.meshgrid(*[axis] * effects), axis=-1).reshape(-1, effects)
        nodes = nodes[np.linalg.norm(nodes, axis=1) <= _REACH]
        self.nodes = np.column_stack([np.ones(len(nodes)), nodes])  # after a column of ones
        self.log_weights: Floats = log_softmax(-(nodes**2).sum(axis=1) / 2)
        self._marginal = Marginal(trials.counts(), self.log_weights)

        self._curves = [] if current is None else [c for c in (current.ability, current.bias) if c]
        sizes = [len(c.coefficients) for c in self._curves] or [len(trials.levels)] * effects
        self._ends = np.cumsum(sizes)
        # Levels where all trials, or all targets or all others, had one outcome.
        outcomes = np.zeros((len(trials.levels), effects, 2), bool)
        is_target = np.array([bool(kind.target) for kind in trials.kinds], np.intp)
        places = trials.level_of_kind[trials.kind], is_target[trials.kind], trials.right * 1
        outcomes[places] = True
        self.lacks_an_outcome = np.asarray(~outcomes.all(axis=(1, 2)))
        self.start, self._precision = self._prior() if current else self._neutral()

        self._unit = self._rough_errors()
        frame = csr_array(np.diag(self._unit))
        found = minimise(self._loss, self.start, lambda _: frame, self._bounds(), on_share)
        self.values, self.converged, self._at_bound = found
        self.log_likelihood = self.log_likelihood_at(self.values)

    def _neutral(self) -> tuple[Floats, Floats]:
        """A weak prior keeps finite a mean that would have no maximum."""
        means = np.repeat([1.0, 0.0][: self._effects], len(self.trials.levels))
        weak = np.tile(self.lacks_an_outcome, self._effects) / _WEAK_SD**2
        spread = [np.log(0.7), np.log(0.3), 0][: 2 * self._effects - 1]
        return np.concatenate([means, spread]), np.concatenate([weak, np.zeros(len(spread))])

    def _prior(self) -> tuple[Floats, Floats]:
        assert self._current is not None
        deviations = np.sqrt(np.diag(self._current.covariance()))[: self._effects]
        spread = [*np.log(deviations), np.arctanh(self._current.correlation)]
        spread = spread[: 2 * self._effects - 1]
        doubts = np.maximum(_MEAN_DOUBT * deviations, _LEAST_MEAN_DOUBT)
        sd = [*np.repeat(doubts, np.diff([0, *self._ends])), *[_SPREAD_DOUBT] * len(spread)]
        start = np.concatenate([*(curve.coefficients for curve in self._curves), spread])
        return start, np.array(sd) ** -2.0

    def _bounds(self) -> tuple[Floats, Floats]:
        lowest, highest = np.outer([-1, 1], np.full(len(self.start), _LARGEST_MEAN))
        deviations = slice(self._ends[-1], self._ends[-1] + self._effects)
        lowest[deviations], highest[deviations] = np.log(_SD_RANGE)
        if self._effects == 2:
            lowest[-1], highest[-1] = np.arctanh([-_LARGEST_CORRELATION, _LARGEST_CORRELATION])
        return lowest, highest

    def means(self, values: Floats, levels: list[float] | None = None) -> Floats:
        """Effects by levels, which are the trials' own unless the fit is of curves."""
        parts = np.split(values, self._ends)[:-1]
        if not self._curves:
            return np.array(parts)
        curves = [_curve(c, tuple(part)) for c, part in zip(self._curves, parts, strict=True)]
        return np.array([[curve(at) for at in levels or self.trials.levels] for curve in curves])

    def spread(self, values: Floats) -> Floats:
        """The ability's SD, and with a bias also its SD and their correlation."""
        tail = values[self._ends[-1] :]
        return np.concatenate([np.exp(tail[:2]), np.tanh(tail[2:])])

    def terms(self, values: Floats) -> Floats:
        """For each kind of trial, what multiplies a row of `nodes` to give its probit."""
        means, (sd, *bias) = self.means(values)[:, self.trials.level_of_kind], self.spread(values)
        if not bias:
            return np.column_stack([means[0], np.full(means.shape[1], sd)])
        bias_sd, r = bias
        sign = np.array([-1.0 if kind.target else 1.0 for kind in self.trials.kinds])
        loadings = sd / 2 + sign * bias_sd * r, sign * bias_sd * np.sqrt(1 - r * r)
        return np.column_stack([means[0] / 2 + sign * means[1], *loadings])

    def _tables(self, values: Floats) -> tuple[Floats, Floats]:
        """Kinds by outcomes by nodes: log-probabilities, and their slopes in the probit."""
        z, guess = self.terms(values) @ self.nodes.T, self.trials.guesses[:, None]
        right = np.log(guess + (1 - guess) * ndtr(z) + 1e-300)
        logarithms = np.stack([np.log1p(-guess) + log_ndtr(-z), right], axis=1)
        log_density = np.log1p(-guess) - (z * z + np.log(2 * np.pi)) / 2
        return logarithms, np.exp(log_density[:, None] - logarithms) * [[-1], [1]]

    def table(self, values: Floats) -> Floats:
        """Cells by nodes."""
        return self._tables(values)[0].reshape(-1, len(self.nodes))

    def log_likelihood_at(self, values: Floats) -> float:
        return self._marginal.expected_counts(self.table(values))[0]

    def _expected(self, values: Floats) -> tuple[float, Floats, Floats]:
        logarithms, slopes = self._tables(values)
        value, expected = self._marginal.expected_counts(logarithms.reshape(-1, len(self.nodes)))
        return value, expected.reshape(slopes.shape), slopes

    def _loss(self, values: Floats) -> tuple[float, Floats]:
        log_likelihood, expected, slopes = self._expected(values)
        by_term = (expected * slopes).sum(axis=1) @ self.nodes
        gradient = np.tensordot(derivatives(self.terms, values), by_term)
        pull = self._precision * (values - self.start)
        return float(pull @ (values - self.start)) / 2 - log_likelihood, pull - gradient

    def _rough_errors(self) -> Floats:
        _, expected, slopes = self._expected(self.start)
        by_term = (expected * slopes**2).sum(axis=1) @ self.nodes**2
        complete = np.tensordot(derivatives(self.terms, self.start) ** 2, by_term)
        return np.asarray((complete + self._precision + 1) ** -0.5)

    @cached_property
    def _covariance(self) -> tuple[Floats, Floats]:
        hessian = derivatives(lambda values: self._loss(values)[1], self.values, 1e-3)
        covariance, loose = invert_information(hessian, self._unit)
        return covariance, (loose | self._at_bound).astype(np.float64)

    def errors(self, of: Callable[[Floats], Floats]) -> Floats:
        """Standard errors of `means` or `spread`. NaN where the trials do not determine one."""
        (covariance, loose), jacobian = self._covariance, derivatives(of, self.values)
        variances = np.einsum("p...,pq,q...->...", jacobian, covariance, jacobian)
        return np.where(np.tensordot(loose, jacobian != 0, 1), np.nan, np.sqrt(variances.clip(0)))

    def calibration(self) -> Calibration:
        """Of a fit with `current`. Rounded, so that a definition has one hash everywhere."""
        parts = np.split(self.values.round(6), self._ends)[:-1]
        curves = [_curve(c, tuple(p.tolist())) for c, p in zip(self._curves, parts, strict=True)]
        sd, *bias_spread = self.spread(self.values).round(6).tolist()
        if self._effects == 1:
            return Calibration(curves[0], sd)
        return Calibration(curves[0], sd, curves[1], *bias_spread)
