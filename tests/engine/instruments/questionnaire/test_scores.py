import csv
import json

import numpy as np
import pytest

from halfsplit_engine.contract.instruments.quiz.unkeyed import ScaleRule
from halfsplit_engine.instruments.questionnaire.scales import Points, score_scale
from tests.engine.instruments.questionnaire.answering import Respondent, compiled, item
from tests.needs import SHARED_DATA, need

BANDS = [{"start": 9, "label": "High"}, {"start": 0, "label": "Low"}]
MIXED = compiled(
    item("a", values=(1, 2, 3, 4, None), scales=["All", "Part"], is_optional=True),
    item("b", values=(1, 2, 3, 4), scales=["all", "Part"], is_reversed=True),
    item("c", values=(1, 2, 3, 4), scales=["All"], is_optional=True),
    item("d", "checklist", values=(1, 2, 4), scales=["Other"]),
    item("e", "slider", low=0, high=10, scales=["Other"], is_reversed=True),
    scales=[
        {"name": "All", "most_missing": 1, "bands": BANDS},
        {"name": "Part", "method": "mean"},
    ],
)
REST = {"d": [0, 2], "e": {"number": 3}}


@pytest.mark.parametrize(
    ("given", "whole", "band", "part", "flags"),
    [
        ({"a": 3, "b": 0, "c": 0}, 4 + 4 + 1, "High", 4, set()),
        ({"a": 2, "b": 0, "c": 0}, 3 + 4 + 1, "Low", 3.5, set()),
        ({"a": 0, "b": 2}, (1 + 2) / 2 * 3, "Low", 1.5, {"prorated", "items_skipped"}),
        ({"a": 4, "b": 0, "c": 1}, (4 + 2) / 2 * 3, "High", None, {"prorated"}),
        ({"b": 0}, None, None, None, {"items_skipped"}),
    ],
)
def test_scales_are_as_worked_by_hand(given, whole, band, part, flags):
    person = Respondent(MIXED).finish(given | REST)
    scales, score = person.result.scales, person.session.result().score
    assert [it.value for it in scales] == [whole, part, 1 + 4 + (10 - 3)]
    assert (scales[0].band, score and score.value, person.flags) == (band, whole, flags)


@pytest.mark.parametrize(("is_lowest", "expected"), [(True, 0), (False, None)])
def test_a_hidden_item_is_missing_unless_the_scale_counts_it_as_its_least(is_lowest, expected):
    items = item("a", scales=["All"]), item("b", scales=["All"], show_if="[a] > 0")
    form = compiled(*items, scales=[{"name": "All", "hidden_is_lowest": is_lowest}])
    assert Respondent(form).give(a=0).result.scales[0].value == expected


def test_agreeing_with_opposites_is_pointed_out():
    form = compiled(*(item(f"i{n}", scales=["All"], is_reversed=n > 2) for n in range(6)))
    alike, consistent = ({f"i{n}": 3 if n < last else 0 for n in range(6)} for last in (6, 3))
    assert Respondent(form).finish(alike).flags == {"same_answer"}
    assert Respondent(form).finish(consistent).flags == set()


def summed(points, low, high):
    return score_scale(ScaleRule(name="All"), [Points(it, low, high) for it in points])


@pytest.mark.parametrize(("items", "mean", "noise"), [(3, 0, 1), (9, -1, 0.7), (20, 0, 1.5)])
def test_an_interval_holds_the_total_that_a_person_gives_on_average(items, mean, noise):
    rng = np.random.default_rng(items)
    levels = rng.normal(mean, 1, (500, 1, 1)) + rng.normal(0, 0.5, items)
    answers = np.digitize(levels + rng.normal(0, noise, (500, 200, items)), [-0.7, 0.3, 1.3])
    intervals = np.array([summed(own, 0, 3).interval for own in answers[:, 0].tolist()])
    usual = answers.sum(axis=2).mean(axis=1)
    assert np.mean((intervals[:, 0] <= usual) & (usual <= intervals[:, 1])) >= 0.94


def test_on_real_answers_the_error_is_no_less_than_cronbachs_alpha_gives():
    need((file := SHARED_DATA / "irt" / "science_responses.csv").exists(), "../shared")
    answers = np.loadtxt(file, delimiter=",", skiprows=1)
    whole, count = answers.sum(axis=1).var(ddof=1), answers.shape[1]
    alpha = count / (count - 1) * (1 - answers.var(axis=0, ddof=1).sum() / whole)
    ours = np.mean([summed(own, 1, 4).standard_error ** 2 for own in answers.tolist()])
    assert 1 <= (ours / (whole * (1 - alpha))) ** 0.5 < 1.5


def test_an_adaptive_scale_asks_catrs_items_and_gives_its_estimate_as_a_t_score():
    need((file := SHARED_DATA / "irt" / "bank_synth_grm.csv").exists(), "../shared")
    items = []
    for row in csv.DictReader(file.read_text().splitlines()):
        steps = [float(row[f"b.{step}"]) for step in range(1, 5)]
        given = {"discrimination": row["a"], "difficulty": np.mean(steps), "thresholds": steps}
        is_reversed = len(items) % 2 == 1
        items.append(
            item(row["item"], values=range(1, 6), parameters=given, is_reversed=is_reversed)
        )
    before, after = item("before", "instruction"), item("after", flagged=1)
    form = compiled(before, *items, after, adaptive=True, settings={"precision": None})
    for run in json.loads(file.with_name("ref_catR_synth_grm.json").read_text())["cat_runs"]:
        given = {str(n): it if n % 2 else 4 - it for n, it in enumerate(run["full_responses"], 1)}
        result = Respondent(form, "adaptive").finish(given | {"after": 1}).result
        assert [it.id for it in result.records] == [*map(str, run["items"]), "after"]
        assert (result.t_score.value, result.t_score.standard_error) == pytest.approx(
            (50 + 10 * run["theta"][-1], 10 * run["se"][-1]), abs=0.06
        )
        assert len(result.flagged) == 1


def test_an_adaptive_scale_stops_as_promis_does_and_scores_no_sum_of_some_items():
    def rating(number):
        steps = [number / 10 - 2 + step for step in range(3)]
        given = {"discrimination": 3, "difficulty": steps[1], "thresholds": steps}
        return item(f"i{number}", parameters=given, scales=["All"])

    form = compiled(*map(rating, range(20)), adaptive=True)
    middling, extreme = ({f"i{n}": choice for n in range(20)} for choice in (1, 3))
    results = [Respondent(form, "adaptive").finish(it).result for it in (middling, extreme)]
    assert [(len(it.records), it.scales) for it in results] == [(4, []), (12, [])]
    assert results[0].t_score.standard_error < 3 < results[1].t_score.standard_error
    assert Respondent(form).finish(middling).result.scales[0].value == 20
