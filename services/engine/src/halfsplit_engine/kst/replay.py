"""What an adaptive test would have found for people whose answers are already known."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from halfsplit_engine.adaptive import Assessment, Indices, Policy, Response
from halfsplit_engine.kst.policies import Believed, estimated_state
from halfsplit_engine.kst.structure import Floats


@dataclass(frozen=True)
class Replay:
    """Means over people. The full test is the same model given all of a person's answers."""

    items_answered: float
    items_asked: float
    items_saved: float
    same_state: float  # share of people with the full test's state
    item_agreement: float  # share of items judged as in the full test


def replayed(
    policy: Policy[Believed, Response], responses: Mapping[int, Sequence[Response]], seed: int
) -> Assessment[Believed, Response]:
    """One person's test. They can be asked only the items that they have `responses` to."""
    answered = np.array(sorted(responses), dtype=np.intp)

    def pool(belief: Believed, asked: Sequence[int], /) -> Indices:
        return np.intersect1d(policy.pool(belief, asked), answered)

    assessment = Assessment(replace(policy, pool=pool), seed)
    while (item := assessment.choose()) is not None:
        assessment.ask(item)
        for response in responses[item]:
            assessment.observe(response)
    return assessment


def replay(
    policy: Policy[Believed, Response],
    people: Iterable[Mapping[int, Sequence[Response]]],
    seed: int,
    counts: Floats | None = None,
) -> Replay:
    rng = np.random.default_rng(seed)
    figures = [_compared(policy, person, int(rng.integers(2**63))) for person in people]
    return Replay(*np.average(figures, axis=0, weights=counts).tolist())


def _compared(
    policy: Policy[Believed, Any], responses: Mapping[int, Sequence[Any]], seed: int
) -> list[float]:
    adaptive = replayed(policy, responses, seed)
    full = adaptive.belief
    for item in sorted(responses.keys() - adaptive.asked):
        for response in responses[item]:
            full = policy.score(full, response)
    agree = estimated_state(policy, adaptive.belief) == estimated_state(policy, full)
    given, asked = len(responses), len(adaptive.asked)
    return [given, asked, given - asked, float(agree.all()), float(agree.mean())]
