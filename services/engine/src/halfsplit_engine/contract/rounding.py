"""A figure that is shown in several places is rounded here, and nowhere else."""

from math import floor

from halfsplit_engine.contract.scores import Measurement


def whole_percent(share: float) -> int:
    """Halves go up, as in a markbook, even where floating point has left one a hair short."""
    return floor(round(100 * share, 9) + 0.5)


def decimals_of(score: Measurement) -> int:
    """For a group's mean or an SD."""
    if score.measure in ("mean", "t_score"):
        return 2 if score.measure == "mean" else 1
    return 1 if score.limits else 2


def own_decimals(score: Measurement) -> int:
    """One person's number of items is whole wherever it is printed, as is a whole sum."""
    is_whole_sum = score.measure == "sum" and score.value.is_integer()
    return 0 if is_whole_sum or score.measure == "items_mastered" else decimals_of(score)
