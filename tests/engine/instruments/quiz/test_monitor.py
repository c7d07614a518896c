"""Planted faults in the answers of adaptive sessions."""

from datetime import date

import numpy as np
import pytest
from scipy.special import expit

from halfsplit_engine.contract.calibration import CalibrationRequest, SessionLog
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.instruments.quiz.monitor import monitor
from halfsplit_engine.instruments.quiz.plan import Plan
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.irt.policies import administer
from tests.engine.instruments.quiz.sitting import single

GROUPS = {"first": (500, 0), "weaker": (400, -0.8), "tiny": (20, 0)}  # people, and their mean


def watched(seed, drifted=(), unfair=()):
    """Questions 0 to 39 run from easy to hard. A planted fault is one logit."""
    rng, difficulty = np.random.default_rng(seed), np.linspace(-2, 2, 40)
    questions = [
        single(n, parameters={"difficulty": b, "discrimination": 1.3})
        for n, b in enumerate(difficulty)
    ]
    settings = {"max_length": 12, "precision": None, "exposure_pool": 10}
    definition = QuizContent(questions=questions, model="2pl", settings=settings).definition("1")
    form, logs = compile_definition(definition), []
    for group, (people, mean) in GROUPS.items():
        true = difficulty.copy()
        true[list(drifted)] -= 1
        true[list(unfair)] += group == "weaker"
        for theta in rng.normal(mean, 1, people):
            knows = rng.random(40) < expit(1.3 * (theta - true))
            setup = Setup(seed=len(logs), policy="default")
            policy = Plan(form.bank, setup).policy()
            found = administer(policy, knows.astype(int).item, setup.seed).belief
            records = [
                {"id": f"q{item}", "score": score, "verdict": ("incorrect", "correct")[score]}
                for item, score in zip(found.items, found.scores, strict=True)
            ]
            result = SessionResult.model_construct(result={"records": records})
            logs.append(SessionLog(setup=setup, result=result, group=group))
    request = CalibrationRequest(definition=definition, sessions=logs, today=date(2030, 1, 1))
    return monitor(request, lambda phase, done: None)


def is_flagged(shift):
    return shift is not None and shift.size != "negligible"


def test_planted_faults_are_found_and_a_weaker_group_is_not_one():
    result = watched(0, drifted=[22], unfair=[15, 18])
    assert [group.name for group in result.groups] == ["first", "weaker"]
    by_id = {question.id: question for question in result.questions}
    assert {question.id for question in result.questions[:3]} == {"q22", "q15", "q18"}
    drift = by_id.pop("q22").drift
    assert is_flagged(drift) and abs(drift.value + 1) < 3 * drift.standard_error
    for name in ("q15", "q18"):
        [difference] = by_id.pop(name).differences
        assert is_flagged(difference) and abs(difference.value - 1) < 3 * difference.standard_error
    assert sum(any(map(is_flagged, [it.drift, *it.differences])) for it in by_id.values()) <= 2
    assert round(sum(question.exposure for question in result.questions), 6) == 12


@pytest.mark.slow
def test_over_many_samples_few_sound_questions_are_flagged_and_most_faults_are():
    flagged = {True: [], False: []}
    for seed in range(1, 11):
        for question in watched(seed, drifted=[22], unfair=[15, 18]).questions:
            if question.drift:
                is_planted = question.id in ("q22", "q15", "q18")
                shifts = [question.drift, *question.differences]
                flagged[is_planted].append(any(map(is_flagged, shifts)))
    assert np.mean(flagged[False]) <= 0.05 and np.mean(flagged[True]) >= 0.9
