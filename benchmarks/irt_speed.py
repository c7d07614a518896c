"""Adaptive steps and simulations beside catsim, and a quiz of 50,000 questions.

Both programs do the same work: a 3PL bank, maximum information, and maximum likelihood within
-6..6 for 20 items. Times are CPU time on one thread.
"""

import numpy as np
from catsim import ItemBank
from catsim.estimation import NumericalSearchEstimator
from catsim.initialization import FixedPointInitializer
from catsim.selection import MaxInfoSelector
from catsim.simulation import Simulator
from catsim.stopping import TestLengthStopper
from threadpoolctl import threadpool_limits

from benchmarks.targets import conclude, judge_gain
from benchmarks.timing import timed
from halfsplit_engine.adaptive import Assessment, never
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.irt.estimation import Answer, Scoring
from halfsplit_engine.irt.items import Logistic
from halfsplit_engine.irt.policies import adaptive_test
from halfsplit_engine.irt.simulation import draw_scores, simulate
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take

LENGTH = 20


def banks(size, rng):
    a, b, c = rng.uniform(0.7, 2, size), rng.normal(0, 1.2, size), rng.uniform(0, 0.25, size)
    theirs = ItemBank(np.column_stack([a, b, c, np.ones(size)]))
    return Scoring(Logistic(b, a, c), "ml", bounds=(-6, 6)), theirs


def agreement(scoring, items, scores, ours, theirs):
    """Whether the estimates agree. Where they don't, catsim must have found a lower peak."""
    if abs(ours - theirs) < 0.002:
        return True
    heights = scoring.bank.log_probability(np.c_[items], np.c_[scores], np.array([ours, theirs]))
    assert heights[:, 0].sum() >= heights[:, 1].sum() - 1e-6, (ours, theirs)
    return False


def our_steps(scoring, scores):
    assessment = Assessment(adaptive_test(scoring, never), seed=0)
    abilities, items = [], [assessment.choose()]
    for _ in range(LENGTH):
        assessment.ask(items[-1])
        assessment.observe(Answer(items[-1], scores[items[-1]]))
        abilities.append(assessment.belief)
        items.append(assessment.choose())
    return abilities, items[1:]


def their_steps(bank, abilities):
    """On the same histories. Selection starts from our estimate, so that it can be compared."""
    estimator, selector, steps = NumericalSearchEstimator(), MaxInfoSelector(), []
    for ability in abilities:
        given = {"item_bank": bank, "administered_items": list(ability.items)}
        answers = [bool(score) for score in ability.scores]
        estimate = estimator.estimate(**given, response_vector=answers, est_theta=0.0)
        steps.append((estimate, selector.select(**given, est_theta=ability.estimate)))
    return steps


def compare_steps(size, people, target):
    rng = np.random.default_rng(1)
    scoring, bank = banks(size, rng)
    ours = theirs = 0
    agreed = []
    for theta in rng.normal(size=people):
        scores = draw_scores(scoring.bank, np.arange(size), theta, rng).tolist()
        our_time, (abilities, items) = timed(our_steps, scoring, scores)
        their_time, steps = timed(their_steps, bank, abilities)
        ours, theirs = ours + our_time, theirs + their_time
        assert items == [item for _, item in steps]
        agreed += [
            agreement(scoring, ability.items, ability.scores, ability.estimate, estimate)
            for ability, (estimate, _) in zip(abilities, steps, strict=True)
            if len(set(ability.scores)) > 1  # otherwise catsim gives no ML estimate
        ]
    to_ms = 1000 / people / LENGTH
    figures = (
        f"a step on {size:,} items: {ours * to_ms:.2f} ms, catsim {theirs * to_ms:.2f} ms; "
        f"same items; {np.mean(agreed):.1%} agree"
    )
    judge_gain(figures, theirs / ours, target)


def compare_simulations(people=1000, size=300, target=50):
    rng = np.random.default_rng(2)
    scoring, bank = banks(size, rng)
    truth = rng.normal(size=people)
    agents = FixedPointInitializer(0), MaxInfoSelector(), NumericalSearchEstimator()
    simulator = Simulator(bank, truth, *agents, TestLengthStopper(max_items=LENGTH))
    theirs, _ = timed(simulator.simulate)
    ours, simulation = timed(simulate, scoring, truth, rng, LENGTH)
    agreed = [
        agreement(scoring, items, scores, scoring.of(items, scores).estimate, estimate)
        for items, scores, estimate in zip(
            simulator.administered_items,
            np.array(simulator.response_vectors, dtype=int),
            simulator.latest_estimations,
            strict=True,
        )
    ]
    rmse = np.sqrt(np.mean((simulation.estimates - truth) ** 2))
    figures = (
        f"{people:,} people: {ours:.2f} s, catsim {theirs:.1f} s; "
        f"RMSE {rmse:.3f} and {simulator.rmse:.3f}; {np.mean(agreed):.1%} agree"
    )
    judge_gain(figures, theirs / ours, target)


def largest_quiz(size=50_000):
    rng = np.random.default_rng(3)
    options = [{"text": f"Option {number}", "correct": number == 0} for number in range(4)]
    common = {"kind": "single", "text": "A question of ordinary length. " * 3, "options": options}
    questions = [
        common | {"id": str(n), "topic": str(n % 6), "parameters": {"difficulty": rng.normal()}}
        for n in range(size)
    ]
    definition = QuizContent(questions=questions).definition("1")
    compiling, form = timed(compile_definition, definition)
    print(f"a quiz of {size:,} questions compiles in {compiling:.2f} s")
    for policy in ("default", "stradaptive"):
        session = Session(form, Setup(seed=1, policy=policy))
        seconds, log = timed(take, session, form.simulate_taker("typical", rng))
        print(f"  a whole step of {policy}: {seconds / len(log) * 1000:.1f} ms")


if __name__ == "__main__":
    with threadpool_limits(1):
        compare_steps(300, people=100, target=5)
        compare_steps(30_000, people=5, target=20)
        compare_simulations()
        largest_quiz()
    conclude()
