"""Blueprints, enemies, exposure and seeds, and the simulation of them all."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.instruments.quiz.design import Crowd
from halfsplit_engine.instruments.quiz.rehearsal import rehearse, simulate_designs
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.irt.assembly import Quota, Quotas
from tests.engine.instruments.quiz.sitting import Sitting, compiled, single


def calibrated(size=60, seed=0):
    rng = np.random.default_rng(seed)
    return [
        single(
            n,
            code=f"c{n}",
            topic=f"T{n % 3}",
            tags=["picture"] * (n % 5 == 0),
            enemies=[f"C{n + 1}"] * (n % 4 == 0),
            parameters={"difficulty": rng.normal(), "discrimination": rng.uniform(0.6, 2.4)},
        )
        for n in range(size)
    ]


BLUEPRINT = [
    {"of": "topic", "name": "T0", "least": 5},
    {"of": "topic", "name": "T1", "most": 2},
    {"of": "tag", "name": "Picture", "least": 3, "most": 4},
]
RULES = {"blueprint": BLUEPRINT, "max_length": 10, "min_length": 3, "precision": 0.6}


@pytest.mark.parametrize("seed", range(20))
def test_a_shadow_test_is_the_best_that_brute_force_finds(seed):
    rng = np.random.default_rng(seed)
    quotas = [
        Quota(rng.choice(11, 5, replace=False).tolist(), least, least + rng.integers(2))
        for least in rng.integers(0, 4, 3)
    ]
    merit, rules = rng.uniform(0.1, 1, 11), Quotas(11, quotas)
    tests = [
        test
        for size in range(1, 6)
        for test in combinations(range(11), size)
        if all(it.least <= len(set(it.items) & set(test)) <= it.most for it in quotas)
    ]
    assert rules.can_be_met(np.ones(11, bool), 5) == bool(tests)
    if tests:
        asked = [tests[0][0]]
        best = max(merit[list(test)].sum() for test in tests if asked[0] in test)
        candidates = rules.allowed(np.ones(11, bool), asked)
        rest = rules.shadow(candidates, merit[candidates], asked, 5)
        assert merit[asked].sum() + merit[[] if rest is None else rest].sum() >= 0.985 * best


def test_every_session_keeps_the_blueprint_and_parts_enemies_however_early_it_could_stop():
    for person in rehearse(compiled(calibrated(), "2pl", **RULES).bank, Crowd(people=40, sd=2)):
        topics = Counter(item % 3 for item in person.items)
        assert topics[0] >= 5 and topics[1] <= 2 and len(person.items) <= 10
        assert 3 <= sum(item % 5 == 0 for item in person.items) <= 4
        assert not any(item % 4 == 0 and item + 1 in person.items for item in person.items)


def test_a_length_too_short_for_the_blueprint_grows_to_the_least_that_meets_it():
    sitting = Sitting(compiled(calibrated(), "2pl", **RULES), max_length=4)
    sitting.finish()
    assert [record.topic for record in sitting.result.records] == ["T0"] * 5


def test_a_quiz_ends_when_its_rules_leave_nothing_to_ask():
    few = [{"of": "topic", "name": f"T{n}", "most": n} for n in range(3)]
    sitting = Sitting(compiled(calibrated(), "2pl", blueprint=few))
    assert sitting.finish().quiz.summary.ending == "pool_exhausted"
    assert len(sitting.result.records) == 3


@pytest.mark.parametrize("sd", [0, 1])
def test_no_question_passes_the_maximum_exposure_even_among_identical_people(sd):
    def highest(**settings):
        bank = compiled(calibrated(), "2pl", max_length=6, exposure="none", **settings).bank
        people = rehearse(bank, Crowd(people=600, sd=sd))
        return max(Counter(item for person in people for item in person.items).values()) / 600

    assert highest(max_exposure=0.3) <= 0.3 + 3 * (0.3 * 0.7 / 600) ** 0.5 < 0.9 < highest()


def test_seeds_are_asked_and_change_no_score():
    seeds = [single(n, unscored=True, enemies=["c1"]) for n in range(100, 104)]
    form, results = compiled([*seeds, *calibrated()], "2pl", pass_mark=0.5), []
    for knows_seeds in (True, False):
        sitting = Sitting(form)
        sitting.finish(lambda item, k=knows_seeds: k if len(item.text) > 11 else len(item.text) % 2)
        asked = [record for record in sitting.result.records if record.why == "seed"]
        assert [(it.score, it.points) for it in asked] == [(None, 0)] * 2
        assert "q1" not in [record.id for record in sitting.result.records]
        results.append((sitting.result.summary(), sitting.session.result().counts))
    assert results[0] == results[1]


@pytest.mark.parametrize("settings", [{"pass_mark": 0.6}, RULES | {"max_exposure": 0.7}])
def test_a_simulated_person_gets_what_a_real_session_gives_for_the_same_answers(settings):
    form = compiled(calibrated(), "2pl", **settings)
    for person in rehearse(form.bank, Crowd(people=8)):
        sitting = Sitting(form, seed=person.setup.seed)
        for score in person.scores:
            sitting.answer(right=score)
        result = sitting.result
        assert sitting.item is None
        assert [record.id for record in result.records] == [f"q{item}" for item in person.items]
        assert (result.estimate, result.standard_error) == (person.estimate, person.standard_error)


def test_the_figures_of_a_simulation_agree_with_theory():
    contents = [
        QuizContent(questions=calibrated(), model="2pl", settings=settings).model_dump(mode="json")
        for settings in ({"precision": 0.5, "pass_mark": None}, {"precision": 0.35})
    ]
    rough, fine = simulate_designs(contents, Crowd(people=500), lambda share: None).designs
    assert rough.mean_length < fine.mean_length
    for design in (rough, fine):
        # With the true prior, a posterior's SD is its error, and its mean is drawn inwards.
        assert design.rmse == pytest.approx(design.mean_standard_error, rel=0.1)
        assert design.by_ability[0].bias > 0 > design.by_ability[-1].bias
        assert sum(it.exposure for it in design.questions) == pytest.approx(design.mean_length)


def test_a_bank_that_was_scored_as_rasch_against_its_parameters_is_renewed():
    quiz = INSTRUMENTS["quiz"]
    ignored = QuizContent(questions=calibrated()).definition("1")
    assert quiz.renewed(ignored).content["model"] == "2pl"
    chosen = QuizContent(questions=calibrated(), settings={"model": "rasch"}).definition("1")
    assert quiz.renewed(chosen) is None
