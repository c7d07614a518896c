"""How often simulated people are called changed, when they did not change and when they did.

python -m benchmarks.false_change [PEOPLE] [INSTRUMENT ...]
"""

import sys
from dataclasses import dataclass
from itertools import permutations
from statistics import fmean, stdev

import numpy as np

from halfsplit_engine.comparison.change import measure_change, verdict_of
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.scores import MainScore
from halfsplit_engine.instruments.quiz.simulated import Pupil
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.tasks.simulated import TaskTaker
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take

KNOWLEDGE_QUIZ = "knowledge-quiz"
TASKS = ("cpt", "flanker", "nback", "plt", "sopt", "sternberg")
# Typical people first, then those whom the model expects least.
POPULATIONS = {
    "tower": ("typical", "impaired", "uneven"),
    "matrices": ("typical", "impaired", "careless", "unstructured"),
    KNOWLEDGE_QUIZ: ("typical",),
    "quiz": ("typical", "weak", "uneven"),
    **dict.fromkeys(TASKS, ("typical", "impaired")),
}
STRANDS, STRAND_LENGTH = 4, 8


@dataclass
class Retested:
    truth: float
    first: MainScore
    second: MainScore


class KnowingPupil(Pupil):
    """Has a state from the quiz's own prior, and slips and guesses at its rates."""

    def __init__(self, bank, rng):
        self._bank, self._rng = bank, rng
        self._state = bank.knowledge.mixture.prior().draw(rng)

    def draw_answers(self):
        rates = self._bank.knowledge.rates
        chances = np.where(self._state, 1 - rates.slip, rates.guess)
        self.scores = (self._rng.random(len(chances)) < chances).astype(int)


def knowledge_quiz():
    """Each four-option question needs the one before it in its strand."""
    options = [{"text": str(number), "correct": number == 0} for number in range(4)]
    questions = [
        {"id": f"q{n}", "code": f"q{n}", "kind": "single", "text": f"{n}?", "options": options}
        | {"prerequisites": [f"q{n - 1}"] if n % STRAND_LENGTH else None}
        for n in range(STRANDS * STRAND_LENGTH)
    ]
    content = QuizContent(questions=questions, settings={"policy": "knowledge"})
    return INSTRUMENTS["quiz"].compile(content.definition("v1"))


def form_and_policy(name):
    """The oldest people's form, or the uncalibrated bank, under the default policy."""
    if name == KNOWLEDGE_QUIZ:
        return knowledge_quiz(), "knowledge"
    instrument = INSTRUMENTS[name]
    form = instrument.simulated_forms[-1 if instrument.forms else 0]
    return instrument.compile(instrument.define(form)), instrument.policies[0]


def truth_of(taker):
    if isinstance(taker, TaskTaker):
        return float(taker._effects[0])
    return taker.ability if type(taker) is Pupil else float(taker._state.sum())


def twice_tested(name, population, people):
    """The people with two usable scores. Each session has its own seed, slips and guesses."""
    (form, policy), found = form_and_policy(name), []
    for person in range(people):
        rng = np.random.default_rng([1, POPULATIONS[name].index(population), person])
        if name == KNOWLEDGE_QUIZ:
            taker = KnowingPupil(form.bank, rng)
        else:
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
