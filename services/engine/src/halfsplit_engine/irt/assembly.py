"""Rules on what one test holds, kept by shadow tests (van der Linden and Reese, 1998).

Before each item, the best whole test is assembled that keeps every rule and holds the items asked
so far. The next item comes from it, so no choice leads to a test that cannot be finished.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from halfsplit_engine.adaptive import Indices, Stop
from halfsplit_engine.irt.estimation import Ability
from halfsplit_engine.irt.items import Floats, ItemBank, Mask
from halfsplit_engine.irt.pools import prefer
from halfsplit_engine.irt.selection import Rule

_NEIGHBOURS = 8  # within which the draw of eligible items is shuffled


class Quota(NamedTuple):
    """Of these items a test has from `least` to `most`. Enemies are a quota with a most of 1."""

    items: Sequence[int]
    least: int = 0
    most: float = np.inf


class Quotas:
    def __init__(self, size: int, quotas: Sequence[Quota]) -> None:
        # A pair of entries for each time that an item is in a quota.
        self._item = np.array([item for quota in quotas for item in quota.items], np.intp)
        self._quota = np.repeat(np.arange(len(quotas)), [len(quota.items) for quota in quotas])
        self._least = np.array([quota.least for quota in quotas], np.float64)
        self._most = np.array([quota.most for quota in quotas], np.float64)
        kinds: dict[bytes, int] = {}
        ends = np.bincount(self._item, minlength=size).cumsum()[:-1]
        rows = np.split(self._quota[np.argsort(self._item, kind="stable")], ends)
        self._kind = np.array([kinds.setdefault(row.tobytes(), len(kinds)) for row in rows])

    def _counts(self, asked: Sequence[int]) -> Floats:
        is_asked = np.bincount(np.array(asked, np.intp), minlength=len(self._kind))
        counts = np.bincount(self._quota, is_asked[self._item], len(self._least))
        return np.asarray(counts, np.float64)

    def _in_any(self, quotas: Mask) -> Mask:
        return np.bincount(self._item[quotas[self._quota]], minlength=len(self._kind)) > 0

    def are_met(self, asked: Sequence[int]) -> bool:
        return not self._least.any() or bool((self._counts(asked) >= self._least).all())

    def allowed(self, eligible: Mask, asked: Sequence[int]) -> Indices:
        """Unasked items that are in no quota that is full."""
        is_open = eligible & ~self._in_any(self._counts(asked) >= self._most)
        is_open[list(asked)] = False
        return np.flatnonzero(is_open)

    def owed(self, asked: Sequence[int]) -> Mask:
        return self._in_any(self._counts(asked) < self._least)

    def shadow(
        self, candidates: Indices, merit: Floats, asked: Sequence[int], length: int
    ) -> Indices | None:
        """The rest of the best test of at most `length` items. None if none was found."""
        # A test with a blueprint is never given offline, where there is no SciPy.
        from scipy.optimize import Bounds, LinearConstraint, milp
        from scipy.sparse import csr_array

        room, counts = length - len(asked), self._counts(asked)
        if len(candidates) == 0:
            return None
        # Among items that are in the same quotas, only the best few can be in the best test.
        order = np.lexsort((-merit, self._kind[candidates]))
        kinds = self._kind[candidates[order]]
        kept = order[np.arange(len(order)) - np.searchsorted(kinds, kinds) < room]
        items = candidates[kept]
        places, shape = (self._item, self._quota), (len(self._kind), len(counts))
        members = csr_array((np.ones(len(self._item)), places), shape=shape)
        solved = milp(
            -(merit[kept] / max(merit.max(), 1e-300) + 1e-3),
            integrality=np.ones(len(items), np.intp),
            bounds=Bounds(0.0, 1.0),
            constraints=[
                LinearConstraint(members[items].T, self._least - counts, self._most - counts),
                LinearConstraint(np.ones(len(items)), 0, room),
            ],
            # A limit on nodes, since one on time would make the choice depend on the machine.
            options={"presolve": False, "mip_rel_gap": 0.01, "node_limit": 200},
        )
        return None if solved.x is None else items[solved.x > 0.5]

    def can_be_met(self, eligible: Mask, length: int) -> bool:
        if self.are_met([]):
            return True
        candidates = self.allowed(eligible, [])
        return self.shadow(candidates, np.ones(len(candidates)), [], length) is not None


@dataclass(frozen=True)
class Shadow:
    """The pool of a test with quotas. Once every least is met, any allowed item keeps them all."""

    bank: ItemBank
    rule: Rule
    quotas: Quotas
    eligible: Mask
    length: int

    def __call__(self, ability: Ability, asked: Sequence[int], /) -> Indices:
        candidates = self.quotas.allowed(self.eligible, asked)
        if self.quotas.are_met(asked) or len(candidates) == 0:
            return candidates
        merit = self.rule(self.bank, ability, candidates)
        rest = self.quotas.shadow(candidates, merit, asked, self.length)
        return prefer(candidates, self.quotas.owed(asked)[candidates]) if rest is None else rest


@dataclass(frozen=True)
class OnceMet:
    """Holds a stop back until every quota has its least."""

    stop: Stop[Ability]
    quotas: Quotas

    def __call__(self, ability: Ability, asked: Sequence[int], /) -> str | None:
        reason = self.stop(ability, asked)
        return reason if reason and self.quotas.are_met(asked) else None


def draw_eligible(order: Indices, rate: float, rng: np.random.Generator) -> Mask:
    """Each item with a chance of exactly `rate`, spread evenly along `order`.

    So no item is asked of more than that share of people, whoever they are, and nothing has to be
    counted across sessions.
    """
    places = np.arange(len(order))
    shuffled = order[np.argsort(places + _NEIGHBOURS * rng.random(len(order)))]
    eligible = np.zeros(len(order), bool)
    eligible[shuffled] = (places * rate + rng.random()) % 1 < rate
    return eligible
