"""Whether two scores on one scale differ by more than error and day-to-day variation."""

from math import ceil, hypot, sqrt

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from halfsplit_engine.contract.change import Change, ChangeMethod, ChangeVerdict, Retest
from halfsplit_engine.contract.norms import Ranged
from halfsplit_engine.contract.scores import DayToDay, Measurement

_TAIL = 0.025
_DOUBT = 0.05  # that an item went from not mastered to mastered, or back

# Day-to-day SDs for a score that brings none of its own: about a third of that between people.
_ASSUMED = {"logit": 0.3, "d_prime": 0.3, "probit": 0.25}
_ASSUMED_SHARE_OF_ITEMS = 0.04


def measure_change(
    earlier: Measurement, later: Measurement, retest: Retest | None = None, practised: bool = False
) -> Change:
    """`practised`: the earlier session was not the first, so the retest's gain does not apply."""
    observed, practice = later.value - earlier.value, None
    allowance = None if retest else _day_to_day(earlier, later)
    method, low, high = _interval(earlier, later, sqrt(2) * allowance.sd if allowance else 0)
    if retest:
        # Chelune's index, as a prediction interval. An imprecise session keeps its wider one.
        n, sd = retest.figures.n, retest.figures.sd_change
        margin = float(stdtrit(n - 1, 1 - _TAIL)) * sd * sqrt(1 + 1 / n)
        method, low, high = "retest", min(low, observed - margin), max(high, observed + margin)
        practice = None if practised else _room_for(retest.figures.mean_change, earlier)
    shift = practice or 0
    return Change(
        observed=observed,
        practice=practice,
        net=Ranged(value=observed - shift, low=low - shift, high=high - shift),
        method=method,
        retest=retest,
        day_to_day=allowance,
        gained=_newly_mastered(earlier, later, low > 0),
        lost=_newly_mastered(later, earlier, high < 0),
    )


def verdict_of(change: Change) -> ChangeVerdict:
    return "higher" if change.net.low > 0 else "lower" if change.net.high < 0 else "within_error"


def _day_to_day(earlier: Measurement, later: Measurement) -> DayToDay:
    if own := [each.day_to_day for each in (earlier, later) if each.day_to_day]:
        sd = sqrt(sum(each.sd**2 for each in own) / len(own))
        return DayToDay(sd=sd, measured=all(each.measured for each in own))
    if later.measure == "items_mastered" and later.limits:
        return DayToDay(sd=_ASSUMED_SHARE_OF_ITEMS * later.limits[1], measured=False)
    return DayToDay(sd=_ASSUMED.get(later.measure, 0), measured=False)


def _interval(
    earlier: Measurement, later: Measurement, drift: float
) -> tuple[ChangeMethod, float, float]:
    """`drift` is the SD of the true difference between two days."""
    observed = later.value - earlier.value
    if earlier.distribution and later.distribution:
        # A count's posterior is narrow and skewed, so the difference's is worked out exactly.
        chances = np.convolve(later.distribution, earlier.distribution[::-1])
        if reach := ceil(4 * drift):
            edges = np.arange(-reach - 0.5, reach + 1)
            chances = np.convolve(chances, np.diff(ndtr(edges / drift)))
        places = chances.cumsum().searchsorted([_TAIL, 1 - _TAIL])
        low, high = (places - reach - len(earlier.distribution) + 1).tolist()
        return "posterior", min(low, observed), max(high, observed)
    assert earlier.standard_error is not None and later.standard_error is not None
    margin = float(ndtri(1 - _TAIL)) * hypot(earlier.standard_error, later.standard_error, drift)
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
