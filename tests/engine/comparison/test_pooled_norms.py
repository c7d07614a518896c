"""Schooling, a spread that changes with age, and samples that meet only as sums."""

import numpy as np
import pytest
from scipy import stats

from halfsplit_engine.comparison.regression import Regression, fit_sample, regress
from halfsplit_engine.comparison.sums import Model, shareable, sums_of
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.norms import LocalSample, Person
from tests.engine.comparison.scores import score
from tests.engine.comparison.test_norms import candidate, outcome


def mean_of(age, schooling):
    return 1 - 0.0006 * (age - 30) ** 2 + 0.08 * schooling


def sd_at(age):
    return 0.3 + 0.008 * (age - 20)


def adults(rng, n, youngest=20, oldest=85, sd=sd_at):
    ages, schooling = rng.integers(youngest, oldest + 1, n), rng.integers(5, 19, n)
    values = rng.normal(mean_of(ages, schooling), sd(ages))
    return [
        Person(age=int(age), schooling=int(years), value=value)
        for age, years, value in zip(ages, schooling, values, strict=True)
    ]


def test_pooling_three_sites_equals_one_fit_on_all_their_people():
    rng = np.random.default_rng(0)
    sites = [adults(rng, 150, 20, 60), adults(rng, 120, 45, 85), adults(rng, 200)]
    pooled = fit_sample(LocalSample(pooled=[shareable(site) for site in sites]))
    whole = fit_sample(LocalSample(people=[person for site in sites for person in site]))

    assert (pooled.fit.method, pooled.fit.allows_for) == ("quadratic", ["schooling", "spread"])
    for one, other in zip(pooled.fit.expected, whole.fit.expected, strict=True):
        assert (one.age, one.n) == (other.age, other.n)
        assert (one.fitted, one.sd) == pytest.approx((other.fitted, other.sd))
    one, other = (
        outcome(score(0.2, 0.3), candidate(sums=fit.sums), age=74, schooling=8).standing
        for fit in (pooled, whole)
    )
    assert dict(one.percentile) == pytest.approx(dict(other.percentile))


def test_with_schooling_the_percentile_is_the_t_of_a_dummy_variable_for_the_person():
    sample = adults(np.random.default_rng(1), 70, sd=lambda _: 0.4)
    found = outcome(score(-0.3), candidate(sums=sums_of(sample)), age=74, schooling=8).standing

    rows = [(it.age, it.schooling, 0, it.value) for it in sample] + [(74, 8, 1, -0.3)]
    ages, schooling, dummy, values = np.array(rows).T
    design = np.c_[np.vander(ages, 3), schooling, dummy]
    coefficients, [residual], *_ = np.linalg.lstsq(design, values)
    error = np.sqrt(residual / 66 * np.linalg.inv(design.T @ design)[-1, -1])
    assert found.allows_for == ["schooling"]
    assert found.percentile.value == pytest.approx(100 * stats.t.cdf(coefficients[-1] / error, 66))


def share_below_the_fifth_percentile(fit, age):
    expected = fit.at(age, 12)
    width = expected.sd * np.sqrt(1 + expected.leverage)
    fifth = expected.mean + stats.t.ppf(0.05, expected.degrees_of_freedom) * width
    return stats.norm.cdf(fifth, mean_of(age, 12), sd_at(age))


@pytest.mark.parametrize("age", [25, 80])
def test_the_fifth_percentile_holds_at_both_ends_where_one_spread_for_all_would_not(age):
    rng = np.random.default_rng(age)
    samples = [sums_of(adults(rng, 200)) for _ in range(150)]
    fitted = [share_below_the_fifth_percentile(regress(it), age) for it in samples]
    even = [share_below_the_fifth_percentile(Regression(it, Model(2, True)), age) for it in samples]
    assert abs(np.mean(fitted) - 0.05) < 0.02 < 0.04 < abs(np.mean(even) - 0.05)


def test_an_even_spread_is_seldom_taken_for_a_changing_one():
    rng = np.random.default_rng(3)
    fits = [regress(sums_of(adults(rng, 120, sd=lambda _: 0.5))) for _ in range(200)]
    assert sum("spread" in fit.allows_for for fit in fits) <= 18


@pytest.mark.parametrize(
    "ages",
    [
        [7] * 15 + [8] * 15 + [9],
        [*range(20, 80, 2)],
        [6] * 20 + [7] * 20 + [8] * 20 + [9] * 20 + [10],
    ],
    ids=["one at a third age", "one at every age", "one at a fifth age"],
)
def test_every_persons_score_could_be_another_and_the_pack_the_same(ages):
    rng = np.random.default_rng(len(ages))
    sample = [Person(age=age, value=rng.normal(0.1 * age)) for age in ages]
    shared = shareable(sample)

    # What a pack says about single scores is linear in them, with weights that ages give away.
    scaled = np.array(ages) / max(ages)
    weights = np.array([scaled ** int(key[0]) for key in shared.powers if key[2] == "1"]).T
    explained = (np.linalg.qr(weights)[0] ** 2).sum(axis=1)
    assert explained.max() <= 1 / 3


def test_no_pack_is_made_of_few_people_or_where_one_age_gives_a_score_away():
    rng = np.random.default_rng(4)
    assert shareable(adults(rng, 19)) is None
    assert shareable([Person(age=age, value=rng.normal()) for age in [8] * 40 + [9]]) is None


@pytest.mark.parametrize(("key", "factor"), [("002", 0.1), ("000", 2), ("100", 1.2)])
def test_sums_that_no_group_could_have_are_refused(key, factor):
    sums = shareable(adults(np.random.default_rng(5), 200))
    sums.powers[key] *= factor
    with pytest.raises(Refused, match="sample 1"):
        fit_sample(LocalSample(pooled=[sums]))
