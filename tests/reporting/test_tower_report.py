import re
from collections import Counter
from xml.etree import ElementTree

import pytest

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.results import Flag
from halfsplit_reporting.report import build_report
from tests.reporting.cases import changed, chart, lead, prose, request, tables


def with_flags(*flags):
    return build_report(changed(request(), outcome={"flags": list(flags)}))


def test_the_report_goes_from_the_finding_to_its_certainty_to_the_detail():
    report = build_report(request())
    assert " ".join(each.id for each in report.sections) == (
        "summary certainty validity map answers problems selection method"
    )
    assert not report.partial
    assert f"mastered {report.score.value:.0f} of the 35 problems" in lead(report)
    assert "not a diagnosis" in prose(report, "summary")
    assert "between {} and {}".format(*report.result["mastered_interval"]) in prose(
        report, "certainty"
    )


def test_the_summary_names_the_length_up_to_which_everything_is_mastered():
    asked = request(form="4-8")
    problems = asked.outcome.result["problems"]
    mastered = [each["id"] for each in problems if each["moves"] <= 2 or each["number"] == 6]
    mastery = {each["id"]: 0.95 if each["id"] in mastered else 0.05 for each in problems}
    doubtful, ready = problems[-1]["id"], problems[6]["id"]
    result = asked.outcome.result | {
        "mastery": mastery | {doubtful: 0.7},
        "mastered": [*mastered, doubtful],
        "ready_to_learn": [ready, problems[7]["id"]],
        "surely_ready": [ready],
        "profile": {"structured": 1.0},
    }
    score = asked.outcome.score.model_copy(update={"value": 7.1, "interval": (5, 9)})
    assert lead(build_report(changed(asked, outcome={"result": result, "score": score}))) == (
        "The answers suggest that this person has mastered 7 of the 20 problems (95% interval: 5 "
        "to 9). Solves most problems of up to 2 moves. Seldom solves those of 3 moves or more. "
        "Ready to learn next: 1 problem."
    )


@pytest.mark.parametrize("case", ["stopped", "running"])
def test_an_unfinished_test_is_marked_partial_and_gives_a_range_but_no_score(case):
    report = build_report(request(case))
    assert report.partial
    assert "partial" in report.title
    assert report.sections[0].blocks[0].flag.code == case
    assert "from {} to {} of".format(*report.result["mastered_interval"]) in lead(report)
    assert "has mastered" not in lead(report)
    assert not re.search(r"\d of \d", chart(report, "summary").picture.svg)
    assert "The stopping rule was not met" in prose(report, "method")


def test_an_unfinished_test_gives_no_verdict_on_a_doubtful_problem():
    [rows] = tables(build_report(request("stopped")), "map")
    listed = Counter(re.findall(r"\d+", " ".join(cell for row in rows for cell in row)))
    assert [row[0] for row in rows] == ["Mastered", "Not yet mastered", "Uncertain"]
    assert rows[-1][2] != "–"
    assert listed == {str(number): 1 for number in range(1, 36)}


def test_a_stop_names_its_reason():
    assert "before its end (fatigue)" in prose(build_report(request("stopped")), "summary")


def test_a_session_without_answers_shows_nothing_of_the_prior():
    report = build_report(request("empty"))
    assert report.sections[0].blocks[0].flag.code == "no_evidence"
    assert "not a low score" in lead(report)
    assert not any(block.chart for each in report.sections for block in each.blocks)
    assert not re.search(r"\d", prose(report, "summary"))


def test_any_invalid_flag_withholds_the_estimate_but_keeps_what_was_observed():
    report = with_flags(Flag(code="rushed", severity="invalid", values={"count": 9}))
    assert " ".join(each.id for each in report.sections) == (
        "summary validity answers problems method"
    )


def test_floor_and_ceiling_are_explained():
    floor, ceiling = build_report(request("floor")), build_report(request("ceiling"))
    assert floor.score.value < 1 and f"mastered {floor.score.value:.0f} of the 35" in lead(floor)
    assert "not understanding the task" in lead(floor)
    assert "bottom of this form" in prose(floor, "validity")
    assert "even the longest problems of this form, of 8 moves" in lead(ceiling)
    assert "top of this form" in prose(ceiling, "validity")


def test_the_summary_points_to_cautions():
    report = build_report(request("eventful"))
    cautions = [flag.code for flag in report.flags if flag.severity == "caution"]
    assert {"form_unsuited", "many_violations"} <= set(cautions)
    assert f"the {len(cautions)} cautions" in prose(report, "summary")
    assert "caution" not in prose(with_flags(), "summary")


@pytest.mark.parametrize("language", ["en", "it", "uk"])
def test_every_flag_is_shown_once_with_its_values(language):
    counted = "interrupted paused skipped_unable skipped_unscored inconsistent rushed"
    values = {
        **{
            code: {"count": 7}
            for code in [*counted.split(), "many_violations", "times_inconsistent"]
        },
        **{code: {} for code in ["no_tutorial", "no_evidence", "ceiling", "floor"]},
        "practice_failed": {"wrong": 7, "total": 8},
        "imprecise": {"expected_wrong": 7.04},
        "criterion_not_reached": {"probability": 0.7},
    }
    flags = [Flag(code=code, severity="note", values=each) for code, each in values.items()]
    report = build_report(changed(request(language=language), outcome={"flags": flags}))
    shown = [block.flag for each in report.sections for block in each.blocks if block.flag]
    assert [flag.code for flag in shown] == list(values)
    assert all("7" in flag.text for flag in shown if values[flag.code])


@pytest.mark.parametrize(
    ("flag", "code"),
    [
        (Flag(code="novel", severity="note"), "unknown_flag"),
        (Flag(code="rushed", severity="note"), "invalid_flag"),
        (Flag(code="rushed", severity="note", values={"count": "many"}), "invalid_flag"),
    ],
)
def test_a_flag_that_cannot_be_worded_is_refused_by_name(flag, code):
    with pytest.raises(Refused, match=flag.code) as refusal:
        with_flags(flag)
    assert refusal.value.code == code


def test_the_counts_agree_with_the_rows_of_problems():
    report = build_report(request("eventful"))
    [answers] = tables(report, "answers")
    outcomes = Counter(row[2].split(":")[0] for row in tables(report, "problems")[0])
    counts = [report.counts.correct, report.counts.incorrect, report.counts.unanswered]
    assert [int(row[1]) for row in answers] == [*counts, sum(counts)]
    assert [outcomes["Correct"], outcomes["Incorrect"], outcomes["Skipped"]] == counts
    assert "is not a score" in prose(report, "answers")


def test_times_broken_rules_and_moves_are_those_recorded():
    report = build_report(request("eventful"))
    times, violations, moves = tables(report, "problems")
    records = report.result["records"]
    first = records[0]
    assert times[0][4:7] == [
        f"{first[name] / 1000:.1f}" for name in ("planning_ms", "execution_ms", "total_ms")
    ]
    assert [row[6].endswith("*") for row in times] == [each["interrupted"] for each in records]
    assert [row[1:] for row in violations if row[1] != "0"] == [
        ["6", f"{records[3]['number']} (×6)"]
    ]
    for row, record in zip(moves, records, strict=True):
        legal = [move for move in record["moves"] if not move["violation"]]
        written = re.findall(r"(\d)→(\d)(?! \[peg full)", row[2])
        assert written == [(str(m["from_peg"] + 1), str(m["to_peg"] + 1)) for m in legal]
        assert row[2].count("left the shortest") == any(not move["optimal"] for move in legal)


@pytest.mark.parametrize("case", ["eventful", "graded"])
def test_the_map_lists_each_problem_by_standing_and_by_whether_it_was_scored(case):
    report = build_report(request(case))
    result = report.result
    number = {each["id"]: each["number"] for each in result["problems"]}
    scored = {each["id"] for each in result["records"] if each["skip_reason"] != "disturbed"}
    mastered, ready = set(result["mastered"]), set(result["surely_ready"])
    uncertain = {item for item, chance in result["mastery"].items() if 0.2 < chance < 0.8}
    expected = [
        mastered - uncertain,
        ready,
        number.keys() - mastered - ready - uncertain,
        uncertain,
    ]
    [rows] = tables(report, "map")
    for row, items in zip(rows, expected, strict=True):
        assert [[int(each) for each in re.findall(r"\d+", cell)] for cell in row[1:]] == [
            sorted(number[item] for item in part) for part in (items & scored, items - scored)
        ]


@pytest.mark.parametrize("form", ["4-8", "9-13", "14+"])
def test_the_map_joins_each_card_to_those_one_right_move_on(form):
    report = build_report(request(form=form))
    root = ElementTree.fromstring(chart(report, "map").picture.svg)
    cards = {
        group.find("{*}text").text: tuple(map(float, re.findall(r"[\d.]+", group.get("transform"))))
        for group in root.findall("{*}g")
        if group.find("{*}text") is not None
    }

    def nearest(point):
        x, y = map(float, point.split(","))
        return min(cards, key=lambda name: abs(cards[name][0] - x) + abs(cards[name][1] - y))

    drawn = {
        tuple(map(nearest, edge.get("points").split())) for edge in root.findall("{*}polyline")
    }
    name = {each["id"]: str(each["number"]) for each in report.result["problems"]}
    assert drawn == {
        (name[each["id"]], name.get(target, "Goal"))
        for each in report.result["problems"]
        for target in each["leads_to"] or [None]
    }


@pytest.mark.parametrize(
    ("policy", "why", "ending"),
    [
        ("default", ("Closest to an even chance", "Most in doubt"), "precise enough"),
        ("paper", ("Closest to an even chance", "Most in doubt"), "likely enough"),
        ("fixed", "Next in the fixed order", "no stopping rule applied"),
    ],
)
def test_each_policy_explains_its_choices_and_its_end(policy, why, ending):
    report = build_report(request("ceiling", "4-8", policy))
    [rows] = tables(report, "selection")
    assert all(row[2].startswith(why) for row in rows)
    assert [row[6] for row in rows] == [
        f"{record['expected_mastered']:.1f}" for record in report.result["records"]
    ]
    assert ending in prose(report, "method")


def test_dates_are_in_the_zone_and_language_asked_for():
    facts = {fact.label: fact.value for fact in build_report(request(language="it")).facts}
    assert facts["Inizio"] == "2 marzo 2026, 00:30 (Europe/Rome)"
