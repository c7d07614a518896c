import numpy as np
import pytest
from scipy import stats

from halfsplit_engine.contract.studies import ScoredRun
from halfsplit_engine.studies.statistics import correlate, paired_test, summarise_task, welch_test


def assert_same_test(ours, theirs):
    assert (ours.t, ours.p, ours.degrees_of_freedom, *ours.interval) == pytest.approx(
        (theirs.statistic, theirs.pvalue, theirs.df, *theirs.confidence_interval())
    )


def run(person, policy, estimate, pleasantness=4, group=None, scale="one"):
    return ScoredRun(
        person=person,
        group=group,
        policy=policy,
        scale=scale,
        estimate=estimate,
        standard_error=0.3,
        pleasantness=pleasantness,
    )


@pytest.mark.parametrize("n", [5, 12, 300])
def test_the_tests_and_their_intervals_agree_with_scipy(n):
    rng = np.random.default_rng(n)
    first, other = rng.normal(size=n), rng.normal(1, 3, size=n + 4)
    second = first + rng.normal(0.3, 0.7, size=n)

    assert_same_test(paired_test(first - second), stats.ttest_rel(first, second))
    assert paired_test(first - second).d == pytest.approx(
        stats.ttest_rel(first, second)[0] / n**0.5
    )
    assert_same_test(welch_test(first, other), stats.ttest_ind(first, other, equal_var=False))
    pooled_t = stats.ttest_ind(first, other).statistic
    assert welch_test(first, other).d == pytest.approx(pooled_t * (1 / n + 1 / (n + 4)) ** 0.5)
    ours, theirs = correlate(first, second), stats.pearsonr(first, second)
    assert (ours.r, *ours.interval) == pytest.approx((theirs[0], *theirs.confidence_interval()))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n", [0, 1, 2, 4])
def test_a_handful_of_people_get_their_means_and_no_test(n):
    runs = [
        run(person, policy, person**power, group="AB"[person % 2])
        for person in range(n)
        for policy, power in (("fixed", 1), ("adaptive", 2))
    ]
    found = summarise_task(runs, ["A", "B"])
    fixed = found.forms.estimate.fixed
    assert (fixed.n, fixed.mean) == (n, (n - 1) / 2 if n else None)
    assert (fixed.standard_deviation is None) == (n < 2)
    tests = {found.forms.correlation, found.forms.estimate.test, *(g.test for g in found.groups)}
    assert tests == {None}


@pytest.mark.filterwarnings("error")
def test_scores_without_spread_give_no_figure_rather_than_an_infinite_one():
    rising = np.arange(8) * 0.1
    assert paired_test((rising + 0.3) - rising) is None
    assert correlate(rising, np.full(8, 0.1)) is None
    assert welch_test(np.full(8, 0.1), np.full(8, 0.7)) is None
    assert correlate(rising, 2 * rising).interval == pytest.approx((1, 1))


def test_pairs_need_both_forms_and_ratings_need_both_answers():
    runs = [run(n, "fixed", n, pleasantness=n or None, group="B") for n in range(8)]
    runs += [run(n, "adaptive", 2 * n) for n in reversed(range(6))] + [run(9, "adaptive", 50)]
    found = summarise_task(runs, ["A", "B"])
    assert (found.forms.estimate.adaptive.n, found.forms.estimate.adaptive.mean) == (6, 5)
    assert (found.forms.pleasantness.fixed.n, found.forms.pleasantness.fixed.mean) == (5, 3)
    assert found.forms.standard_deviation_ratio == pytest.approx(2)
    assert found.forms.correlation.r == pytest.approx(1)
    assert [(each.policy, each.group, each.n) for each in found.groups] == [
        ("fixed", None, 8),
        ("fixed", "B", 8),
        ("adaptive", None, 7),
    ]


def test_forms_on_two_scales_are_correlated_but_not_subtracted():
    runs = [run(n, "fixed", n, pleasantness=n % 3) for n in range(8)]
    runs += [run(n, "adaptive", n**2, scale="another") for n in range(8)]
    forms = summarise_task(runs, []).forms
    assert not forms.one_scale
    assert (forms.estimate.test, forms.standard_deviation_ratio) == (None, None)
    assert forms.correlation and forms.pleasantness.test


def test_the_groups_gains_from_adapting_are_compared_as_scipy_does():
    errors = np.random.default_rng(1).uniform(0.2, 0.5, (30, 2))
    runs = [
        run(person, policy, 0, group="AB"[person >= 12]).model_copy(update={"standard_error": it})
        for person, own in enumerate(errors)
        for policy, it in zip(("fixed", "adaptive"), own, strict=True)
    ]
    first, second = summarise_task(runs, ["A", "B"]).gains
    gains = errors[:, 0] - errors[:, 1]
    assert (first.n, first.mean, first.test) == (12, pytest.approx(gains[:12].mean()), None)
    assert_same_test(second.test, stats.ttest_ind(gains[12:], gains[:12], equal_var=False))
