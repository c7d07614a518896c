"""Many simulated people at once, all taking their next item in the same array operation.

This covers selection by maximum information. For any other policy, call `policies.administer`
for each person.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.irt.estimation import Prior, Scoring
from halfsplit_engine.irt.items import Floats, ItemBank, Theta, Which

NOT_ASKED = -1
_GROUP = 2000
_CELLS = 30_000  # numbers in one block, which then stays in the processor's cache


@dataclass(frozen=True)
class Simulation:
    """One row a person. `items` and `scores` are NOT_ASKED after that person's stop."""

    items: Indices
    scores: Indices
    estimates: Floats
    standard_errors: Floats


def draw_scores(bank: ItemBank, items: Which, theta: Theta, rng: np.random.Generator) -> Indices:
    at_most = bank.probabilities(items, theta).cumsum(axis=-1)
    scores = (rng.random(at_most.shape[:-1])[..., None] >= at_most).sum(axis=-1)
    capped: Indices = np.minimum(scores, bank.top_score[items])
    return capped


def simulate(
    scoring: Scoring,
    abilities: ArrayLike,
    rng: np.random.Generator,
    length: int,
    precision: float = 0.0,
) -> Simulation:
    """Each person stops after `length` items, or at a standard error of `precision`."""
    theta = np.asarray(abilities, dtype=float)
    shape = len(theta), min(length, len(scoring.bank))
    simulation = Simulation(
        items=np.full(shape, NOT_ASKED),
        scores=np.full(shape, NOT_ASKED),
        estimates=np.full(len(theta), scoring.prior.mean, dtype=float),
        standard_errors=np.full(len(theta), scoring.prior.sd, dtype=float),
    )
    if scoring.method == "eap":
        scoring = Scoring(scoring.bank, "eap", _coarsest(scoring, length))
    # A group breaks ties in one order, so a bank that has some needs many groups.
    has_ties = len(np.unique(scoring.bank.difficulty)) < len(scoring.bank)
    size = _GROUP // 20 if has_ties else _GROUP
    for start in range(0, len(theta), size):
        people = np.arange(start, min(start + size, len(theta)))
        _run(simulation, people, scoring, theta, rng, precision)
    return simulation


def _coarsest(scoring: Scoring, length: int) -> Prior:
    """A grid as fine as the posterior's SD and the steepest curve gives EAP to six decimals."""
    bank, prior = scoring.bank, scoring.prior
    slopes = np.sort(bank.discrimination * bank.top_score)[-length:]
    most_information = prior.sd**-2 + slopes @ slopes / 4
    step = float(min(most_information**-0.5, 1 / slopes[-1], 0.5))
    return Prior(prior.mean, prior.sd, max(step, prior.step))


def _blocks(count: int, width: int) -> list[slice]:
    size = max(1, _CELLS // width)
    return [slice(at, at + size) for at in range(0, count, size)]


def _run(
    simulation: Simulation,
    people: Indices,
    scoring: Scoring,
    theta: Floats,
    rng: np.random.Generator,
    precision: float,
) -> None:
    """People whose answers have been the same so far are on one path, which is worked out once."""
    bank, cells = scoring.bank, len(scoring.bank) * (scoring.bank.top_score.max() + 1)
    shuffled = rng.permutation(len(bank))
    place = np.argsort(shuffled)
    path, curves = np.zeros(len(people), np.intp), scoring.start().curves[:, None]
    asked, estimates = np.empty((1, 0), np.intp), np.array([float(scoring.prior.mean)])
    for step in range(simulation.items.shape[1]):
        chosen = np.empty(len(asked), np.intp)
        for block in _blocks(len(asked), len(bank)):
            merit = bank.information(shuffled, estimates[block, None])
            np.put_along_axis(merit, place[asked[block]], -1, axis=1)
            chosen[block] = shuffled[merit.argmax(axis=1)]
        scores = draw_scores(bank, items := chosen[path], theta[people], rng)
        simulation.items[people, step], simulation.scores[people, step] = items, scores

        forks, onward = np.unique(path * cells + scores * len(bank) + items, return_inverse=True)
        parent, answer = np.divmod(forks, cells)
        # Many paths get the same answer to the same item, whose curve is worked out once too.
        distinct, same = np.unique(answer, return_inverse=True)
        added = scoring.curves(distinct[:, None] % len(bank), distinct[:, None] // len(bank))
        path, curves = onward, curves[:, parent]
        asked = np.column_stack([asked[parent], chosen[parent]])
        estimates, errors = np.empty((2, len(forks)))
        for block in _blocks(len(forks), curves.shape[-1]):
            curves[:, block] += added[:, same[block]]
            estimates[block], errors[block] = scoring.estimates(curves[:, block], asked[block])
        simulation.estimates[people] = estimates[path]
        simulation.standard_errors[people] = errors[path]
        going = errors[path] > precision
        people, path = people[going], path[going]
        if len(people) == 0:
            return
