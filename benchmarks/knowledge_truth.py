"""Whether knowledge-space scores tell the truth about people who are tested twice, unchanged.

python -m benchmarks.knowledge_truth [PEOPLE] [FORM ...]

A form is `tower/14+`, `matrices/4-11` and so on, or `quiz`. The exit code is 1 if a target is
missed. `missed_targets` states them.
"""

import sys
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from statistics import fmean, stdev
from unittest.mock import patch

import numpy as np

from halfsplit_engine.comparison.change import measure_change, verdict_of
from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.instruments.matrices import stages
from halfsplit_engine.instruments.quiz.simulated import Pupil
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.shared.graded_people import GradedAbility, hidden_difficulty
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take

FORMS = ("tower/14+", "matrices/12+", "tower/9-13", "tower/4-8", "matrices/4-11", "quiz")
LENGTH_SHARE = {"tower": 18 / 35, "matrices": 22 / 44}
STRANDS, STRAND_LENGTH = 4, 8
MOST_PAIRS = 1000

_draw_clone = stages.show_clone
# Drawing takes most of a session's time, and no simulated person looks at the picture.
_one_clone = cache(lambda template: _draw_clone(template, "test", "benchmark"))


class KnowingPupil(Pupil):
    """`typical` has a state from the quiz's prior; `careless` the same, with 25% slips."""

    POPULATIONS = ("typical", "careless", "graded")

    def __init__(self, bank, population, rng):
        self._bank, self._population, self._rng = bank, population, rng
        model, count = bank.knowledge, len(bank)
        difficulty = model.difficulty + hidden_difficulty(count, 1.1) + rng.normal(0, 0.5, count)
        self._ability = GradedAbility(rng.normal(4, 1.8) - difficulty, 0.8, 0.5, rng)
        self.mastered = self._ability.mastered if population == "graded" else model.prior.draw(rng)

    @cached_property
    def scores(self):
        rates = self._bank.knowledge.rates
        if self._population == "graded":
            known = [self._ability.works_out(item) for item in range(len(self._bank))]
            chances = np.where(known, 1, rates.guess)
        else:
            slip = 0.25 if self._population == "careless" else rates.slip
            chances = np.where(self.mastered, 1 - slip, rates.guess)
        return (self._rng.random(len(chances)) < chances).astype(int)


def knowledge_quiz():
    """Each four-option question needs the one before it in its strand."""
    options = [{"text": str(number), "correct": number == 0} for number in range(4)]
    questions = [
        {"id": f"q{n}", "code": f"q{n}", "kind": "single", "text": f"{n}?", "options": options}
        | {"prerequisites": [f"q{n - 1}"] if n % STRAND_LENGTH else None}
        for n in range(STRANDS * STRAND_LENGTH)
    ]
    return QuizContent(questions=questions, settings={"policy": "knowledge"}).definition("v1")


def definition_of(name):
    instrument, _, form = name.partition("/")
    return INSTRUMENTS[instrument].define(form) if form else knowledge_quiz()


def populations_of(name):
    if name == "quiz":
        return KnowingPupil.POPULATIONS
    return INSTRUMENTS[name.partition("/")[0]].populations


@dataclass
class Retested:
    mastered: np.ndarray
    outcomes: list[SessionResult]


def twice_tested(definition, population, people, seed=1, occasions=2, truth=None):
    """Each session has its own seed, day, slips and guesses.

    People are drawn around the parameters of the definition `truth`, if that is another.
    """
    form = INSTRUMENTS[definition.instrument].compile(definition)
    world = INSTRUMENTS[truth.instrument].compile(truth) if truth else form
    is_quiz, tested = definition.instrument == "quiz", []
    for person in range(people):
        outcomes = []
        for occasion in range(1, occasions + 1):
            bits = np.random.PCG64([seed, person, *population.encode()])
            rng = np.random.Generator(bits)
            if is_quiz:
                taker = KnowingPupil(world.bank, population, rng)
            else:
                taker = world.simulate_taker(population, rng)
            bits.state = bits.jumped(occasion).state
            policy = "knowledge" if is_quiz else "default"
            session = Session(form, Setup(seed=rng.integers(2**63), policy=policy, tutorial=False))
            with patch.object(stages, "show_clone", lambda template, *_: _one_clone(template)):
                take(session, taker)
            outcomes.append(session.result())
        tested.append(Retested(taker.mastered, outcomes))
    return tested


def figures(tested):
    sessions = [(each.mastered, outcome) for each in tested for outcome in each.outcomes]
    changes = [measure_change(*(outcome.score for outcome in each.outcomes)) for each in tested]
    return {
        "asked": fmean(len(outcome.result["records"]) for _, outcome in sessions),
        "misjudged": fmean(_misjudged(truth, outcome.result) for truth, outcome in sessions),
        "claimed": fmean(outcome.result["expected_wrong"] for _, outcome in sessions),
        "covered": fmean(
            outcome.score.interval[0] <= truth.sum() <= outcome.score.interval[1]
            for truth, outcome in sessions
        ),
        "changed": fmean(
            bool(verdict_of(each) != "within_error" or each.gained or each.lost) for each in changes
        ),
        "cautioned": fmean(outcome.score.cautions > 0 for _, outcome in sessions),
        "found": power(tested),
    }


def _misjudged(truth, result):
    return np.count_nonzero(np.isin(list(result["mastery"]), result["mastered"]) != truth)


def power(tested):
    """The share of true changes of 2 SD, give or take a quarter, that are called so.

    One person's first session and another's second are those of someone who changed that much.
    """
    people = [(int(each.mastered.sum()), each.outcomes) for each in tested]
    sd = stdev(count for count, _ in people)
    pairs = [(a, b) for a, b in permutations(people, 2) if abs(abs(b[0] - a[0]) / sd - 2) <= 0.25]
    if not pairs:
        return float("nan")
    return fmean(
        verdict_of(measure_change(before[0].score, after[1].score))
        == ("higher" if now > was else "lower")
        for (was, before), (now, after) in pairs[:: len(pairs) // MOST_PAIRS + 1]
    )


def missed_targets(name, population, row, items):
    instrument = name.partition("/")[0]
    is_typical = population == "typical" and instrument in LENGTH_SHARE
    misses = {
        "covered": row["covered"] < 0.9,
        "changed": row["changed"] > 0.075,
        "claimed": row["misjudged"] > 1.35 * row["claimed"],
        "asked": row["asked"] > LENGTH_SHARE.get(instrument, 1) * items,
        "misjudged": is_typical and row["misjudged"] > 1,
        "found": is_typical and row["found"] < 0.95,
    }
    return [target for target, is_missed in misses.items() if is_missed]


def main(people=200, names=FORMS):
    print(
        "| Form | People | Asked | Misjudged | Claimed | Covered | Called changed | "
        "With a caution | 2 SD found | Missed |"
    )
    print("|---" * 10 + "|")
    any_missed = False
    for name in names:
        for population in populations_of(name):
            tested = twice_tested(definition_of(name), population, people)
            row = figures(tested)
            missed = missed_targets(name, population, row, len(tested[0].mastered))
            any_missed |= bool(missed)
            cells = [f"{row[key]:.1f}" for key in ("asked", "misjudged", "claimed")]
            cells += [f"{row[key]:.1%}" for key in ("covered", "changed")]
            cells += [f"{row[key]:.0%}" for key in ("cautioned", "found")]
            print(f"| {name} | `{population}` | {' | '.join(cells)} | {', '.join(missed)} |")
            sys.stdout.flush()
    return int(any_missed)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 200, tuple(sys.argv[2:]) or FORMS))
