from decimal import Decimal
from xml.etree import ElementTree

import numpy as np
import pytest

from halfsplit_engine.comparison.history import comparisons
from halfsplit_engine.contract.scores import DayToDay
from halfsplit_reporting.charts.svg import RULE
from halfsplit_reporting.comparison.change import change_sections
from halfsplit_reporting.schemas import HistoryRequest, Series
from tests.engine.comparison.scores import score
from tests.engine.comparison.test_change import occasion, retest


def section_of(occasions, retests=(), instrument="quiz"):
    series = Series(
        instrument=instrument,
        engine_instrument=instrument,
        title=None,
        occasions=occasions,
        not_shown=0,
        comparisons=comparisons(occasions, retests),
    )
    [section] = change_sections(HistoryRequest(language="en", series=[series]))
    return section


def tables(section):
    found = (block.table.rows for block in section.blocks if block.table)
    return [[[cell.text for cell in row] for row in rows] for rows in found]


def number(text):
    return Decimal(text.replace("−", "-"))


def test_printed_differences_add_up_and_agree_with_the_verdict():
    rng = np.random.default_rng(0)
    for first, second, gain in rng.normal(0, 0.6, (60, 3)):
        pair = [occasion(1, score(first, 0.1)), occasion(2, score(second, 0.1))]
        sessions, [[_, verdict, *cells, interval]] = tables(section_of(pair, [retest(gain)]))
        (observed, practice, net), (low, high) = (
            map(number, each) for each in (cells, interval.split(" to "))
        )
        assert observed == number(sessions[1][1]) - number(sessions[0][1])
        assert net == observed - practice and low <= net <= high
        assert (low <= 0 <= high) == (verdict == "Within error")


def test_an_interval_that_barely_leaves_out_zero_is_not_printed_as_reaching_it():
    _, [row] = tables(section_of([occasion(1, score(0, 0.3)), occasion(2, score(1.287, 0.4))]))
    assert row[1:] == ["Reliably higher", "+1.29", "+0.01 to +2.57"]


@pytest.mark.parametrize(("measured", "phrase"), [(True, "was measured"), (False, "is assumed")])
def test_the_method_says_where_the_allowance_comes_from(measured, phrase):
    own = score(1, 0.1, measure="probit", day_to_day=DayToDay(sd=0.25, measured=measured))
    section = section_of([occasion(1, own), occasion(2, own)], instrument="flanker")
    assert f"an SD of 0.25. That figure {phrase}" in section.blocks[-1].text.text


@pytest.mark.parametrize(
    ("limits", "values"), [((-9, 9), (-7, 2)), ((0, 0.8), (0.2, 0.6)), ((1, 2.9), (1.2, 2.8))]
)
def test_the_chart_holds_the_scores_of_any_scale_that_an_author_made(limits, values):
    own = (score(value, 0.05, measure="mean", limits=limits) for value in values)
    section = section_of(
        [occasion(*each) for each in enumerate(own, 1)], instrument="questionnaire"
    )
    [chart] = (block.chart for block in section.blocks if block.chart)
    root = ElementTree.fromstring(chart.picture.svg)
    rules = [
        float(it.get("points").rpartition(",")[2]) for it in root.findall(f"*[@stroke='{RULE}']")
    ]
    dots = [float(dot.get("cy")) for dot in root.findall("{*}circle")]
    assert len(dots) == 2 and all(min(rules) <= dot <= max(rules) for dot in dots)
