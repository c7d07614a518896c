"""What an adaptive test would have found for people who answered every item."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from halfsplit_engine.adaptive import Assessment, Indices, Policy
from halfsplit_engine.kst.fitting.em import Rates, Trials
from halfsplit_engine.kst.likelihood import Evidence, Likelihood
from halfsplit_engine.kst.mixture import Mixture
from halfsplit_engine.kst.policies import estimated_state
from halfsplit_engine.kst.structure import Booleans, Floats
from halfsplit_engine.kst.trials import Trial

Observations = Callable[[int], Sequence[Evidence | Trial]]  # of one person, on an item


@dataclass(frozen=True)
class Replay:
    """Means over people. The full test is the same model given all of a person's answers."""

    items_answered: float
    items_asked: float
    items_saved: float
    same_state: float  # share of people with the full test's state
    item_agreement: float  # share of items judged as in the full test


def replay(policy: Policy[Any, Any], trials: Trials, rates: Rates, seed: int) -> Replay:
    """A person can be asked only the items that they have trials of."""
    items = policy.start().structure.item_count
    chances = np.exp(trials.evidence(rates, items)).transpose(1, 2, 0)
    seeds = np.random.default_rng(seed).integers(2**63, size=len(chances)).tolist()
    seen: list[Observations] = [partial(_evidence, each) for each in chances]
    if isinstance(policy.start(), Mixture):
        seen = [moves.__getitem__ for moves in _moves(trials)]
    people = zip(seen, trials.given(items), seeds, strict=True)
    figures = [_replay_one(policy, *person) for person in people]
    return Replay(*np.average(figures, axis=0, weights=trials.counts).tolist())


def _evidence(chances: Floats, item: int) -> list[Evidence]:
    return [Evidence((item,), if_mastered=chances.item(item, 1), if_not=chances.item(item, 0))]


def _moves(trials: Trials) -> list[dict[int, list[Trial]]]:
    """Each person's trials by item. An item needs as many moves as anyone made on it."""
    people: list[dict[int, list[Trial]]] = [{} for _ in trials.counts]
    needed = np.zeros((len(trials.counts), trials.item.max() + 1), dtype=int)
    np.add.at(needed, (trials.person, trials.item), 1)
    most = needed.max(axis=0)
    rows = zip(trials.person, trials.item, trials.success, trials.guess, strict=True)
    for person, item, success, position in rows:
        own = people[person].setdefault(item, [])
        own.append(Trial(item, success, position, len(own), most[item]))
    return people


def _replay_one(
    policy: Policy[Any, Any], seen: Observations, answered: Booleans, seed: int
) -> list[float]:
    def answered_items(belief: Likelihood, asked: Sequence[int], /) -> Indices:
        candidates = policy.pool(belief, asked)
        return candidates[answered[candidates]]

    adaptive = Assessment(replace(policy, pool=answered_items), seed)
    while (item := adaptive.choose()) is not None:
        adaptive.ask(item)
        for observation in seen(item):
            adaptive.observe(observation)

    full = policy.start()
    for item in np.flatnonzero(answered).tolist():
        for observation in seen(item):
            full = full.updated(observation)
    agree = estimated_state(policy, adaptive.belief) == estimated_state(policy, full)
    given, asked = int(answered.sum()), len(adaptive.asked)
    return [given, asked, given - asked, float(agree.all()), float(agree.mean())]
