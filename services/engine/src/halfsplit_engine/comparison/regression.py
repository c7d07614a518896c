"""Local and pooled norms: least squares on age and schooling, from a group's sums."""

from collections import defaultdict
from dataclasses import replace
from math import exp, sqrt
from statistics import fmean

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtrc, fdtrc, softmax

from halfsplit_engine.comparison import sums as adding
from halfsplit_engine.comparison.single_case import Prediction
from halfsplit_engine.comparison.sums import Model
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.norms import (
    FEWEST_PEOPLE,
    NO_AGE,
    Allowance,
    Expected,
    FittedSample,
    LocalFit,
    LocalSample,
    NormMethod,
    Sums,
)

_METHODS: tuple[NormMethod, ...] = ("mean", "linear", "quadratic")
_PEOPLE_FOR_A_TERM, _PEOPLE_FOR_A_SPREAD = 30, 80
_AGES_FOR_A_CURVE = 4
_SIGNIFICANT = 0.05
_NO_SPREAD = 1e-3  # far below any instrument's standard error
_LEAST_OWN_SCHOOLING = 0.25  # years², beyond what age explains. Children of one age have less.
_MOST_LOG_VARIANCE_RATIO = 4  # between the youngest and the oldest


class Regression:
    def __init__(self, sums: Sums, model: Model) -> None:
        self.sums, self.model, self.n = sums, model, sums.n
        self.method, self._centre = _METHODS[model.degree], sums.powers["100"] / sums.n
        matrix = adding.products(sums, replace(model, spread=False))
        self._covariance = np.linalg.inv(matrix[:-1, :-1])
        self._coefficients = self._covariance @ matrix[:-1, -1]
        self.residual = max(float(matrix[-1, -1] - self._coefficients @ matrix[:-1, -1]), 0)
        self.degrees_of_freedom = self.n - len(self._coefficients)
        self.sd = sqrt(self.residual / self.degrees_of_freedom)
        ages, self._counts = np.array(list(sums.ages.items()), dtype=np.float64).T
        self._mean_year = float(np.average(ages, weights=self._counts))
        self._years = ages - self._mean_year
        self._growth = self._growth_of_variance() if model.spread else 0.0

    @property
    def allows_for(self) -> list[Allowance]:
        used: dict[Allowance, bool] = {
            "schooling": self.model.schooling,
            "spread": self.model.spread,
        }
        return [name for name in used if used[name]]

    def _residuals_by_age(self) -> float:
        """The sum of squared residuals, each times its person's age from the mean."""
        weights = np.append(-self._coefficients, 1)
        return float(weights @ adding.products(self.sums, self.model, times_age=True) @ weights)

    def spread_changes(self) -> bool:
        """Breusch and Pagan's test."""
        of_ages = adding.products(self.sums, Model(1))[1, 1]
        statistic = (self._residuals_by_age() * self.n / self.residual) ** 2 / (2 * of_ages)
        return bool(chdtrc(1, statistic) < _SIGNIFICANT)

    def _growth_of_variance(self) -> float:
        """The slope of its logarithm, which puts the squared residuals' mean age where it is."""
        observed, most = self._residuals_by_age() / self.residual, _MOST_LOG_VARIANCE_RATIO

        def excess(growth: float) -> float:
            shares = softmax(np.log(self._counts) + growth * self._years)
            return float(shares @ self._years) - observed

        low, high = -most / np.ptp(self._years), most / np.ptp(self._years)
        if excess(low) * excess(high) > 0:
            return float(low if excess(low) > 0 else high)
        return float(brentq(excess, low, high))

    def _spread_at(self, age: float) -> tuple[float, int]:
        """The variance there over the mean one, and its degrees of freedom by Satterthwaite."""
        if not self.model.spread:
            return 1, self.degrees_of_freedom
        variances = np.exp(self._growth * self._years)
        design = np.vander(self._years, 2).astype(np.float64)
        own = np.array([age - self._centre, 1])
        weights = design @ np.linalg.solve(design.T * (self._counts * variances) @ design, own)
        freedom = 1 / float(self._counts @ (weights * variances) ** 2)
        ratio = exp(self._growth * own[0]) / float(np.average(variances, weights=self._counts))
        return ratio, int(np.clip(freedom, FEWEST_PEOPLE - 1, self.degrees_of_freedom))

    def at(self, age: float, schooling: float | None = None) -> Prediction:
        """At the group's mean schooling, unless another is given."""
        row = [(age - self._centre) ** power for power in range(self.model.degree + 1)]
        if self.model.schooling:
            row.append(self.sums.powers["010"] / self.n if schooling is None else schooling)
        ratio, freedom = self._spread_at(age)
        # The line is as uncertain as the whole group makes it, even where people vary little.
        leverage = float(row @ self._covariance @ row) / min(ratio, 1)
        return Prediction(float(row @ self._coefficients), self.sd * sqrt(ratio), leverage, freedom)


def _or_with(fit: Regression, model: Model) -> Regression:
    """The fit with one more term, if an F test prefers it."""
    if fit.n < _PEOPLE_FOR_A_TERM or not model.is_possible_with(fit.sums):
        return fit
    richer = Regression(fit.sums, model)
    ratio = max(fit.residual - richer.residual, 0) / max(richer.sd, _NO_SPREAD) ** 2
    return richer if fdtrc(1, richer.degrees_of_freedom, ratio) < _SIGNIFICANT else fit


def _schooling_varies(sums: Sums, model: Model) -> bool:
    if not model.is_possible_with(sums):
        return False
    matrix = adding.products(sums, model)[:-1, :-1]
    explained = matrix[-1, :-1] @ np.linalg.solve(matrix[:-1, :-1], matrix[:-1, -1])
    return bool((matrix[-1, -1] - explained) / sums.n >= _LEAST_OWN_SCHOOLING)


def regress(sums: Sums, with_schooling: bool = True) -> Regression:
    """A mean for one age, else a line. Anything more needs enough people who show it."""
    if sums.n < FEWEST_PEOPLE:
        raise _too_few(sums.n)
    fit = Regression(sums, Model(min(1, len(sums.ages) - 1)))
    if len(sums.ages) >= _AGES_FOR_A_CURVE:
        fit = _or_with(fit, Model(2))
    if with_schooling and _schooling_varies(sums, schooled := replace(fit.model, schooling=True)):
        fit = _or_with(fit, schooled)
    if fit.sd < _NO_SPREAD:
        raise Refused("no_spread", "These people's scores do not vary, so they give no norms.")
    spreading = replace(fit.model, spread=True)
    has_enough = sums.n >= _PEOPLE_FOR_A_SPREAD and len(sums.ages) >= _AGES_FOR_A_CURVE
    if has_enough and spreading.is_possible_with(sums) and fit.spread_changes():
        return Regression(sums, spreading)
    return fit


def _too_few(n: int) -> Refused:
    detail = f"Norms need {FEWEST_PEOPLE} people with a valid first session, and there are {n}."
    return Refused("too_few_people", detail)


def fit_sample(sample: LocalSample) -> FittedSample:
    for place, sums in enumerate(sample.pooled, 1):
        adding.check(sums, f"sample {place}")
    if not (
        groups := [*sample.pooled, *([adding.sums_of(sample.people)] if sample.people else [])]
    ):
        raise _too_few(0)
    fit, values = regress(sums := adding.pooled(groups)), defaultdict(list)
    if NO_AGE in sums.ages and len(sums.ages) > 1:
        raise Refused("ages_mixed", "People with no recorded age cannot be pooled with others.")
    for person in sample.people:
        values[person.age].append(person.value)
    expected = [
        Expected(
            age=age,
            n=n,
            observed=fmean(values[age]) if len(values[age]) == n >= FEWEST_PEOPLE else None,
            fitted=fit.at(age).mean,
            sd=fit.at(age).sd if fit.model.spread else None,
        )
        for age, n in sums.ages.items()
    ]
    return FittedSample(
        fit=LocalFit(method=fit.method, allows_for=fit.allows_for, sd=fit.sd, expected=expected),
        sums=sums,
        shareable=None if sample.pooled else adding.shareable(sample.people),
    )
