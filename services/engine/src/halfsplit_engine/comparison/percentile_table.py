"""One score against a table of percentiles, which assumes no shape and is never extrapolated."""

from collections import defaultdict
from math import exp, hypot, pi, sqrt
from statistics import fmean
from typing import Literal

import numpy as np
from scipy.special import ndtr, ndtri

from halfsplit_engine.contract.norms import PercentileBand, Ranged

_FAR = 4.0  # the z that stands for anywhere beyond the table
_Z_95 = 1.959964


class PercentileTable:
    """Between two of its scores, the percentile's normal deviate is taken to run straight."""

    def __init__(self, band: PercentileBand) -> None:
        at_score = defaultdict(list)
        for point in band.points:
            at_score[point.score].append(point.percentile)
        # A score that spans several percentiles, as at a ceiling, takes their middle.
        middles = {score: fmean([min(own), max(own)]) for score, own in sorted(at_score.items())}
        self._scores, self._n = np.array(list(middles)), band.n
        self._deviates = ndtri(np.array(list(middles.values())) / 100)
        self.mean = float(np.interp(0, self._deviates, self._scores))
        self.sd = float(np.ptp(self._scores) / np.ptp(self._deviates))

    def beyond(self, value: float) -> Literal["below", "above"] | None:
        return "below" if value < self._scores[0] else "above" if value > self._scores[-1] else None

    def z(self, value: float, interval: tuple[float, float]) -> Ranged:
        """The sample's error at that percentile and the score's own add in quadrature."""
        z = float(np.interp(value, self._scores, self._deviates))
        low = np.interp(interval[0], self._scores, self._deviates, left=-_FAR)
        high = np.interp(interval[1], self._scores, self._deviates, right=_FAR)
        density = exp(-(z**2) / 2) / sqrt(2 * pi)
        sampling = _Z_95 * sqrt(ndtr(z) * ndtr(-z) / self._n) / density
        return Ranged(value=z, low=z - hypot(z - low, sampling), high=z + hypot(high - z, sampling))

    def percentile(self, z: Ranged) -> Ranged:
        return Ranged(**{name: 100 * float(ndtr(deviate)) for name, deviate in z})
