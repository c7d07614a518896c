"""A knowledge-space step as the items grow tenfold and the diagram's width stays the same.

The structure is a row of independent units of ten items, so each unit's mastery can be checked by
listing its own states.
"""

import numpy as np

from benchmarks.targets import conclude, judge
from benchmarks.timing import timed
from halfsplit_engine.adaptive import Assessment
from halfsplit_engine.kst.dense import DenseLikelihood
from halfsplit_engine.kst.diagram import Diagram
from halfsplit_engine.kst.factored import DiagramLikelihood
from halfsplit_engine.kst.likelihood import Evidence
from halfsplit_engine.kst.policies import default_policy
from halfsplit_engine.kst.prerequisites import Prerequisites
from halfsplit_engine.kst.priors import uniform_prior

# Each item's prerequisites within its unit.
UNIT = [[], [], [0], [0, 1], [1], [2, 3], [3, 4], [2, 4], [5, 6], [6, 7]]
STEPS = 10
PEOPLE = 20
MOST_GROWTH = 13  # for ten times the items


def diagram_of(units):
    starts = range(0, units * len(UNIT), len(UNIT))
    return Diagram(Prerequisites([[[at + n for n in needs]] for at in starts for needs in UNIT]))


def evidence(item, mastered):
    return Evidence((item,), 0.95, 0.1) if mastered else Evidence((item,), 0.05, 0.9)


def take_steps(assessment, state):
    for _ in range(STEPS):
        assessment.ask(item := assessment.choose())
        assessment.observe(evidence(item, state[item]))


def check_by_unit(assessment, state):
    unit = diagram_of(1)
    listed = DenseLikelihood(*unit.list_states(uniform_prior(unit).edge_weights))
    beliefs = [listed] * (len(state) // len(UNIT))
    for item in assessment.asked:
        number, place = divmod(item, len(UNIT))
        beliefs[number] = beliefs[number].updated(evidence(place, state[item]))
    expected = np.concatenate([belief.mastery for belief in beliefs])
    np.testing.assert_allclose(assessment.belief.mastery, expected, atol=1e-9)


def main():
    rng, before = np.random.default_rng(1), None
    for units in (3, 30, 300):
        prior, seconds = uniform_prior(diagram := diagram_of(units)), 0
        policy = default_policy(DiagramLikelihood(prior), error_limit=0)
        Assessment(policy, seed=0).choose()  # what sessions share is built once
        for person in range(PEOPLE):
            assessment, state = Assessment(policy, person), prior.draw(rng)
            seconds += timed(take_steps, assessment, state)[0] / PEOPLE / STEPS
        check_by_unit(assessment, state)
        width = max(len(layer.children) for layer in diagram.layers)
        figures = f"{diagram.item_count:5,} items, width {width}: {seconds * 1000:.2f} ms"
        if before:
            figures += f", {seconds / before:.1f}x the last"
            judge(figures, f"under {MOST_GROWTH}x", seconds < MOST_GROWTH * before)
        else:
            print(figures)
        before = seconds


if __name__ == "__main__":
    main()
    conclude()
