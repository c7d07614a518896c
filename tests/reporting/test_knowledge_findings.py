"""What the reports of the tower, the matrices and knowledge-space quizzes claim."""

import re
from functools import cache
from itertools import combinations
from math import dist
from xml.etree import ElementTree

import numpy as np
import pytest

from benchmarks.knowledge_truth import definition_of, twice_tested
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.tower import TowerResult
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.sessions.session import Session
from halfsplit_engine.sessions.simulation import take
from halfsplit_reporting.comparison.figures import score_and_interval
from halfsplit_reporting.knowledge.count import shape_sentences
from halfsplit_reporting.report import build_report, wording_for
from tests.reporting.cases import changed, chart, lead, matrices_request, prose, request, rows


@cache
def graded_matrices(form_name):
    matrices = INSTRUMENTS["matrices"]
    form = matrices.compile(matrices.define(form_name))
    session = Session(form, Setup(seed=3, policy="default", tutorial=False))
    take(session, form.simulate_taker("graded", np.random.default_rng(1)))
    return changed(matrices_request(form=form_name), outcome=session.result())


@pytest.mark.parametrize("language", ["en", "it", "uk"])
@pytest.mark.parametrize("case", ["completed", "graded", "ceiling"])
def test_a_report_opens_with_the_figures_that_a_battery_and_a_history_print(case, language):
    report = build_report(request(case, language=language))
    printed = " ".join(score_and_interval(wording_for(language, "tower"), report.score))
    mastered, total, coverage, low, high = re.findall(r"\d+", lead(report))[:5]
    assert [mastered, low, high] == re.findall(r"[\d.,]+", printed)
    assert (total, coverage) == ("35", "95")
    assert [int(low), int(high)] == report.result["mastered_interval"]


def test_a_gradient_and_a_sharp_boundary_are_each_called_so():
    graded, sharp = build_report(request("graded")), build_report(request())
    assert "is a gradient and not a sharp boundary" in lead(graded)
    assert "fairly sharp boundary" in lead(sharp)
    assert f"a gradient, {sharp.result['profile']['graded']:.0%}" in prose(sharp, "method")


def test_a_child_with_a_sharp_boundary_is_seldom_said_to_have_a_gradient():
    children = twice_tested(definition_of("tower/4-8"), "typical", 60, occasions=1)
    results = [TowerResult.model_validate(child.outcomes[0].result) for child in children]
    said = [" ".join(shape_sentences(it, wording_for("en", "tower"))) for it in results]
    assert sum("is a gradient" in each for each in said) <= 3 < sum(map(bool, said))


@pytest.mark.parametrize("choices", [{"policy": "paper"}, {"case": "stopped"}, {"case": "floor"}])
def test_nothing_is_said_of_a_shape_that_was_not_measured(choices):
    assert "boundary" not in lead(build_report(request(**choices)))


@pytest.mark.parametrize("form", ["4-11", "12+"])
def test_a_skill_in_doubt_is_neither_named_nor_given_a_standing(form):
    report = build_report(graded_matrices(form))
    chances = report.result["skill_mastery"].values()
    doubtful = [0.2 < chance < 0.8 for chance in chances]
    assert any(doubtful)
    assert f"leave {sum(doubtful)} in doubt" in lead(report)
    named = lead(report).partition("Ready to learn next:")[2].lower()
    for row, is_doubtful in zip(rows(report, "skills"), doubtful, strict=True):
        assert (row[2] == "Uncertain") == is_doubtful
        assert not (is_doubtful and row[0].lower() in named)


@pytest.mark.parametrize("form", ["4-11", "12+"])
def test_no_mark_of_the_first_figure_covers_another(form):
    report = build_report(graded_matrices(form))
    discs = []
    for group in ElementTree.fromstring(chart(report, "summary").picture.svg).findall("{*}g"):
        x, y, scale = [*map(float, re.findall(r"[\d.]+", group.get("transform"))), 1][:3]
        discs.append(((x, y), scale * float(group.find(".//{*}circle").get("r"))))
    assert len(discs) == len(report.result["mastery"]) + 4  # with the legend's
    assert all(dist(a, b) > r + s for (a, r), (b, s) in combinations(discs, 2))
