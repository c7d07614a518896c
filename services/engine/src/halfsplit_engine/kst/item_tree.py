"""Inductive item tree analysis (Schrepp, 2003), with the corrections of Sargin and Ünlü (2009).

A counterexample to "p is a prerequisite of q" is someone who solves q and fails p. Ever more of
them are tolerated, which gives a series of relations. The one that predicts the counts best wins.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kst.structure import Booleans, Floats, bit_masks

Variant = Literal["minimized", "corrected", "original"]

MAX_ITEMS = 100
_FEWEST_SHARED = 10  # people who answered both items of a pair


@dataclass(frozen=True)
class Candidate:
    relation: Booleans  # [p, q]: p is a prerequisite of q
    error_rate: float
    difference: float  # mean squared, between the counterexamples seen and those predicted


def item_tree_analysis(
    scores: Floats, ids: Sequence[str], counts: Floats | None = None, variant: Variant = "minimized"
) -> list[Candidate]:
    """Every candidate, from the sparsest. `scores` has 1, 0, or NaN where an item was not given.

    Each pair of items is counted over those who answered both, and scaled to the whole sample.
    """
    if not 2 <= len(ids) <= MAX_ITEMS:
        raise Refused("item_count", f"The analysis takes 2 to {MAX_ITEMS} items, not {len(ids)}.")
    weights = np.ones(len(scores)) if counts is None else counts
    right, given = (scores == 1) * weights[:, None], ~np.isnan(scores)
    shared, people = given.T @ (given * weights[:, None]), weights.sum()
    for first, second in np.argwhere(np.triu(shared < _FEWEST_SHARED, 1)).tolist():
        pair = f"{ids[first]} and {ids[second]}"
        raise Refused("too_few_people", f"Under {_FEWEST_SHARED} people answered both {pair}.")
    counterexamples = (scores == 0).T @ right * people / shared
    solvers = given.T @ right * people / shared  # [p, q]: of q
    return [
        _judged(relation, counterexamples, solvers, people, variant)
        for relation in _relations(counterexamples)
    ]


def _relations(counterexamples: Floats) -> Iterator[Booleans]:
    kept, whole = np.eye(len(counterexamples), dtype=bool), counterexamples.round()
    for tolerated in np.unique(whole[~kept]):
        grown = _transitive_part(kept, kept | (whole <= tolerated))
        if (grown != kept).any():
            yield (kept := grown)


def _transitive_part(kept: Booleans, wanted: Booleans) -> Booleans:
    """Drops the new pairs that break transitivity, one at a time in the order of the items."""
    above, below = bit_masks(wanted), bit_masks(wanted.T)
    new, before = np.argwhere(wanted & ~kept).tolist(), None
    while new != before:
        before, new = new, []
        for first, second in before:
            if above[second] & ~above[first] or below[first] & ~below[second]:
                above[first] ^= 1 << second
                below[second] ^= 1 << first
                wanted[first, second] = False
            else:
                new.append([first, second])
    return wanted


def _judged(
    relation: Booleans, seen: Floats, solvers: Floats, people: float, variant: Variant
) -> Candidate:
    pairs = ~np.eye(len(relation), dtype=bool)
    implied = relation & pairs
    independent = (1 - solvers.T / people) * solvers
    # The prediction is `base + rate * slope`.
    if variant == "original":
        base, slope = independent, -independent
    else:
        base = np.where(relation.T, solvers - solvers.T, independent)
        slope = np.where(relation.T, solvers.T, 0)
    base, slope = np.where(implied, 0, base)[pairs], np.where(implied, solvers, slope)[pairs]
    if variant == "minimized":
        rate = float(slope @ (seen[pairs] - base)) / max(float(slope @ slope), 1e-12)
    else:
        rate = float(np.mean(seen[implied] / np.maximum(solvers[implied], 1e-12)))
    difference = np.mean((seen[pairs] - base - rate * slope) ** 2)
    return Candidate(relation, rate, float(difference))
