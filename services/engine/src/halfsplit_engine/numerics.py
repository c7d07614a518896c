"""Special functions in NumPy alone, since a tablet that gives tests offline has no SciPy.

They have SciPy's names and meanings. Code that only fits or compares uses SciPy's own.
"""

from functools import cache
from math import atan, cos, erfc, lgamma, log, pi, sin, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_LARGEST_EXPONENT = 709.0
_FAR_TAIL = -30.0  # from here down the series is exact, and erfc is about to underflow


def expit(x: ArrayLike) -> Floats:
    result: Floats = 1 / (1 + np.exp(-np.maximum(x, -_LARGEST_EXPONENT)))
    return result


def log_expit(x: ArrayLike) -> Floats:
    result: Floats = np.minimum(x, 0) - np.log1p(np.exp(-np.abs(x)))
    return result


def logsumexp(x: ArrayLike, axis: int | None = None, keepdims: bool = False) -> Floats:
    values = np.asarray(x, np.float64)
    top = values.max(axis, keepdims=True)
    total: Floats = top + np.log(np.exp(values - top).sum(axis, keepdims=True))
    return total if keepdims else total.squeeze(axis)


def log_softmax(x: Floats, axis: int | None = None) -> Floats:
    below_top: Floats = x - x.max(axis, keepdims=True)
    return below_top - logsumexp(below_top, axis, keepdims=True)


def ndtr(x: ArrayLike) -> Floats:
    """The standard normal distribution function."""
    scaled = np.asarray(x, np.float64) * -sqrt(0.5)
    tails = np.fromiter(map(erfc, scaled.ravel().tolist()), np.float64, scaled.size)
    return tails.reshape(scaled.shape) / 2


def log_ndtr(x: Floats) -> Floats:
    """Far down, by the series of Mills's ratio: 1 - 1/x^2 + 3/x^4 - 15/x^6 + ..."""
    tail = ndtr(-np.minimum(np.abs(x), -_FAR_TAIL))
    result = np.where(x > 0, np.log1p(-tail), np.log(tail))
    if (is_far := x < _FAR_TAIL).any():
        far = x[is_far]
        series = np.polyval([-945, 105, -15, 3, -1, 1], 1 / far**2)
        result[is_far] = np.log(series / -far) - (far**2 + log(2 * pi)) / 2
    return result


def ndtri(probability: float) -> float:
    return NormalDist().inv_cdf(probability)


def _within(freedom: int, t: float) -> float:
    """P(|T| < t), by the finite series of Abramowitz and Stegun, 26.7.3 and 26.7.4."""
    angle, is_odd = atan(t / sqrt(freedom)), freedom % 2
    term, total = cos(angle) if is_odd else 1.0, 0.0
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + sin(angle) * total) * 2 / pi if is_odd else sin(angle) * total


@cache
def stdtrit(freedom: int, probability: float) -> float:
    """A quantile of Student's t above the median. Newton's steps rise to it from the normal's."""
    log_peak = lgamma((freedom + 1) / 2) - lgamma(freedom / 2) - log(freedom * pi) / 2
    t, step = ndtri(probability), 1.0
    while step > 1e-11 * t:
        density = float(np.exp(log_peak - (freedom + 1) / 2 * log(1 + t * t / freedom)))
        step = (probability - (1 + _within(freedom, t)) / 2) / density
        t += step
    return t


def cubic_spline(values: Floats, places: Floats) -> Floats:
    """Through `values` at 0, 1, 2, ..., with no knot at the second and the last but one."""
    size = len(values)
    system = 4 * np.eye(size) + np.eye(size, k=1) + np.eye(size, k=-1)
    system[0, :3] = system[-1, -3:] = 1, -2, 1
    bends = np.linalg.solve(system, np.pad(np.diff(values, 2), 1))
    left = np.minimum(places.astype(np.intp), size - 2)
    after = places - left
    before = 1 - after
    line = before * values[left] + after * values[left + 1]
    return np.asarray(
        line + (before**3 - before) * bends[left] + (after**3 - after) * bends[left + 1]
    )


def gaussian_blur(values: Floats, deviation: float, reach: float = 6) -> Floats:
    """`deviation` is in steps, and the ends are continued level."""
    radius = int(reach * deviation + 0.5)
    kernel = np.exp(-((np.arange(-radius, radius + 1) / deviation) ** 2) / 2)
    return np.asarray(np.convolve(np.pad(values, radius, "edge"), kernel / kernel.sum(), "valid"))
