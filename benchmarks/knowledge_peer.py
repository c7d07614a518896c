"""A knowledge-space step beside the knowledgespaces package, on the tower's 765,350 states.

Both start from a uniform prior, take one answer, and pick the item whose mastery is nearest to one
half. With equal slip and guess rates that is also the package's own rule, the largest expected
information gain, so it is timed both ways and credited with the quicker.
"""

import time
from itertools import compress

import numpy as np
from knowledgespaces.assessment.adaptive import select_item_eig
from knowledgespaces.assessment.blim import BLIM, BLIMParams, StatePosterior
from knowledgespaces.structures.knowledge_structure import KnowledgeStructure

from benchmarks.targets import conclude, judge_gain
from benchmarks.timing import timed
from halfsplit_engine.adaptive import Assessment
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.kst.factored import DiagramLikelihood
from halfsplit_engine.kst.likelihood import Evidence
from halfsplit_engine.kst.policies import paper_policy

ERROR_RATE = 0.1
STEPS = 3  # theirs take seconds each
REPEATS = 200
TARGET = 1000


def our_steps(model, state):
    assessment = Assessment(paper_policy(DiagramLikelihood(model.uniform)), seed=1)
    items, masteries = [assessment.choose()], []
    for _ in range(STEPS):
        chances = (1 - ERROR_RATE, ERROR_RATE)
        assessment.ask(items[-1])
        assessment.observe(
            Evidence((items[-1],), *(chances if state[items[-1]] else chances[::-1]))
        )
        items.append(assessment.choose())
        masteries.append(assessment.belief.mastery)
    return items, masteries


def main():
    tower = INSTRUMENTS["tower"]
    model = tower.compile(tower.define("14+")).model
    state = model.uniform.draw(np.random.default_rng(1))
    items, masteries = our_steps(model, state)
    started = time.process_time()
    for _ in range(REPEATS):
        our_steps(model, state)
    ours = (time.process_time() - started) / REPEATS / STEPS

    ids = model.ids
    states = (frozenset(compress(ids, row)) for row in map(bytes, model.diagram.matrix()))
    blim = BLIM(KnowledgeStructure(ids, states), BLIMParams(ERROR_RATE, ERROR_RATE))
    posterior, theirs = StatePosterior.uniform(blim), 0
    for step, mastery in enumerate(masteries):
        asked = [ids[item] for item in items[: step + 1]]
        updating, posterior = timed(posterior.update, asked[-1], bool(state[items[step]]))
        by_mastery, their_mastery = timed(posterior.marginal_mastery)
        by_gain, best = timed(select_item_eig, posterior, None, set(asked))
        theirs += (updating + min(by_mastery, by_gain)) / STEPS
        np.testing.assert_allclose([their_mastery[item] for item in ids], mastery, atol=1e-9)
        # Items that tie may be picked in either order.
        distances = np.abs(mastery[[ids.index(best.item), items[step + 1]]] - 0.5)
        np.testing.assert_allclose(*distances, atol=1e-9)
    figures = (
        f"{blim.n_states:,} states: {ours * 1000:.2f} ms a step, knowledgespaces {theirs:.1f} s; "
        "same mastery and choices"
    )
    judge_gain(figures, theirs / ours, TARGET)


if __name__ == "__main__":
    main()
    conclude()
