"""A short run of `benchmarks.real_answers`: one fold, and at most 100 of its people."""

import pytest

from benchmarks.real_answers import DATA_SETS, MOST_BEHIND_RASCH, compare


@pytest.mark.parametrize("name", DATA_SETS)
def test_a_calibrated_test_predicts_real_answers_as_well_as_rasch(shared_data, name):
    rows = compare(DATA_SETS[name](shared_data), folds=1, most_tested=100)
    calibrated = rows["Calibrated"]
    assert calibrated["log_loss"] < calibrated["rasch"] + MOST_BEHIND_RASCH
    assert calibrated["log_loss"] < min(rows[name]["log_loss"] for name in ("Uncalibrated", "0.1"))
    for count, solved, claimed in (calibrated["surely_not"], calibrated["surely"]):
        assert count > 0
        assert abs(solved - claimed) < 0.03 + 3 * (claimed * (1 - claimed) / count) ** 0.5
