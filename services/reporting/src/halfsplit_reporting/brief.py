"""A valid, completed test in a few sentences, for those who will not read its full report."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Brief:
    """`finding` is for a referrer. The rest is for a family, with no figures but small counts."""

    finding: Sequence[str] = ()
    went_well: Sequence[str] = ()
    hard: Sequence[str] = ()
    practise: Sequence[str] = ()
