"""Local norms: least squares on age, from each age's count, mean and sum of squares."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import sqrt
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import fdtrc

from halfsplit_engine.comparison.single_case import Prediction
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.norms import (
    FEWEST_PEOPLE,
    AgeGroup,
    Expected,
    FittedSample,
    LocalFit,
    NormMethod,
    Person,
)

_METHODS: tuple[NormMethod, ...] = ("mean", "linear", "quadratic")
_PEOPLE_FOR_A_CURVE = 30
_AGES_FOR_A_CURVE = 4
_NO_SPREAD = 1e-3  # far below any instrument's standard error


def by_age(people: Iterable[Person]) -> list[AgeGroup]:
    values = defaultdict(list)
    for person in people:
        values[person.age].append(person.value)
    return [
        AgeGroup(age=age, n=len(own), mean=fmean(own), sum_of_squares=len(own) * np.var(own))
        for age, own in sorted(values.items())
    ]


def without(groups: Sequence[AgeGroup], person: Person) -> list[AgeGroup]:
    """Welford's update, backwards."""

    def reduced(group: AgeGroup) -> AgeGroup:
        mean = (group.n * group.mean - person.value) / (group.n - 1)
        squares = group.sum_of_squares - (person.value - mean) * (person.value - group.mean)
        return AgeGroup(age=group.age, n=group.n - 1, mean=mean, sum_of_squares=max(squares, 0))

    kept = (group for group in groups if group.age != person.age or group.n > 1)
    return [reduced(group) if group.age == person.age else group for group in kept]


class AgeRegression:
    def __init__(self, groups: Sequence[AgeGroup], degree: int) -> None:
        ages, counts, means = np.array([(each.age, each.n, each.mean) for each in groups]).T
        self.method, self._degree = _METHODS[degree], degree
        self.n, self._centre = int(counts.sum()), float(np.average(ages, weights=counts))
        design = self._powers(ages)
        self._covariance = np.linalg.inv(design.T * counts @ design)
        self._coefficients = self._covariance @ (design.T * counts @ means)
        misfit = counts @ (means - design @ self._coefficients) ** 2
        self.residual = float(misfit) + sum(each.sum_of_squares for each in groups)
        self.degrees_of_freedom = self.n - degree - 1
        self.sd = sqrt(self.residual / self.degrees_of_freedom)

    def _powers(self, ages: ArrayLike) -> NDArray[np.float64]:
        return np.vander(np.subtract(ages, self._centre), self._degree + 1).astype(np.float64)

    def at(self, age: int) -> Prediction:
        [row] = self._powers([age])
        leverage = float(row @ self._covariance @ row)
        return Prediction(
            float(row @ self._coefficients), self.sd, leverage, self.degrees_of_freedom
        )


def regress(groups: Sequence[AgeGroup]) -> AgeRegression:
    """A mean for one age, else a line. It bends only if enough people show that it does."""
    n = sum(group.n for group in groups)
    if n < FEWEST_PEOPLE:
        detail = f"Norms need {FEWEST_PEOPLE} people with a valid first session, and there are {n}."
        raise Refused("too_few_people", detail)
    fit = AgeRegression(groups, min(1, len(groups) - 1))
    if n >= _PEOPLE_FOR_A_CURVE and len(groups) >= _AGES_FOR_A_CURVE:
        curve = AgeRegression(groups, 2)
        ratio = (fit.residual - curve.residual) / max(curve.sd, _NO_SPREAD) ** 2
        if fdtrc(1, curve.degrees_of_freedom, ratio) < 0.05:
            fit = curve
    if fit.sd < _NO_SPREAD:
        raise Refused("no_spread", "These people's scores do not vary, so they give no norms.")
    return fit


def fit_sample(people: Iterable[Person]) -> FittedSample:
    groups = by_age(people)
    fit = regress(groups)
    expected = [
        Expected(
            age=each.age,
            n=each.n,
            observed=each.mean if each.n >= FEWEST_PEOPLE else None,
            fitted=fit.at(each.age).mean,
        )
        for each in groups
    ]
    summary = LocalFit(method=fit.method, sd=fit.sd, expected=expected)
    return FittedSample(fit=summary, groups=groups)
