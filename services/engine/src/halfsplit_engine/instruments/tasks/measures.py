"""What is counted and timed in a run beside its score, each difference with a 95% interval."""

from collections.abc import Sequence
from itertools import pairwise
from math import hypot, pi, sqrt

import numpy as np
from numpy.typing import ArrayLike

from halfsplit_engine.conditions.curves import Floats
from halfsplit_engine.contract.instruments.tasks import Contrast, Effect, TrialRecord
from halfsplit_engine.numerics import ndtri, stdtrit

Records = Sequence[TrialRecord]

_FEWEST = 5  # on each side of a difference
_FEWEST_COSINES = 8
_UPPER = 0.975
_Z = ndtri(_UPPER)


def times_of(records: Records) -> Floats:
    return np.array([record.response_ms for record in records], float)


def levels_of(records: Records) -> Floats:
    return np.array([record.level for record in records], float)


def _centred(values: ArrayLike, groups: Floats) -> Floats:
    """Less the mean of each one's group."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    own = np.asarray(values, float)
    return np.asarray(own - (np.bincount(group, own) / sizes)[group])


def spells(terms: Floats, freedom: int) -> tuple[float, float]:
    """How many times a sum varies more than if its terms were independent, and Student's t for it.

    Slow responses come in spells. The terms are in the order of time, and the estimate is their
    mean power in the 0.4 n^(2/3) slowest cosines, which are also its degrees of freedom.
    """
    cosines = min(max(round(0.4 * len(terms) ** (2 / 3)), _FEWEST_COSINES), freedom)
    count, variance = len(terms), terms.var(ddof=1)  # which is the mean power of all the cosines
    phases = np.outer(np.arange(1, min(cosines + 1, count)), np.arange(count) + 0.5) * pi / count
    power = 2 / count * (np.cos(phases) @ (terms - terms.mean())) ** 2
    factor = power.mean() / variance if variance else 1
    return max(float(factor), 1), stdtrit(cosines, _UPPER)


def slope(
    values: ArrayLike, along: ArrayLike, groups: Floats, least_variance: float = 0
) -> Effect | None:
    """Least squares within groups. None unless they tell as much as two sets of `_FEWEST` would."""
    if len(groups) < 2 * _FEWEST:
        return None
    x, y = _centred(along, groups), _centred(values, groups)
    freedom, spread = len(x) - len(set(groups)) - 1, float(x @ x)
    if freedom < _FEWEST or spread < _FEWEST / 2:
        return None
    estimate = float(x @ y) / spread
    residuals = y - estimate * x
    factor, student = spells(x * residuals, freedom)
    variance = max(factor * float(residuals @ residuals) / freedom, least_variance)
    margin = student * sqrt(variance / spread)
    return Effect(estimate=estimate, interval=(estimate - margin, estimate + margin))


def time_contrast(baseline: Records, compared: Records) -> Contrast | None:
    """Of medians. A median's variance is pi / 2 times a mean's, or less if the times are skewed."""
    if (fewer := min(len(baseline), len(compared))) < _FEWEST:
        return None
    sides = [times_of(baseline), times_of(compared)]
    first, second = (float(np.median(side)) for side in sides)
    terms = [(side - side.mean()) / len(side) for side in sides]
    order = np.lexsort(np.array([(each.trial, each.block) for each in (*baseline, *compared)]).T)
    factor, student = spells(np.concatenate([-terms[0], terms[1]])[order], fewer - 1)
    error = sqrt(factor * pi / 2 * sum(side.var(ddof=1) / len(side) for side in sides))
    estimate, margin = second - first, student * error
    interval = (estimate - margin, estimate + margin)
    return Contrast(baseline=first, compared=second, estimate=estimate, interval=interval)


def accuracy_contrast(baseline: Records, compared: Records) -> Contrast | None:
    """Newcombe's interval, from each share's Wilson interval."""
    if min(len(baseline), len(compared)) < _FEWEST:
        return None
    (first, under_first, over_first), (second, under, over) = map(_wilson, (baseline, compared))
    estimate = second - first
    interval = (estimate - hypot(under, over_first), estimate + hypot(over, under_first))
    return Contrast(baseline=first, compared=second, estimate=estimate, interval=interval)


def _wilson(records: Records) -> tuple[float, float, float]:
    """The share correct, and how far its interval reaches under and over it."""
    count = len(records)
    share, weight = sum(each.verdict == "correct" for each in records) / count, _Z**2 / count
    centre = (share + weight / 2) / (1 + weight)
    margin = sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return share, share - centre + margin, centre + margin - share


class Observed:
    """Times are those of correct responses. Void and skipped trials count nowhere."""

    def __init__(self, records: Records, too_fast_ms: float) -> None:
        self._records, self._too_fast_ms = records, too_fast_ms
        self.given = list(filter(_was_given, records))
        self.timed = list(filter(self._is_timed, self.given))

    def _is_timed(self, record: TrialRecord) -> bool:
        is_right = record.verdict == "correct" and record.responded
        return is_right and (record.response_ms or 0) >= max(self._too_fast_ms, 1)

    def variability(self) -> dict[str, float]:
        """Within levels, or a test that moves between them would look unsteady."""
        times, levels = times_of(self.timed), levels_of(self.timed)
        if (freedom := len(times) - len(set(levels))) < _FEWEST:
            return {}
        deviation = sqrt((_centred(times, levels) ** 2).sum() / freedom)
        return {"response_sd_ms": deviation, "response_variation": deviation / times.mean()}

    def lapses(self, withholding: bool) -> dict[str, int]:
        due = [each for each in self.given if each.target or not withholding]
        counts = {"omissions": sum(not each.responded for each in due), "responses_due": len(due)}
        if withholding:
            others = [each.responded for each in self.given if not each.target]
            counts |= {"commissions": sum(others), "withholdings_due": len(others)}
        return counts

    def decline(self) -> dict[str, Effect | None]:
        """The second half less the first, at levels that both had."""
        later = {id(each) for each in self.given[len(self.given) // 2 :]}

        def change(records: Records, values: ArrayLike, least: float = 0) -> Effect | None:
            return slope(values, [id(each) in later for each in records], levels_of(records), least)

        right = [each.verdict == "correct" for each in self.given]
        # Few errors do not make a share certain, so two of each outcome are added (Agresti-Coull).
        share = (sum(right) + 2) / (len(right) + 4)
        return {
            "second_half_ms": change(self.timed, times_of(self.timed)),
            "second_half_accuracy": change(self.given, right, share * (1 - share)),
        }

    def post_error_slowing(self, across_blocks: bool) -> Effect | None:
        """After a wrong response less after a right one, at the same level."""
        pairs = [
            (last.verdict == "incorrect", this)
            for last, this in pairwise(self._records)
            if (across_blocks or last.block == this.block)
            and _was_given(last)
            and (last.responded or last.verdict == "correct")
            and _was_given(this)
            and self._is_timed(this)
        ]
        after = [this for _, this in pairs]
        return slope(times_of(after), [erred for erred, _ in pairs], levels_of(after))


def _was_given(record: TrialRecord) -> bool:
    return record.verdict != "void" and not record.skipped
