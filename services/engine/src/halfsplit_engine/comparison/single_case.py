"""One score against a normal reference whose mean and SD come from a sample."""

from dataclasses import dataclass
from math import hypot, sqrt

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtri, ndtr, stdtr

from halfsplit_engine.contract.norms import Ranged

_TAIL = 0.025
_QUANTILES = (np.arange(2000) + 0.5) / 2000


@dataclass(frozen=True)
class Prediction:
    """What a sample expects of one more person."""

    mean: float
    sd: float
    leverage: float  # the variance of `mean`, in units of sd²: 1/n for a plain mean
    degrees_of_freedom: int

    def z(self, value: float, interval: tuple[float, float]) -> Ranged:
        """The sample's error and the score's own `interval` add in quadrature on each side."""
        z = (value - self.mean) / self.sd
        low, high = self._sampling_limits(z)
        return Ranged(
            value=z,
            low=z - hypot(z - low, (value - interval[0]) / self.sd),
            high=z + hypot(high - z, (interval[1] - value) / self.sd),
        )

    def percentile(self, z: Ranged) -> Ranged:
        """Crawford and Howell: z / sqrt(1 + leverage) follows Student's t."""
        below = 100 * float(stdtr(self.degrees_of_freedom, z.value / sqrt(1 + self.leverage)))
        low, high = (100 * ndtr([z.low, z.high])).tolist()
        return Ranged(value=below, low=min(low, below), high=max(high, below))

    def _sampling_limits(self, z: float) -> tuple[float, float]:
        """Crawford and Garthwaite's limits from the non-central t.

        They are the quantiles of z sqrt(chi² / df) + N(0, leverage), which stays finite for scores
        far from the mean.
        """
        centres = z * np.sqrt(chdtri(self.degrees_of_freedom, _QUANTILES) / self.degrees_of_freedom)
        spread = sqrt(self.leverage)

        def excess(limit: float, share: float) -> float:
            return float(ndtr((limit - centres) / spread).mean()) - share

        reach = centres.min() - 5 * spread, centres.max() + 5 * spread
        return brentq(excess, *reach, args=(_TAIL,)), brentq(excess, *reach, args=(1 - _TAIL,))


def t_score(z: Ranged) -> Ranged:
    return Ranged(**{name: 50 + 10 * value for name, value in z})
