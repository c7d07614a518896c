"""Whether two scores on one scale differ by more than their error."""

from math import hypot, sqrt

import numpy as np
from scipy.special import ndtri, stdtrit

from halfsplit_engine.contract.change import Change, ChangeMethod, ChangeVerdict, Retest
from halfsplit_engine.contract.norms import Ranged
from halfsplit_engine.contract.scores import Measurement

_TAIL = 0.025
_DOUBT = 0.05  # that an item went from not mastered to mastered, or back


def measure_change(
    earlier: Measurement, later: Measurement, retest: Retest | None = None
) -> Change:
    observed, practice = later.value - earlier.value, None
    method, low, high = _measurement_interval(earlier, later)
    gained, lost = (
        _newly_mastered(earlier, later, low > 0),
        _newly_mastered(later, earlier, high < 0),
    )
    if retest:
        # Chelune's index, as a prediction interval. An imprecise session keeps its wider one.
        n, sd = retest.figures.n, retest.figures.sd_change
        margin = float(stdtrit(n - 1, 1 - _TAIL)) * sd * sqrt(1 + 1 / n)
        method, low, high = "retest", min(low, observed - margin), max(high, observed + margin)
        practice = _room_for(retest.figures.mean_change, earlier)
    shift = practice or 0
    return Change(
        observed=observed,
        practice=practice,
        net=Ranged(value=observed - shift, low=low - shift, high=high - shift),
        method=method,
        retest=retest,
        gained=gained,
        lost=lost,
    )


def verdict_of(change: Change) -> ChangeVerdict:
    return "higher" if change.net.low > 0 else "lower" if change.net.high < 0 else "within_error"


def _measurement_interval(
    earlier: Measurement, later: Measurement
) -> tuple[ChangeMethod, float, float]:
    observed = later.value - earlier.value
    if earlier.distribution and later.distribution:
        # A count's posterior is narrow and skewed, so the difference's is worked out exactly.
        chances = np.convolve(later.distribution, earlier.distribution[::-1])
        places = chances.cumsum().searchsorted([_TAIL, 1 - _TAIL])
        low, high = (places - len(earlier.distribution) + 1).tolist()
        return "posterior", min(low, observed), max(high, observed)
    assert earlier.standard_error is not None and later.standard_error is not None
    margin = float(ndtri(1 - _TAIL)) * hypot(earlier.standard_error, later.standard_error)
    return "reliable_change", observed - margin, observed + margin


def _room_for(gain: float, earlier: Measurement) -> float:
    """Someone at the ceiling cannot gain by practice, and has not declined for that."""
    if earlier.limits is None:
        return gain
    return float(np.clip(earlier.value + gain, *earlier.limits)) - earlier.value


def _newly_mastered(before: Measurement, after: Measurement, score_rose: bool) -> list[str]:
    """One slip among many items looks like a change, so alone it must pass Bonferroni's bound."""
    was, now = before.mastery or {}, after.mastery or {}
    doubt = _DOUBT if score_rose else _DOUBT / max(1, 2 * len(now))
    return [key for key in now if key in was and (1 - was[key]) * now[key] >= 1 - doubt]
