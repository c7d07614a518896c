from datetime import timedelta

import numpy as np
import pytest
from scipy import stats

from benchmarks.false_change import false_shares, twice_tested
from halfsplit_engine.comparison.change import measure_change, verdict_of
from halfsplit_engine.comparison.history import comparisons
from halfsplit_engine.contract.change import Occasion, Retest, RetestFigures
from halfsplit_engine.contract.scores import DayToDay
from tests.engine.comparison.scores import DAY_ONE, REFERENCE, score


def retest(mean=0.5, sd=0.4, n=20, identity="h", scale="s"):
    figures = RetestFigures(n=n, mean_change=mean, sd_change=sd, min_days=7, max_days=30)
    return Retest(
        reference=REFERENCE,
        definition_hash="d",
        scoring_identity=identity,
        scale=scale,
        figures=figures,
    )


def occasion(turn, main=None, day=None, **differing):
    usual = {
        "form": "a",
        "definition_hash": "d",
        "scoring_identity": "h",
        "version": 1,
        "policy": "default",
    }
    usual |= {"devices": ["tablet"], "inputs": ["touch"]}
    taken_at = DAY_ONE + timedelta(days=10 * turn if day is None else day)
    main = main or score(0, 0.1)
    return Occasion(
        session_id=str(turn), turn=turn, taken_at=taken_at, score=main, **usual | differing
    )


def counted(chances, mastery=None):
    chances = np.array(chances) / np.sum(chances)
    value = float(chances @ np.arange(len(chances)))
    more = {"distribution": list(chances), "mastery": mastery, "limits": (0, len(chances) - 1)}
    return score(value, 1, measure="items_mastered", **more)


@pytest.mark.parametrize(
    ("later", "verdict"), [(1.28, "within_error"), (1.29, "higher"), (-1.29, "lower")]
)
def test_a_change_counts_past_196_deviations_of_error_and_daily_variation(later, verdict):
    change = measure_change(score(0, 0.3), score(later, 0.4))
    assert verdict_of(change) == verdict
    assert change.day_to_day == DayToDay(sd=0.3, measured=False)


def test_one_in_twenty_who_only_vary_from_day_to_day_is_called_changed():
    rng, daily = np.random.default_rng(2), DayToDay(sd=0.5, measured=True)
    values = rng.normal(0, 0.5, (2000, 2)) + rng.normal(0, 0.2, (2000, 2))
    changes = [measure_change(*(score(v, 0.2, day_to_day=daily) for v in pair)) for pair in values]
    assert 0.035 < np.mean([verdict_of(each) != "within_error" for each in changes]) < 0.065
    assert changes[0].day_to_day == daily


def test_retest_data_replace_the_allowance():
    earlier, later = score(0, 0.05), score(0.5, 0.05)
    assert verdict_of(measure_change(earlier, later)) == "within_error"
    change = measure_change(earlier, later, retest(mean=0, sd=0.1))
    assert (verdict_of(change), change.day_to_day) == ("higher", None)


def test_the_interval_of_a_difference_in_counts_agrees_with_drawing_from_both():
    rng = np.random.default_rng(0)
    earlier, later = (counted(stats.binom.pmf(range(51), 50, p)) for p in (0.3, 0.9))
    drawn = rng.binomial(50, 0.9, 200_000) - rng.binomial(50, 0.3, 200_000)
    drawn = drawn + rng.normal(0, 0.04 * 50, (2, 200_000)).sum(axis=0).round()
    net = measure_change(earlier, later).net
    assert [net.low, net.high] == np.quantile(drawn, [0.025, 0.975]).tolist()


def test_a_single_skill_is_listed_only_with_a_matching_change_or_near_certainty():
    before, after = {"a": 0.01, "b": 0.0001, "c": 0.3, "d": 1}, {"a": 0.99, "b": 1, "c": 1, "d": 0}
    level = measure_change(counted([0, 1, 0, 0, 0], before), counted([0, 1, 1, 0, 0], after))
    risen = measure_change(counted([0, 1, 0, 0, 0], before), counted([0, 0, 0, 1, 0], after))
    assert (level.gained, level.lost) == (["b"], ["d"])
    assert risen.gained == ["a", "b"]


def test_with_retest_data_one_in_twenty_is_called_changed_despite_practice_and_daily_variation():
    rng, called = np.random.default_rng(1), []
    for _ in range(3000):
        *controls, own = rng.normal(0.6, 0.5, 9)
        data = retest(float(np.mean(controls)), float(np.std(controls, ddof=1)), n=8)
        called.append(verdict_of(measure_change(score(0, 0.05), score(own, 0.05), data)))
    assert 0.035 < 1 - called.count("within_error") / 3000 < 0.065


def test_retest_data_never_narrow_an_imprecise_sessions_interval():
    assert verdict_of(measure_change(score(0, 1), score(2, 1), retest(0, 0.1))) == "within_error"


def test_staying_at_the_ceiling_is_no_decline_where_practice_is_expected():
    top = score(35, 0.1, limits=(0, 35))
    assert verdict_of(measure_change(top, top, retest(mean=3, sd=1))) == "within_error"


def test_practice_is_corrected_only_for_the_sessions_that_the_retest_data_describe():
    def corrected(occasions, data):
        return [each.change.practice for each in comparisons(occasions, [data])]

    first, second = occasion(1), occasion(2)
    assert corrected([first, second, occasion(3)], retest()) == [0.5, None, None]
    assert corrected([first, occasion(2, day=60)], retest()) == [None]
    assert corrected([first, second], retest(identity="other")) == [None]
    assert corrected([first, second], retest(scale="other")) == [None]


def test_a_later_pair_takes_the_spread_of_retest_data_without_their_gain():
    _, later, _ = comparisons([occasion(1), occasion(2), occasion(3)], [retest()])
    assert (later.change.method, later.change.practice) == ("retest", None)


def test_only_usable_scores_on_one_scale_are_compared():
    moved = {"scoring_identity": "j", "version": 2, "devices": ["phone"]}
    history = [
        occasion(1),
        occasion(2, score(-3, 0.1, usable=False)),
        occasion(3, score(9, 0.1, scale="other"), form="b", scoring_identity="i"),
        occasion(4, score(1, 0.1), inputs=[], **moved),
        occasion(5, score(1, 0.1), policy="paper", **moved),
    ]
    assert [(c.earlier, c.later, c.verdict, c.differences) for c in comparisons(history, [])] == [
        ("1", "3", "not_comparable", ["form"]),
        ("1", "4", "higher", ["version", "device"]),
        ("4", "5", "within_error", ["policy"]),
        ("1", "5", "higher", ["version", "policy", "device"]),
    ]


def test_training_is_counted_for_the_comparisons_that_it_came_between():
    trained_at = [DAY_ONE + timedelta(days=day) for day in (5, 21, 22, 35)]
    found = comparisons([occasion(1), occasion(2), occasion(3)], [], trained_at)
    assert [each.training_sessions for each in found] == [0, 2, 2]


@pytest.mark.parametrize("name", ["quiz", "cpt"])
def test_few_simulated_people_who_did_not_change_are_called_changed(name):
    people = twice_tested(name, "typical", 25)
    # At a true rate of 5%, more than 3 of 25 would come up once in thirty seeds.
    assert max(false_shares(people)) <= 3 / 25
    weakest, *_, strongest = sorted(people, key=lambda person: person.truth)
    assert verdict_of(measure_change(weakest.first, strongest.second)) == "higher"
