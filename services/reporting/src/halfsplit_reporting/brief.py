"""A valid, completed test in a few sentences, for those who will not read its full report."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Brief:
    """`finding` and `scale` are for a referrer. The rest is for a family, with no statistics."""

    finding: Sequence[str] = ()
    went_well: Sequence[str] = ()
    hard: Sequence[str] = ()
    practise: Sequence[str] = ()
    scale: str = ""  # what the main score is of, where the test's name does not say
