import inspect
import re

import pytest

from halfsplit_engine.instruments.tasks import validity
from halfsplit_reporting.report import build_report
from halfsplit_reporting.wording import Wording
from tests.engine.instruments.tasks.sitting import TASKS
from tests.reporting.cases import lead, pdf_of, rows, task_request, texts


def report_of(name, case="completed", policy="adaptive", language="en"):
    return build_report(task_request(name, case, policy, language))


@pytest.mark.parametrize("name", TASKS)
@pytest.mark.parametrize("language", ["en", "it", "uk"])
def test_every_kind_of_session_has_a_report_with_no_gap_in_its_words(name, language):
    for case in ("completed", "eventful", "silent", "empty", "guessing"):
        report = report_of(name, case, "top-up" if case == "eventful" else "adaptive", language)
        assert not re.search(r"[{}]|\bNone\b|\bnan\b", " ".join(texts(*report.sections)))


@pytest.mark.parametrize("name", TASKS)
def test_a_report_opens_with_what_the_person_can_do_then_the_estimate_and_gives_no_percentile(name):
    report = report_of(name)
    opening, *rest = texts(report.sections[0])
    assert "%" in opening and not re.search(r"\d\.\d\d|probit|d′", opening)
    for value in (report.result["estimate"], *report.result["interval"]):
        assert f"{value:.2f}".replace("-", "−") in " ".join(rest)
    words = " ".join(texts(*report.sections))
    assert "percentile" not in words
    assert "320 online participants" in words
    assert ("Response bias (C)" in words) == (name in ("cpt", "sternberg", "nback"))


@pytest.mark.parametrize("name", TASKS)
@pytest.mark.parametrize("case", ["silent", "guessing", "empty"])
def test_an_invalid_run_shows_no_score(name, case):
    report = report_of(name, case)
    assert report.sections[0].blocks[0].flag.severity == "invalid"
    assert not {"certainty", "path"} & {each.id for each in report.sections}
    printed = re.findall(r"(?<!r = )−?\d\.\d\d", " ".join(texts(*report.sections)))
    bounds = [f"{report.score.at_most:.2f}".replace("-", "−")] if case == "guessing" else []
    assert printed == bounds


def measures(report):
    return {name: (value, span) for name, value, span in rows(report, "measures")}


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("cpt", ["Omissions", "Commissions", "Hits, left less right", "Accuracy, second half"]),
        ("flanker", ["Flanker effect on time", "Time, second half"]),
        ("sternberg", ["Time added by each letter"]),
        ("nback", ["Omissions", "Commissions"]),
    ],
)
def test_a_report_has_speed_and_the_task_s_own_measures(name, wanted):
    report, speed = report_of(name, policy="fixed"), task_request(name).outcome.speed
    found = measures(report)
    value, span = f"{speed.value:.2f}", "{:.2f} to {:.2f}".format(*speed.interval)
    assert found["Speed, in responses a second"] == (value, span)
    assert f"{value} responses a second (95% interval: {span})" in " ".join(
        texts(report.sections[0])
    )
    for start in ("Variability", *wanted):
        assert any(row.startswith(start) for row in found), start


def test_targets_marked_in_the_wrong_place_are_told_beside_those_that_were_missed():
    report = report_of("cpt")
    assert (count := report.result["wrong_places"]) > 1
    assert f"Also marked {count} targets in the wrong place." in lead(report)


def test_a_printed_difference_is_that_of_its_printed_sides():
    found = measures(report_of("flanker", policy="fixed"))
    value = found["Flanker effect on time, ms"][0]
    difference, compared, baseline = map(int, re.findall(r"\d+", value))
    assert difference == compared - baseline > 0


@pytest.mark.parametrize("name", TASKS)
def test_the_summary_and_the_table_give_the_score_s_own_interval(name):
    report = report_of(name)
    span = "{:.2f} to {:.2f}".format(*report.score.interval).replace("-", "−")
    assert rows(report, "certainty")[0][-1] == span
    assert span in " ".join(texts(report.sections[0]))


def test_the_tables_show_each_condition_and_each_block():
    report = report_of("cpt", "eventful", "fixed")
    conditions, path = rows(report, "conditions"), rows(report, "path")
    assert [row[0] for row in conditions] == ["67 ms", "167 ms", "267 ms*", "367 ms*"]
    assert [row[3] for row in path[:3]] == ["Interrupted", "8 of 8", "Skipped"]
    assert len(path) == 17
    assert path[-1][4] == f"{report.result['estimate']:.2f}"


@pytest.mark.parametrize("language", ["en", "it", "uk"])
def test_the_pdf_can_print_every_sign(language):
    report = report_of("nback", "eventful", "top-up", language)
    printed = "".join(page.extract_text() for page in pdf_of(report).pages)
    assert "d′" in printed
    assert "[U+" not in printed


def test_every_flag_that_a_task_can_raise_has_words():
    source = inspect.getsource(validity)
    codes = set(re.findall(r'(?:code=|_graded\(|_out_of\(|counted_flag\()"(\w+)"', source))
    say = Wording("en", ["halfsplit_reporting.tasks"])
    assert len(codes) > 15
    assert [code for code in codes if f"flag.{code}" not in say] == []
