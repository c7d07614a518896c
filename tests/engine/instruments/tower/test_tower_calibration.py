from datetime import date

import numpy as np
import pytest

from benchmarks.tower_calibration import TOWER, compare
from halfsplit_engine.contract.calibration import CalibrationRequest, SessionLog
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.tower import TowerOptions
from halfsplit_engine.instruments.shared.recalibration import recalibrate
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take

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


def test_true_parameters_are_approached_and_the_calibrated_test_misjudges_less():
    result, rows, _ = compare("4-8", calibrated_on=300, tested_on=100)
    old, new = rows["old"], rows["new"]
    assert result.fit.converged
    for error in ("slip_error", "guess_error", "mastery_error"):
        assert new[error] < 0.8 * old[error]
    assert new["misjudged"] < 0.85 * old["misjudged"]
    assert result.replay.new.log_loss < result.replay.old.log_loss


def test_the_fit_scores_stored_moves_as_their_sessions_did(sessions):
    beliefs = [session.run.stages[-1].assessment.belief for session, _ in sessions]
    expected = sum(belief.sharp[0].log_evidence for belief in beliefs)
    result = recalibrate(request(sessions=[log for _, log in sessions]))
    assert result.fit.old_log_likelihood == pytest.approx(expected, abs=1e-3)


def test_the_new_definition_holds_the_whole_fit_and_a_small_sample_moves_it_little(sessions):
    logs = [log for _, log in sessions]
    first = recalibrate(request(sessions=logs))
    again = recalibrate(request(first.definition, sessions=logs))
    assert again.fit.old_log_likelihood == pytest.approx(first.fit.log_likelihood, abs=1e-4)
    assert "too_few_people" in {finding.code for finding in first.findings}
    assert max(abs(each.new - each.old) for item in first.items for each in item.parameters) < 0.2
    old, new = (
        TOWER.compile(each).model.policy("default", TowerOptions()).start().mastery.sum()
        for each in (DEFINITION, first.definition)
    )
    assert 5 < new < old


def test_a_file_of_right_and_wrong_is_refused_since_it_holds_no_moves():
    with pytest.raises(Refused, match="moves"):
        recalibrate(request(answers_file=b"a,b\n1,0"))
