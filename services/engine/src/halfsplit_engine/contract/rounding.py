"""A figure that is shown in several places is rounded here, and nowhere else."""

from math import floor


def whole_percent(share: float) -> int:
    """Halves go up, as in a markbook, even where floating point has left one a hair short."""
    return floor(round(100 * share, 9) + 0.5)
