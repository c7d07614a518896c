from datetime import date

import numpy as np
import pytest

from benchmarks.knowledge_truth import figures, twice_tested
from benchmarks.tower_calibration import calibrated_on
from halfsplit_engine.contract.calibration import CalibrationRequest, SessionLog
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.tower import TowerOptions
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.shared.recalibration import recalibrate
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take

TOWER = INSTRUMENTS["tower"]
DEFINITION = TOWER.define("4-8")


def request(definition=DEFINITION, **fields):
    return CalibrationRequest(definition=definition, today=date(2026, 1, 1), **fields)


@pytest.fixture(scope="module")
def sessions():
    form, logs = TOWER.compile(DEFINITION), []
    for person in range(12):
        setup = Setup(seed=person, policy="default", tutorial=False)
        take(session := Session(form, setup), form.simulate_taker("impaired", rng(person)))
        logs.append((session, SessionLog(setup=setup, result=session.result())))
    return logs


def rng(seed):
    return np.random.default_rng(seed)


def shares(result):
    return {change.of: change.new for change in result.population if change.name == "weight"}


@pytest.fixture(scope="module")
def on_graded():
    return calibrated_on(DEFINITION, "graded_healthy", people=120)[0]


def test_a_narrow_graded_sample_narrows_the_graded_part_and_is_then_predicted_better(on_graded):
    assert on_graded.fit.converged
    assert sum(shares(on_graded).values()) == pytest.approx(1)
    assert min(shares(on_graded).values()) >= 0.03
    assert on_graded.replay.new.log_loss < on_graded.replay.old.log_loss
    (spread,) = (it for it in on_graded.population if it.name == "standard_deviation")
    assert spread.new < 0.7 * spread.old


def test_each_kind_gets_its_largest_share_from_a_sample_of_its_own_people():
    populations = {"graded": "graded", "structured": "typical", "replanning": "replanning"}
    by_sample = {
        kind: shares(calibrated_on(DEFINITION, population, people=120)[0])
        for kind, population in populations.items()
    }
    for kind in by_sample:
        assert max(by_sample, key=lambda sample: by_sample[sample][kind]) == kind, by_sample


@pytest.mark.parametrize("population", ["graded_healthy", "impaired"])
def test_the_calibrated_test_is_honest_about_its_own_people_and_others(on_graded, population):
    row = figures(twice_tested(on_graded.definition, population, 40, truth=DEFINITION))
    assert row["covered"] >= 0.9
    assert row["changed"] <= 0.075
    assert row["misjudged"] <= 1.35 * row["claimed"]


def test_the_fit_scores_stored_moves_as_their_sessions_did(sessions):
    beliefs = [session.run.stages[-1].assessment.belief for session, _ in sessions]
    expected = sum(belief.log_evidence for belief in beliefs)
    result = recalibrate(request(sessions=[log for _, log in sessions]))
    assert result.fit.old_log_likelihood == pytest.approx(expected, abs=0.02)


def test_the_new_definition_holds_the_whole_fit_and_a_small_sample_moves_it_little(sessions):
    logs = [log for _, log in sessions]
    first = recalibrate(request(sessions=logs))
    again = recalibrate(request(first.definition, sessions=logs))
    assert again.fit.old_log_likelihood == pytest.approx(first.fit.log_likelihood, abs=1e-4)
    assert [shares(each)["reserve"] for each in (first, again)] == pytest.approx([0.3, 0.3], 1e-4)
    assert "too_few_people" in {finding.code for finding in first.findings}
    for each in (parameter for item in first.items for parameter in item.parameters):
        assert abs(each.new - each.old) < (1.5 if each.name == "difficulty" else 0.2)
    old, new = (
        TOWER.compile(each).model.policy("default", TowerOptions()).start().mastery.sum()
        for each in (DEFINITION, first.definition)
    )
    assert 5 < new < old


def test_a_file_of_right_and_wrong_is_refused_since_it_holds_no_moves():
    with pytest.raises(Refused, match="moves"):
        recalibrate(request(answers_file=b"a,b\n1,0"))
