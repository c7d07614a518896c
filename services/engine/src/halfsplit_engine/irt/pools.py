"""Pool agents that narrow another pool."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from halfsplit_engine.adaptive import Indices, Pool, Unasked
from halfsplit_engine.irt.estimation import Ability
from halfsplit_engine.irt.items import Floats, Mask


def prefer(candidates: Indices, wanted: Mask) -> Indices:
    """The wanted candidates, or all of them if none is wanted."""
    return candidates[wanted] if wanted.any() else candidates


@dataclass(frozen=True)
class TopicBalance:
    """Offers the topics that are furthest behind their share of the test.

    `topics` gives each item's topic as an index into `shares`. A topic that has run out passes its
    share to the others, and one with a share of 0 is never offered.
    """

    pool: Pool[Ability]
    topics: Indices
    shares: Floats

    def __call__(self, ability: Ability, asked: Sequence[int], /) -> Indices:
        candidates = self.pool(ability, asked)
        topics, size = self.topics[candidates], len(self.shares)
        is_open = (np.bincount(topics, minlength=size) > 0) & (self.shares > 0)
        if not is_open.any():
            return candidates[:0]
        shares = self.shares * is_open
        counts = np.bincount(self.topics[list(asked)], minlength=size) * is_open
        behind = np.where(is_open, shares / shares.sum() * (counts.sum() + 1) - counts, -np.inf)
        due: Indices = candidates[(behind >= behind.max() - 1e-9)[topics]]
        return due


@dataclass(frozen=True)
class Opening:
    """Takes the first item from those that meet the wishes, and leaves the rest to `pool`.

    Each wish is a mask over the bank. One that cannot be met with those before it is passed over.
    """

    pool: Pool[Ability]
    wishes: Sequence[Mask]
    among: Pool[Ability] | None = None  # the whole bank, unless given

    def __call__(self, ability: Ability, asked: Sequence[int], /) -> Indices:
        if asked or not self.wishes:
            return self.pool(ability, asked)
        candidates = (self.among or Unasked(len(self.wishes[0])))(ability, asked)
        for wish in self.wishes:
            candidates = prefer(candidates, wish[candidates])
        return candidates
