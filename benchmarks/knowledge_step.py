"""A knowledge-space step on the diagram, beside dense NumPy on the same 765,350 states.

A step takes one observation, checks the stopping rule and picks the next item. The tower's whole
mixture is then timed beside the one-part model of release 0.1, on the same moves.
"""

import time
import tracemalloc
from functools import partial

import numpy as np

from benchmarks.targets import conclude, judge
from halfsplit_engine.adaptive import Assessment
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.tower import TowerOptions
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.tower.attempt import scored_moves
from halfsplit_engine.kst.dense import DenseLikelihood
from halfsplit_engine.kst.factored import DiagramLikelihood
from halfsplit_engine.kst.likelihood import Evidence
from halfsplit_engine.kst.policies import default_policy
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import simulated_log, take

TOWER = INSTRUMENTS["tower"]
DEFINITION = TOWER.define("14+")
PEOPLE = 8
MOST_TIMES_ONE_PART = 3


def evidence(item, state):
    return Evidence((item,), 0.95, 0.1) if state[item] else Evidence((item,), 0.05, 0.9)


def assess(policy, state):
    """The seconds of each step, the items asked and the final mastery."""
    assessment, seconds = Assessment(policy, seed=1), []
    item = assessment.choose()
    while item is not None:
        started = time.process_time()
        assessment.ask(item)
        assessment.observe(evidence(item, state))
        item = assessment.choose()
        seconds.append(time.process_time() - started)
    return seconds, assessment.asked, assessment.belief.mastery


def assess_by_matrix(matrix, prior, state, asked):
    """The textbook form, a matrix of floats, let off the stopping rule and the selection."""
    likelihood, seconds = prior.copy(), []
    for item in asked:
        started = time.process_time()
        observed = evidence(item, state)
        likelihood *= observed.if_not + (observed.if_mastered - observed.if_not) * matrix[item]
        likelihood /= likelihood.sum()
        mastery = matrix @ likelihood
        seconds.append(time.process_time() - started)
    return seconds, mastery


def compare_steps(model):
    dense = DenseLikelihood(*model.diagram.list_states(model.prior.edge_weights))
    matrix = np.array([dense.structure.holding(item) for item in range(35)], dtype=float)
    policies = [default_policy(start, 0.8) for start in (DiagramLikelihood(model.prior), dense)]
    seconds = {"diagram": [], "dense, packed": [], "dense, matrix": []}
    rng = np.random.default_rng(1)
    for _ in range(PEOPLE):
        state = model.prior.draw(rng)
        quick, asked, mastery = assess(policies[0], state)
        packed, asked_densely, mastery_densely = assess(policies[1], state)
        plain, mastery_plainly = assess_by_matrix(matrix, dense.probabilities, state, asked)
        assert asked == asked_densely
        np.testing.assert_allclose([mastery_densely, mastery_plainly], [mastery] * 2, atol=1e-9)
        for name, times in zip(seconds, (quick, packed, plain), strict=True):
            seconds[name] += times
    for name, times in seconds.items():
        ratio = np.mean(times) / np.mean(seconds["diagram"])
        print(f"{name:14} {np.mean(times) * 1000:7.3f} ms a step  {ratio:5.1f}x the diagram's")


def seconds_for(policy, weigh, attempts):
    """Every scored move is weighed, and after each problem the policy stops or picks."""
    assessment, started = Assessment(policy, seed=1), time.process_time()
    for item, moves in attempts:
        assessment.ask(item)
        for move in moves:
            assessment.observe(weigh(*move))
        assessment.choose()
    return time.process_time() - started


def compare_with_one_part(form):
    model, sessions = form.model, []
    for person, population in enumerate(["typical", "graded"] * PEOPLE):
        session = Session(form, Setup(seed=person, policy="default", tutorial=False))
        take(session, form.simulate_taker(population, np.random.default_rng(person)))
        sessions.append(
            [
                (model.process.item[it.start], [(it.start, *m) for m in scored_moves(it.start, it)])
                for it in session.run.stages[-1].attempts
            ]
        )
    # Neither may stop early, so both pick after every problem.
    content = model.content.model_copy(update={"error_limit": 0, "most_items": len(model.ids)})
    mixture = type(model)(content).policy("default", TowerOptions()), model.trial
    one_part = (
        default_policy(DiagramLikelihood(model.prior), 0),
        partial(model.process.evidence, "pre"),
    )
    rounds = [
        [[seconds_for(*side, attempts) for side in (mixture, one_part)] for attempts in sessions]
        for _ in range(3)
    ]
    moves = sum(len(moves) for attempts in sessions for _, moves in attempts)
    now, before = np.min(rounds, axis=0).sum(axis=0) * 1000 / moves
    figures = f"the mixture    {now:7.3f} ms a move {now / before:5.1f}x one part's {before:.3f} ms"
    judge(figures, f"at most {MOST_TIMES_ONE_PART}x", now <= MOST_TIMES_ONE_PART * before)


def session_memory(form):
    setup = Setup(seed=1, policy="fixed")
    log = simulated_log(DEFINITION, setup, "typical", 1)
    Session(form, setup, log).result()  # what sessions share is built once
    tracemalloc.start()
    sessions = [Session(form, setup, log) for _ in range(20)]
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(f"a session of all 35 problems, {len(log)} steps: {held / len(sessions) / 1024:.0f} KB")


if __name__ == "__main__":
    form = TOWER.compile(DEFINITION)
    diagram = form.model.diagram
    print(f"{diagram.state_count:,} states, {diagram.node_count} nodes")
    compare_steps(form.model)
    session_memory(form)
    compare_with_one_part(form)
    conclude()
