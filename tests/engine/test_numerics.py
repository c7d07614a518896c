"""What a tablet has in place of SciPy, against SciPy."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import fft, interpolate, ndimage, special

from halfsplit_engine import numerics
from halfsplit_engine.instruments.sopt.shapes import _catalogue
from halfsplit_engine.instruments.tasks.measures import spells

RNG = np.random.default_rng(0)
WIDE = np.concatenate([np.linspace(-45, 45, 9001), [-1e4, -700, -100, 100, 700, 1e4, 1e-20]])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["expit", "log_expit", "ndtr", "log_ndtr"])
def test_functions_agree_far_into_both_tails(name):
    ours, theirs = getattr(numerics, name), getattr(special, name)
    grid = WIDE.reshape(2, -1)
    assert_allclose(ours(grid), theirs(grid), rtol=1e-12, atol=1e-190)


@pytest.mark.filterwarnings("error")
def test_an_open_ended_category_has_its_limits():
    ends = np.array([-np.inf, np.inf])
    assert_allclose(numerics.expit(ends), [0, 1], atol=1e-300)
    assert numerics.log_expit(ends).tolist() == [-np.inf, 0]


@pytest.mark.parametrize("axis", [None, 0, -1])
def test_sums_of_exponentials_neither_overflow_nor_lose_an_impossible_entry(axis):
    values = RNG.normal(0, 400, (5, 7))
    values[1, 2] = -np.inf
    assert_allclose(numerics.logsumexp(values, axis), special.logsumexp(values, axis), rtol=1e-13)
    assert_allclose(
        numerics.log_softmax(values, axis), special.log_softmax(values, axis), atol=1e-12
    )


@pytest.mark.parametrize("probability", [0.6, 0.75, 0.975, 0.9995])
def test_quantiles_agree(probability):
    assert numerics.ndtri(probability) == pytest.approx(special.ndtri(probability), rel=1e-14)
    for freedom in [*range(1, 60), 333, 1003]:
        expected = special.stdtrit(freedom, probability)
        assert numerics.stdtrit(freedom, probability) == pytest.approx(expected, rel=1e-9)


def test_the_spline_and_the_blur_agree():
    values, places = RNG.normal(size=61), np.linspace(0, 60, 1220)
    expected = interpolate.CubicSpline(np.arange(61), values)(places)
    assert_allclose(numerics.cubic_spline(values, places), expected, atol=1e-12)
    for deviation in (0.4, 3.3, 20):
        expected = ndimage.gaussian_filter1d(values, deviation, mode="nearest", truncate=6)
        assert_allclose(numerics.gaussian_blur(values, deviation), expected, atol=1e-14)


@pytest.mark.parametrize(("count", "cosines"), [(12, 8), (400, 22)])
def test_spells_are_the_power_of_the_slowest_cosines(count, cosines):
    terms = RNG.normal(size=count).cumsum()
    power = fft.dct(terms, norm="ortho")[1:] ** 2
    assert spells(terms, count - 2)[0] == pytest.approx(power[:cosines].mean() / power.mean())


def test_the_shapes_are_those_in_one_piece():
    def fits(rows):
        grid = np.array(rows)[:, None] & np.array([4, 2, 1, 2, 4]) > 0
        return 11 <= grid.sum() <= 18 and grid[:, 0].any() and ndimage.label(grid)[1] == 1

    every = product(range(1, 8), repeat=5)
    assert _catalogue()[0] == ["".join(map(str, rows)) for rows in every if fits(rows)]
