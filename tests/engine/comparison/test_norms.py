import numpy as np
import pytest
from scipy import stats

from halfsplit_engine.comparison.regression import fit_sample
from halfsplit_engine.comparison.standing import find_standing
from halfsplit_engine.comparison.sums import sums_of
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.norms import (
    Band,
    Candidate,
    LocalSample,
    PercentileBand,
    Person,
    Scope,
    StandingRequest,
)
from tests.engine.comparison.scores import REFERENCE, score

SCOPE = Scope(form="a", scoring_identity="h", scale="s")
ADULTS = Band(age_from=20, age_to=39, mean=1, sd=0.5, n=12)


def people(ages, values):
    return [Person(age=int(age), value=value) for age, value in zip(ages, values, strict=True)]


def candidate(scope=SCOPE, **norms):
    return Candidate(reference=REFERENCE, scope=scope, **norms)


def outcome(main, *candidates, age=30, schooling=None, months=None):
    facts = {
        "scope": SCOPE,
        "age": age,
        "months": months,
        "schooling": schooling,
        "repeated": False,
    }
    return find_standing(StandingRequest(score=main, candidates=list(candidates), **facts))


def test_one_ages_percentile_is_that_of_a_t_test_with_a_group_of_one():
    values = np.random.default_rng(0).normal(size=7)
    found = outcome(score(-1.4), candidate(sums=sums_of(people([30] * 7, values)))).standing
    expected = stats.ttest_ind([-1.4], values, alternative="less").pvalue
    assert (found.method, found.percentile.value) == ("mean", pytest.approx(100 * expected))
    assert found.z.value == pytest.approx((-1.4 - values.mean()) / values.std(ddof=1))
    assert found.t_score.value == pytest.approx(50 + 10 * found.z.value)


@pytest.mark.parametrize(("n", "bend", "degree"), [(9, 0, 1), (20, 0.004, 1), (80, 0.004, 2)])
def test_the_regression_form_is_the_t_of_a_dummy_variable_for_the_person(n, bend, degree):
    rng = np.random.default_rng(n)
    ages = np.r_[20, 70, rng.integers(20, 70, n - 2)]
    values = -0.02 * ages - bend * (ages - 45) ** 2 + rng.normal(0, 0.4, n)
    found = outcome(score(-2.5), candidate(sums=sums_of(people(ages, values))), age=63).standing

    design = np.c_[np.vander(np.r_[ages, 63], degree + 1), np.r_[np.zeros(n), 1]]
    coefficients, [residual], *_ = np.linalg.lstsq(design, np.r_[values, -2.5])
    freedom = n - degree - 1
    error = np.sqrt(residual / freedom * np.linalg.inv(design.T @ design)[-1, -1])
    assert found.method == ["linear", "quadratic"][degree - 1]
    assert found.percentile.value == pytest.approx(
        100 * stats.t.cdf(coefficients[-1] / error, freedom)
    )


@pytest.mark.parametrize("value", [-0.6, 1.0, 1.7])
def test_without_measurement_error_the_limits_are_the_non_central_ts(value):
    z = outcome(score(value), candidate(bands=[ADULTS])).standing.z
    tails = stats.nct.cdf(z.value * 12**0.5, 11, np.array([z.low, z.high]) * 12**0.5)
    assert tails == pytest.approx([0.975, 0.025], abs=2e-4)


def test_the_interval_holds_the_true_z_of_about_95_in_100_noisily_measured_people():
    rng, held = np.random.default_rng(2), 0
    for _ in range(400):
        sample, truth = rng.normal(size=10), rng.normal(-1, 1)
        band = Band(age_from=20, age_to=39, mean=sample.mean(), sd=sample.std(ddof=1), n=10)
        z = outcome(score(truth + rng.normal(0, 0.4), 0.4), candidate(bands=[band])).standing.z
        held += z.low <= truth <= z.high
    assert 0.92 <= held / 400 <= 0.98


def test_a_score_far_from_the_group_stays_finite_and_ordered():
    band = ADULTS.model_copy(update={"sd": 0.001, "n": 5})
    found = outcome(score(-9, 0.3), candidate(bands=[band])).standing
    for ranged in (found.z, found.percentile):
        assert ranged.low <= ranged.value <= ranged.high


@pytest.mark.parametrize("member", [1, 3])
def test_a_member_is_compared_with_the_others_alone(member):
    sample = people([20, 30, 30, 35, 40, 40, 50], [0.3, -2, 0.1, 0.9, -0.4, 0.5, 0.2])
    own, others = sample[member], sample[:member] + sample[member + 1 :]
    inside = outcome(score(own.value), candidate(sums=sums_of(sample), own=own), age=own.age)
    outside = outcome(score(own.value), candidate(sums=sums_of(others)), age=own.age)
    assert (inside.standing.n, inside.standing.left_out) == (6, True)
    assert dict(inside.standing.z) == pytest.approx(dict(outside.standing.z))


def test_where_no_norms_fit_the_nearest_miss_is_named():
    five = people([20, 25, 30, 35, 40], [0, 1, 0.2, 0.8, 0.1])
    local, table = candidate(sums=sums_of(five)), candidate(bands=[ADULTS])
    schooled = candidate(bands=[ADULTS.model_copy(update={"schooling": (9, 13)})])

    def other(**scope):
        return candidate(SCOPE.model_copy(update=scope), bands=[ADULTS])

    cases = [
        ("unusable", outcome(score(0, usable=False), table)),
        ("none", outcome(score(0))),
        ("form", outcome(score(0), other(form="b"))),
        ("version", outcome(score(0), other(form="b"), other(scoring_identity="i"))),
        ("scale", outcome(score(0), other(scale="t"))),
        ("age", outcome(score(0), table, age=40)),
        ("age", outcome(score(0), table, age=None)),
        ("age", outcome(score(0), local, age=41)),
        ("age", outcome(score(0), candidate(sums=local.sums, own=five[0]), age=20)),
        ("too_few", outcome(score(0), candidate(sums=local.sums, own=five[2]))),
        ("no_schooling", outcome(score(0), schooled)),
        ("schooling", outcome(score(0), schooled, schooling=8)),
        (None, outcome(score(0), other(form="b"), schooled, schooling=9)),
    ]
    assert [found.why_none for _, found in cases] == [why for why, _ in cases]


def test_a_group_near_the_ceiling_is_not_taken_for_normal():
    found = outcome(score(1, limits=(-5, 1.5)), candidate(bands=[ADULTS])).standing
    assert found.cautions == ["small_group", "bounded"]


@pytest.mark.parametrize(("n", "code"), [(4, "too_few_people"), (40, "no_spread")])
def test_too_few_or_identical_people_give_no_norms(n, code):
    with pytest.raises(Refused) as refused:
        fit_sample(LocalSample(people=people(range(20, 20 + n), [1.0] * n)))
    assert refused.value.code == code


def test_a_band_in_months_is_for_those_months_alone():
    halves = [
        Band(age_from=8, age_to=8, months=span, mean=mean, sd=1, n=40)
        for span, mean in (((96, 101), 0), ((102, 107), 1))
    ]
    found = [outcome(score(0), candidate(bands=halves), age=8, months=m) for m in (5, 6, None)]
    assert [each.standing.expected for each in found[:2]] == [0, 1]
    assert found[2].why_none == "no_months"


def skewed_table(n=200):
    points = [
        {"percentile": at, "score": stats.gumbel_l.ppf(at / 100)}
        for at in (2, 5, 10, 25, 50, 75, 90, 95, 98)
    ]
    return candidate(percentile_bands=[PercentileBand(age_from=20, age_to=39, n=n, points=points)])


@pytest.mark.parametrize("percentile", [2, 7, 16, 50, 63, 97])
def test_a_table_of_percentiles_gives_those_of_its_own_skewed_distribution(percentile):
    found = outcome(score(stats.gumbel_l.ppf(percentile / 100)), skewed_table()).standing
    assert found.percentile.value == pytest.approx(percentile, abs=1)
    assert (found.method, found.beyond_table) == ("percentiles", None)


def test_a_percentiles_interval_is_about_the_binomial_one_of_the_tables_sample():
    found = outcome(score(stats.gumbel_l.ppf(0.25)), skewed_table(200)).standing.percentile
    exact = stats.binomtest(50, 200).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx((100 * exact.low, 100 * exact.high), abs=0.5)


@pytest.mark.parametrize(("value", "side", "end"), [(-8, "below", 2), (4, "above", 98)])
def test_a_table_of_percentiles_is_never_extrapolated(value, side, end):
    found = outcome(score(value), skewed_table()).standing
    assert (found.beyond_table, found.percentile.value) == (side, pytest.approx(end))
