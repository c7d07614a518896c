from xml.etree import ElementTree

import pytest

from halfsplit_engine.contract.errors import Refused
from halfsplit_reporting.report import build_report
from tests.reporting.cases import changed, matrices_request, pdf_of, rows, section, texts


def test_the_summary_names_the_count_and_the_skills_to_learn_next():
    report = build_report(matrices_request())
    lead = section(report, "summary").blocks[0].text.text
    assert "mastered 34 of the 40 problems" in lead
    assert "11 of the 13 skills" in lead
    assert "Ready to learn next: rotation and addition (OR)." in lead


def test_each_skill_has_its_standing():
    standings = {
        row[0]: row[2] for row in rows(build_report(matrices_request(form="12+")), "skills")
    }
    assert standings["Rotation"] == "Ready to learn"
    assert standings["Cancelling (XOR)"] == "Not shown"
    assert standings["Two rules"] == "Mastered"
    assert "Pattern completion" not in standings


def test_errors_and_times_agree_with_the_answers():
    report = build_report(matrices_request(policy="fixed"))
    errors, times = rows(report, "errors"), rows(report, "times")
    assert sum(int(row[2]) for row in errors) == report.counts.incorrect == 6
    assert all(int(row[2]) == sum(time[4] == row[0] for time in times) for row in errors)
    assert [row[5] for row in times] == ["4.0"] * 40
    said = section(report, "times").blocks[0].text.text
    assert "2 min 40 s in all" in said
    assert "was 4.0 s" in said


def test_each_item_is_drawn_as_it_was_shown_with_the_choice_framed():
    report = build_report(matrices_request(policy="fixed"))
    charts = [block.chart for block in section(report, "items").blocks if block.chart]
    for chart, record in zip(charts, report.result["records"], strict=True):
        item, root = report.result["shown"][record["id"]], ElementTree.fromstring(chart.picture.svg)
        tiles = root.findall("{*}svg")
        assert [[path.get("d") for path in tile] for tile in tiles] == [
            [path["d"] for path in drawing["paths"]] for drawing in item["cells"] + item["options"]
        ]
        [frame] = root.findall("{*}rect[@stroke-width='3']")
        chosen = tiles[len(item["cells"]) + record["choice"]]
        offsets = [float(chosen.get(axis)) - float(frame.get(axis)) for axis in "xy"]
        assert offsets == pytest.approx([2, 2], abs=0.02)


def test_an_unfinished_test_gives_no_advice_on_what_to_learn():
    report = build_report(matrices_request("stopped"))
    assert report.partial
    assert "ready to learn" not in " ".join(texts(*report.sections)).lower()


def test_a_session_without_answers_shows_no_skills():
    report = build_report(matrices_request("empty"))
    assert not {"skills", "certainty", "errors"} & {each.id for each in report.sections}


def test_a_result_whose_parts_disagree_is_refused():
    asked = matrices_request()
    with pytest.raises(Refused, match="do not agree"):
        build_report(changed(asked, outcome={"result": asked.outcome.result | {"shown": {}}}))


@pytest.mark.parametrize(
    "session",
    [
        ("completed", "4-11", "default", "en"),
        ("eventful", "4-11", "default", "uk"),
        ("stopped", "12+", "paper", "it"),
        ("empty", "12+", "default", "en"),
        ("floor", "12+", "default", "it"),
        ("ceiling", "12+", "paper", "uk"),
    ],
)
def test_every_kind_of_session_prints_in_full(session):
    report = build_report(matrices_request(*session))
    pdf = pdf_of(report)
    printed = "".join("".join(page.extract_text() for page in pdf.pages).split())
    assert all("".join(each.title.split()) in printed for each in report.sections)
    if session[0] == "eventful":
        expected = {"practice_repeated", "practice_failed", "rushed", "same_place", "interrupted"}
        assert expected <= {flag.code for flag in report.flags}
