from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations
from random import Random

import numpy as np
import pytest
from PIL import ImageColor
from scipy.stats import chisquare

from halfsplit_engine.instruments.matrices.generator.clones import Template, draw_clone
from halfsplit_engine.instruments.matrices.generator.layers import figure
from halfsplit_engine.instruments.matrices.generator.paint import PALETTES
from halfsplit_engine.instruments.matrices.generator.rules import Change
from halfsplit_engine.instruments.matrices.generator.scales import COLOURS, QUARTER_TURNS, SIZES
from halfsplit_engine.instruments.matrices.templates import FORMS, PRACTICE, TEMPLATES
from tests.engine.instruments.matrices.audit import blind_scores, closest_pair, faults
from tests.engine.instruments.matrices.solver import solve

CLONES = 5


@cache
def clones(name):
    return [draw_clone(TEMPLATES[name], Random(f"{name} {seed}")) for seed in range(CLONES)]


def with_options(count):
    return [c for name in TEMPLATES for c in clones(name) if len(c.item.options) == count]


def is_coloured(name):
    drawings = [each for clone in clones(name) for each in clone.item.cells + clone.item.options]
    fills = {path.fill for drawing in drawings for path in drawing.paths} - {"none"}
    return any(len(set(ImageColor.getrgb(fill))) > 1 for fill in fills)


def describe(name):
    item = clones(name)[0].item
    return is_coloured(name), item.layout, len(item.options)


def test_the_childrens_form_follows_table_2_of_the_paper():
    assert [describe(name) for name in FORMS["4-11"]] == (
        [(True, "single", 5)] * 5
        + [(True, "2x2", 5)] * 7
        + [(False, "2x2", 5)] * 7
        + [(True, "2x2", 5)] * 3
        + [(False, "2x2", 5)] * 3
        + [(True, "3x3", 8)] * 7
        + [(False, "3x3", 8)] * 8
    )


def test_the_older_form_is_black_and_white_and_shares_eleven_items():
    assert Counter(map(describe, FORMS["12+"])) == {(False, "2x2", 5): 3, (False, "3x3", 8): 41}
    assert len(set(FORMS["12+"]) & set(FORMS["4-11"])) == 11


def test_practice_is_two_single_figures_and_two_small_matrices_of_its_own():
    assert [TEMPLATES[name].layout for name in PRACTICE] == ["single", "single", "2x2", "2x2"]
    assert not set(PRACTICE) & {*FORMS["4-11"], *FORMS["12+"]}


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_clone_has_one_answer_distinct_options_and_truly_labelled_errors(name):
    assert [fault for clone in clones(name) for fault in faults(clone)] == []


@pytest.mark.parametrize("count", [5, 8])
def test_no_strategy_beats_chance_without_seeing_the_matrix(count):
    scores = [blind_scores(clone) for clone in with_options(count)]
    means = {name: np.mean([each[name] for each in scores]) for name in scores[0]}
    assert means == pytest.approx(dict.fromkeys(means, 1 / count), abs=0.1)


@pytest.mark.parametrize("name", ["m10", "m42"])
def test_the_key_is_as_often_in_one_place_as_in_another(name):
    keys = Counter(draw_clone(TEMPLATES[name], Random(seed)).key for seed in range(600))
    assert len(keys) == TEMPLATES[name].option_count
    assert chisquare(list(keys.values())).pvalue > 0.01


@pytest.mark.parametrize("count", [5, 8])
def test_all_four_types_of_error_are_offered(count):
    offered = {error for clone in with_options(count) for error in clone.errors}
    assert offered == {None, "difference", "repetition", "wrong_principle", "incomplete_correlate"}


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_seed_gives_one_clone_and_another_seed_another(name):
    assert draw_clone(TEMPLATES[name], Random(f"{name} 0")) == clones(name)[0]
    assert len({clone.item.model_dump_json() for clone in clones(name)}) == CLONES


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


@pytest.mark.parametrize("vision", VISION)
def test_the_colours_of_an_item_differ_in_lightness_whatever_the_colour_vision(vision):
    def lightness(colour):
        linear = (np.array(ImageColor.getrgb(colour)) / 255) ** 2.2
        return 116 * np.cbrt(np.clip(VISION[vision] @ linear, 0, 1) @ [0.213, 0.715, 0.072]) - 16

    for palette in PALETTES:
        assert min(abs(a - b) for a, b in combinations(map(lightness, palette), 2)) > 15, palette


def test_the_audit_notices_a_wrong_key_and_a_wrong_label():
    for name in ("m03", "m10", "m54", "m66"):
        clone = clones(name)[0]
        other = clone.errors.index("wrong_principle")
        assert any("solver" in fault for fault in faults(replace(clone, key=other)))
        errors = [error and "repetition" for error in clone.errors]
        assert any("labelled" in fault for fault in faults(replace(clone, errors=errors)))


def test_the_audit_notices_a_circle_that_turns():
    layer = figure(
        shape="circle",
        rotation=Change(QUARTER_TURNS, "row"),
        size=Change(SIZES, "column"),
        shade=Change(COLOURS, "row"),
    )
    clone = next(
        each
        for seed in range(20)
        if "difference"
        not in (each := draw_clone(Template("", "3x3", [layer]), Random(seed))).errors
    )
    assert len(solve(clone.item)) == 2
    assert closest_pair(clone.item.options) < 5


def test_the_blind_strategies_catch_options_that_cluster_round_the_key():
    """Distractors that each change one thing in the key are how RAVEN gave its answers away."""
    clone = next(each for each in clones("m42") if "difference" not in each.errors)
    near = [i for i, error in enumerate(clone.errors) if error != "wrong_principle"]
    item = clone.item.model_copy(update={"options": [clone.item.options[i] for i in near]})
    leaky = replace(clone, item=item, key=near.index(clone.key))
    assert blind_scores(leaky)["most typical by attributes"] == 1
