"""The parts of knowledge-space policies, and the three policies made of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from halfsplit_engine.adaptive import (
    Indices,
    Policy,
    Select,
    Stop,
    Unasked,
    best_of,
    in_order,
    never,
)
from halfsplit_engine.kst.likelihood import Belief, Evidence, Likelihood
from halfsplit_engine.kst.structure import State

KnowledgePolicy = Policy[Likelihood, Evidence]
Believed = TypeVar("Believed", bound=Belief[Any])

POLICY_NAMES = ("default", "paper", "fixed")
JUST_OVER_HALF = 0.500001


def half_split(belief: Belief[Any], candidates: Indices, rng: np.random.Generator, /) -> int:
    """The item whose probability of mastery is nearest to one half."""
    return best_of(candidates, -np.abs(belief.mastery[candidates] - 0.5), rng)


@dataclass(frozen=True)
class StateLikely:
    """Stop when one state's likelihood passes `probability`, which is over one half."""

    probability: float

    def __call__(self, belief: Belief[Any], asked: Sequence[int], /) -> str | None:
        # Only the state of all items that are more likely mastered than not can pass one half.
        likely = belief.probability_of(belief.mastery > 0.5) > self.probability
        return "state_likely" if likely else None


@dataclass(frozen=True)
class FewErrors:
    """Stop when the safest state is expected to misjudge fewer than `limit` items."""

    limit: float

    def __call__(self, belief: Belief[Any], asked: Sequence[int], /) -> str | None:
        return "precise" if belief.expected_errors(belief.safest_state()) < self.limit else None


@dataclass(frozen=True)
class InDoubt:
    """The unasked items that are not yet all but certain.

    Doubt about an item that was already asked or skipped can keep a test from its precision for
    good. This pool ends it there, where otherwise every remaining item would be asked in vain.
    """

    least_doubt: float = 0.03

    def __call__(self, belief: Belief[Any], asked: Sequence[int], /) -> Indices:
        doubt = np.minimum(belief.mastery, 1 - belief.mastery)
        doubt[list(asked)] = 0
        return np.flatnonzero(doubt > self.least_doubt)


def paper_policy(uniform: Believed, probability: float = JUST_OVER_HALF) -> Policy[Believed, Any]:
    """PsycAssist's procedure."""
    return _policy(uniform, half_split, StateLikely(probability))


def default_policy(
    prior: Believed, error_limit: float, least_doubt: float = InDoubt.least_doubt
) -> Policy[Believed, Any]:
    return replace(_policy(prior, half_split, FewErrors(error_limit)), pool=InDoubt(least_doubt))


def of_length(policy: Policy[Believed, Any], fewest: int, most: int) -> Policy[Believed, Any]:
    """The policy's own pool and stopping rule apply only between these numbers of items."""

    def pool(belief: Believed, asked: Sequence[int], /) -> Indices:
        if len(asked) < fewest:
            return Unasked(belief.structure.item_count)(belief, asked)
        return policy.pool(belief, asked) if len(asked) < most else np.empty(0, dtype=np.intp)

    def stop(belief: Believed, asked: Sequence[int], /) -> str | None:
        return policy.stop(belief, asked) if len(asked) >= fewest else None

    return replace(policy, pool=pool, stop=stop)


def fixed_policy(prior: Believed) -> Policy[Believed, Any]:
    """Every item, in order."""
    return _policy(prior, in_order, never)


def estimated_state(policy: Policy[Believed, Any], belief: Believed) -> State:
    """The paper reports the likeliest state; the other policies, that with the fewest errors."""
    if isinstance(policy.stop, StateLikely):
        return belief.likeliest_state()
    return belief.safest_state()


def _policy(
    prior: Believed, select: Select[Believed], stop: Stop[Believed]
) -> Policy[Believed, Any]:
    return Policy(
        pool=Unasked(prior.structure.item_count),
        start=lambda: prior,
        select=select,
        score=lambda belief, evidence: belief.updated(evidence),
        stop=stop,
    )
