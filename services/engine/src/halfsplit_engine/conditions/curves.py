"""A mean as a function of the condition's level, by polynomial contrasts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray

from halfsplit_engine.contract.caching import cached_property

Floats = NDArray[np.float64]
Trend = Literal["rising", "falling"]

_POINTS = 601


def contrasts(levels: Sequence[float], degree: int) -> list[Polynomial]:
    """1, then the linear, quadratic, ... contrasts: orthogonal over `levels`, of mean square 1.

    These are R's `contr.poly(scores = levels)` times the square root of the number of levels.
    """
    values = np.array(levels, dtype=float)
    standardised = Polynomial([-values.mean(), 1]) / values.std()
    powers = np.vander(standardised(values), degree + 1, increasing=True)
    triangle = np.linalg.qr(powers, mode="r")
    weights = np.linalg.inv(triangle) * np.sign(np.diag(triangle)) * np.sqrt(len(values))
    return [Polynomial(column)(standardised) for column in weights.T]


@dataclass(frozen=True)
class Curve:
    """With a `trend`, it never turns back, and goes on along its tangent beyond `levels`.

    Without one it is flat beyond them. The first coefficient is the mean over `levels`.
    """

    levels: tuple[float, ...]
    coefficients: tuple[float, ...]
    trend: Trend | None = None

    @classmethod
    def through(
        cls,
        levels: Sequence[float],
        means: Sequence[float],
        trend: Trend | None = None,
        degree: int = 2,
    ) -> Self:
        """Least squares. Rounded, so that a definition has one hash on every processor."""
        columns = [contrast(np.array(levels)) for contrast in contrasts(levels, degree)]
        coefficients = (round(float(np.mean(column * means)), 6) + 0.0 for column in columns)
        return cls(tuple(map(float, levels)), tuple(coefficients), trend)

    @cached_property
    def _table(self) -> tuple[Floats, Floats]:
        points = np.linspace(min(self.levels), max(self.levels), _POINTS)
        terms = contrasts(self.levels, len(self.coefficients) - 1)
        values = np.array(self.coefficients) @ np.array([term(points) for term in terms])
        if self.trend is not None:
            values = (np.maximum if self.trend == "rising" else np.minimum).accumulate(values)
        return points, values

    def __call__(self, level: float) -> float:
        points, values = self._table
        if self.trend is None or points[0] <= level <= points[-1]:
            return float(np.interp(level, points, values))
        edge, inner = (0, 1) if level < points[0] else (-1, -2)
        slope = (values[edge] - values[inner]) / (points[edge] - points[inner])
        return float(values[edge] + slope * (level - points[edge]))

    def covers(self, level: float) -> bool:
        return min(self.levels) <= level <= max(self.levels)

    def linear_contrast(self, level: float) -> float:
        return float((level - np.mean(self.levels)) / np.std(self.levels))
