from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from halfsplit_engine.instruments.tasks.measures import accuracy_contrast, slope, time_contrast
from halfsplit_engine.instruments.tasks.rules import SpeedRules
from halfsplit_engine.instruments.tasks.speed import speed_of
from tests.engine.instruments.tasks.people import observed, response_times
from tests.engine.instruments.tasks.sitting import Sitting

RULES = SpeedRules(level=8, level_effect=0.06)


def answered(name, answer):
    """`answer(level, trial, right response, number)` gives a response and its time."""
    sitting, numbers = Sitting(name), count()
    while sitting.item.kind == "block":
        pairs = zip(sitting.item.block.trials, sitting.right_responses(), strict=True)
        given = [answer(sitting.key.level, *pair, next(numbers)) for pair in pairs]
        trials = [{"response": r, "response_ms": None if r is None else ms} for r, ms in given]
        sitting.send(trials=trials)
    return sitting.result


def test_a_slope_is_that_of_least_squares_and_its_interval_is_no_narrower():
    rng = np.random.default_rng(1)
    x = rng.integers(2, 12, 30)
    y = 400 + 38 * x + rng.normal(0, 90, 30)
    found, line = slope(y, x, np.zeros(30)), stats.linregress(x, y)
    margin = stats.t.ppf(0.975, 28) * line.stderr
    assert found.estimate == pytest.approx(line.slope)
    assert margin <= found.interval[1] - found.estimate < 1.6 * margin


def test_spells_of_slowness_are_seldom_taken_for_a_decline_or_an_effect():
    rng, declines, effects = np.random.default_rng(1), [], []
    for _ in range(200):
        levels = np.repeat([rng.permutation(4) for _ in range(5)], 6)
        run = observed(levels, 560 * response_times(rng, 120))
        declines.append(run.decline()["second_half_ms"].interval)
        sides = ([each for each in run.timed if each.level == level] for level in (0, 3))
        effects.append(time_contrast(*sides).interval)
    for intervals in (declines, effects):
        assert np.mean([low <= 0 <= high for low, high in intervals]) >= 0.9


def test_a_difference_of_shares_has_newcombe_s_interval():
    def records(right, total):
        return [SimpleNamespace(verdict="correct" if n < right else "no") for n in range(total)]

    found = accuracy_contrast(records(48, 80), records(56, 70))
    assert found.interval == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_speed_is_the_geometric_mean_with_student_s_interval_on_eight_cosines():
    times = np.tile([500, 700, 560, 640], 5)
    speed, logs = speed_of(observed([8] * 20, times), RULES), np.log(1000 / times)
    assert speed.value == pytest.approx(1000 / stats.gmean(times))
    expected = stats.t.interval(0.95, 8, logs.mean(), stats.sem(logs))
    assert speed.interval == pytest.approx(np.exp(expected), rel=0.003)


def test_speed_does_not_depend_on_the_levels_that_were_given():
    noise = np.tile([0.98, 1.02], 12)
    for levels in (np.repeat([2, 4, 6], 8), np.repeat([8, 10, 12], 8)):
        times = 1000 * np.exp(0.06 * (levels - 8)) * noise
        assert speed_of(observed(levels, times), RULES).value == pytest.approx(1, abs=0.01)


def test_a_look_away_hardly_moves_speed_and_too_few_times_give_none():
    times = [500, 520, 480, 510, 490] * 4
    assert speed_of(observed([8] * 21, [*times, 60_000]), RULES).value == pytest.approx(2, abs=0.02)
    assert speed_of(observed([8] * 7, times[:7]), RULES) is None
    assert speed_of(observed([8] * 20, [None] * 20), RULES) is None


def test_the_flanker_effect_and_slowing_after_errors_are_found():
    def answer(level, trial, right, number):
        time = 500 + 20 * level + 90 * (number % 10 == 1)
        return (1 - right if number % 10 == 0 else right), time

    result = answered("flanker", answer)
    effect = result.flanker_effect_ms
    assert (effect.baseline, effect.compared, effect.estimate) == (500, 560, 60)
    assert result.post_error_slowing_ms.estimate == pytest.approx(90)
    assert (result.omissions, result.responses_due, result.commissions) == (0, 120, None)


def test_sternberg_s_slope_is_the_time_that_a_letter_adds():
    result = answered(
        "sternberg", lambda level, _, right, n: (right, 400 + 38 * level - 50 * right)
    )
    assert result.scanning_slope_ms.estimate == pytest.approx(38)


def test_cpt_counts_its_errors_and_tells_left_from_right():
    def answer(level, trial, right, number):
        if right is None:
            return (0 if number < 8 else None), 400
        return {0: (None, 0), 1: (1, 700), 2: (2, 500), 3: (3, 500)}[right]

    result = answered("cpt", answer)
    far_left = sum(record.symbols == ["circle", "", "", ""] for record in result.records)
    assert (result.omissions, result.responses_due) == (far_left, 64)
    assert (result.commissions, result.withholdings_due, result.wrong_places) == (4, 64, 0)
    assert result.left_less_right_ms.estimate == 200
    assert result.left_less_right_hits.baseline == 1
    assert result.left_less_right_hits.interval[1] < 0


def test_a_decline_shows_in_the_second_half_and_variability_leaves_the_levels_out():
    def answer(level, trial, right, number):
        late = number >= 60
        return (1 - right if late and number % 3 == 0 else right), 500 + 100 * level + 80 * late

    result = answered("flanker", answer)
    assert result.second_half_ms.estimate == pytest.approx(80)
    assert result.second_half_accuracy.estimate == pytest.approx(-1 / 3)
    assert result.response_sd_ms == pytest.approx(40, rel=0.05)
