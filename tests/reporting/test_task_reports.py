import inspect
import re
from functools import cache

import pytest

from halfsplit_engine.instruments.tasks import validity
from halfsplit_reporting.report import build_report
from halfsplit_reporting.wording import Wording
from tests.engine.instruments.tasks.sitting import TASKS, Guesser, Sitting
from tests.reporting.cases import changed, pdf_of, request, section, texts


@cache
def outcome(name, case, policy):
    sitting = Sitting(name, policy, seed=5)
    if case == "eventful":
        sitting.send(device={"frame_ms": 1000 / 30, "late_share": 0.3})
        sitting.respond(sitting.right_responses()[:1], ms=20, lost_focus=True, dropped_frames=1)
        sitting.send(event="interruption")
        sitting.respond(sitting.right_responses(), lost_focus=True, dropped_frames=1)
        sitting.send(skip="disturbed")
        sitting.every_block()
    if case == "silent":
        sitting.every_block(lambda block: [None] * len(block.trials))
    if case == "empty":
        sitting.send(stop="refusal")
    elif case == "guessing":
        sitting.simulate(kind=Guesser)
    else:
        sitting.simulate()
    return sitting.session.result()


def report_of(name, case="completed", policy="adaptive", language="en"):
    session = {"instrument": name, "form": "standard", "policy": policy}
    asked = changed(request(language=language), session=session)
    return build_report(asked.model_copy(update={"outcome": outcome(name, case, policy)}))


@pytest.mark.parametrize("name", TASKS)
@pytest.mark.parametrize("language", ["en", "it", "uk"])
def test_every_kind_of_session_has_a_report_with_no_gap_in_its_words(name, language):
    for case in ("completed", "eventful", "silent", "empty", "guessing"):
        report = report_of(name, case, "top-up" if case == "eventful" else "adaptive", language)
        assert not re.search(r"[{}]|\bNone\b|\bnan\b", " ".join(texts(*report.sections)))


@pytest.mark.parametrize("name", TASKS)
def test_a_report_opens_with_what_the_person_can_do_then_the_estimate_and_gives_no_percentile(name):
    report = report_of(name)
    lead, *rest = texts(report.sections[0])
    assert "%" in lead and not re.search(r"\d\.\d\d|probit|d′", lead)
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
    table = next(block.table for block in section(report, "measures").blocks if block.table)
    return {name.text: (value.text, span.text) for name, value, span in table.rows}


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
    report, speed = report_of(name, policy="fixed"), outcome(name, "completed", "fixed").speed
    rows = measures(report)
    value, span = f"{speed.value:.2f}", "{:.2f} to {:.2f}".format(*speed.interval)
    assert rows["Speed, in responses a second"] == (value, span)
    assert f"{value} responses a second (95% interval: {span})" in " ".join(
        texts(report.sections[0])
    )
    for start in ("Variability", *wanted):
        assert any(row.startswith(start) for row in rows), start


def test_a_printed_difference_is_that_of_its_printed_sides():
    rows = measures(report_of("flanker", policy="fixed"))
    value = rows["Flanker effect on time, ms"][0]
    difference, compared, baseline = map(int, re.findall(r"\d+", value))
    assert difference == compared - baseline > 0


@pytest.mark.parametrize("name", TASKS)
def test_the_summary_and_the_table_give_the_score_s_own_interval(name):
    report = report_of(name)
    span = "{:.2f} to {:.2f}".format(*report.score.interval).replace("-", "−")
    table = next(block.table for block in section(report, "certainty").blocks if block.table)
    assert table.rows[0][-1].text == span
    assert span in " ".join(texts(report.sections[0]))


def test_the_tables_show_each_condition_and_each_block():
    report = report_of("cpt", "eventful", "fixed")
    conditions, path = (
        next(block.table for block in section(report, name).blocks if block.table)
        for name in ("conditions", "path")
    )
    assert [row[0].text for row in conditions.rows] == ["67 ms", "167 ms", "267 ms*", "367 ms*"]
    assert [row[3].text for row in path.rows[:3]] == ["Interrupted", "8 of 8", "Skipped"]
    assert len(path.rows) == 17
    assert path.rows[-1][4].text == f"{report.result['estimate']:.2f}"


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
