"""How often simulated people are called changed, when they did not change and when they did.

python -m benchmarks.false_change [PEOPLE] [INSTRUMENT ...]

Knowledge spaces have their own benchmark, knowledge_truth.
"""

import sys
from dataclasses import dataclass
from itertools import permutations
from statistics import fmean, stdev

import numpy as np

from halfsplit_engine.comparison.change import measure_change, verdict_of
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.scores import MainScore
from halfsplit_engine.instruments.quiz.simulated import Pupil
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.tasks.simulated import TaskTaker
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take

TASKS = ("cpt", "flanker", "nback", "plt", "sopt", "sternberg")
# Typical people first, then those whom the model expects least.
POPULATIONS = {
    "quiz": ("typical", "weak", "uneven"),
    **dict.fromkeys(TASKS, ("typical", "impaired")),
}


@dataclass
class Retested:
    truth: float
    first: MainScore
    second: MainScore


def form_and_policy(name):
    """The oldest people's form, or the uncalibrated bank, under the default policy."""
    instrument = INSTRUMENTS[name]
    form = instrument.simulated_forms[-1 if instrument.forms else 0]
    return instrument.compile(instrument.define(form)), instrument.policies[0]


def truth_of(taker):
    if isinstance(taker, TaskTaker):
        return float(taker._effects[0])
    return taker.ability


def twice_tested(name, population, people):
    """The people with two usable scores. Each session has its own seed, slips and guesses."""
    (form, policy), found = form_and_policy(name), []
    for person in range(people):
        rng = np.random.default_rng([1, POPULATIONS[name].index(population), person])
        taker = form.simulate_taker(population, rng)
        scores = []
        for seed in rng.integers(2**63, size=2).tolist():
            if isinstance(taker, Pupil):
                taker.draw_answers()
            session = Session(form, Setup(seed=seed, policy=policy, tutorial=False))
            take(session, taker)
            scores.append(session.result().score)
        if all(score and score.usable for score in scores):
            found.append(Retested(truth_of(taker), *scores))
    return found


def false_shares(people):
    """Called changed, and given any single gain or loss."""
    changes = [measure_change(each.first, each.second) for each in people]
    return (
        fmean(verdict_of(change) != "within_error" for change in changes),
        fmean(bool(change.gained or change.lost) for change in changes),
    )


def power(people, size):
    """The share of true changes of `size` SDs, give or take a quarter, that are called so.

    One person's first session and another's second are those of someone who changed that much.
    """
    sd = stdev(each.truth for each in people)
    return fmean(
        verdict_of(measure_change(before.first, after.second))
        == ("higher" if after.truth > before.truth else "lower")
        for before, after in permutations(people, 2)
        if abs(abs(after.truth - before.truth) / sd - size) <= 0.25
    )


def main(people=200, names=tuple(POPULATIONS)):
    print("| Instrument | Population | People | Called changed | Any gain or loss | 1 SD | 2 SD |")
    print("|---|---|---|---|---|---|---|")
    for name in names:
        for population in POPULATIONS[name]:
            tested = twice_tested(name, population, people)
            changed, skills = false_shares(tested)
            cells = [f"{changed:.1%}", f"{skills:.1%}" if tested[0].first.mastery else "–"]
            cells += [f"{power(tested[:200], size):.0%}" for size in (1, 2)]
            print(f"| {name} | {population} | {len(tested)} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200, tuple(sys.argv[2:]) or tuple(POPULATIONS))
