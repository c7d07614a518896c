import csv
import json
from datetime import date

import pytest

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.opinions import OpinionResult, Submission
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.contract.steps import Step
from halfsplit_engine.instruments.opinions.scoring import (
    SUS_BENCHMARKS,
    grade,
    item_scores,
    scale_score,
)
from halfsplit_engine.instruments.opinions.summaries import first_and_last_day
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.sessions.session import Session
from tests.needs import ROOT

SUS = INSTRUMENTS["sus"].key

# Table 5 of the PsycAssist paper: raters, item scores and U-score.
# Its other columns have slips: one prints 88.31 for the mean that gives 88.33 here, and one
# leaves an item uncapped.
TABLE_5 = {
    "tower, first day": (
        12,
        [100, 92.06, 92.38, 92.28, 97.88, 85.43, 91.76, 88.33, 80.05, 81.80],
        90.20,
    ),
    "tower, last day": (
        11,
        [100, 87.95, 93.97, 75.61, 99.41, 83.92, 91.01, 87.87, 94.91, 82.83],
        89.75,
    ),
}


def answer(name, answers):
    """One person's result. Answers count from 1, and None skips."""
    instrument = INSTRUMENTS[name]
    form = instrument.compile(instrument.define("standard"))
    session = Session(form, Setup(seed=1, policy="fixed", tutorial=False))
    for each in answers:
        action = {"skip": "unable"} if each is None else {"choice": each - 1}
        step = Step(elapsed_ms=2000, **action)
        session.apply(LoggedStep(shown=session.present(), step=step, server_ms=0))
    return session.result()


def scores(outcome):
    return {each["scale"]: each["score"] for each in outcome.result["scales"]}


def spread(total, raters):
    """Whole answers that add up to `total`."""
    return [total // raters + (rater < total % raters) for rater in range(raters)]


@pytest.mark.parametrize("column", TABLE_5)
def test_whole_answers_from_the_raters_reproduce_a_column_of_the_published_table(column):
    raters, cells, u_score = TABLE_5[column]

    def miss(total, item):
        people = [[each] * 10 for each in spread(total, raters)]
        return abs(item_scores(SUS, people)[item].score - cells[item])

    possible = range(raters, 5 * raters + 1)
    totals = [min(possible, key=lambda total: miss(total, item)) for item in range(10)]
    sheets = zip(*(spread(total, raters) for total in totals), strict=True)
    submissions = [
        Submission(
            respondent=str(rater),
            day=date(2024, 1, 8),
            answers=OpinionResult(**answer("sus", sheet).result).answers(),
        )
        for rater, sheet in enumerate(sheets)
    ]
    found = first_and_last_day(SUS, submissions).periods[0]
    assert found.n == raters
    # To the last printed digit (81.808 stands as 81.80). One answer moves a score by 1.6 or more.
    assert [item.score for item in found.items] == pytest.approx(cells, abs=0.01)
    assert found.scales[0].score == pytest.approx(u_score, abs=0.01)
    assert found.scales[0].grade == "A+"


def test_the_benchmarks_are_the_published_ones(shared_data):
    with (shared_data / "kst" / "sus_item_benchmarks.csv").open() as file:
        published = {int(row.pop("item")): row for row in csv.DictReader(file)}
    assert {number: dict(each) for number, each in SUS_BENCHMARKS.items()} == {
        number: {name: float(value) for name, value in row.items()}
        for number, row in published.items()
    }


def test_grades_leave_no_gap_and_agree_with_the_score_shown():
    graded = {100: "A+", 84.1: "A+", 84.096: "A+", 84.05: "A", 80.8: "A", 80.75: "A-", 78.85: "B+"}
    graded |= {77.15: "B", 74.05: "B-", 72.55: "C+", 71.05: "C", 65 - 1e-12: "C", 64.95: "C-"}
    graded |= {62.64: "D", 51.7: "D", 51.65: "F", 0: "F"}
    assert {score: grade(score) for score in graded} == graded


def test_the_standard_sus_total_follows_brookes_rule():
    given = [4, 2, 5, 1, 3, 2, 4, 3, 5, 2]
    by_hand = 2.5 * (sum(given[0::2]) - 5 + 25 - sum(given[1::2]))
    assert scores(answer("sus", given))["sus_total"] == pytest.approx(by_hand)


def test_the_uas_takes_the_benchmarks_of_sus_items_1_2_3_and_7_with_item_2_turned_round():
    uas = answer("uas", [4, 5, 3, 2, 5, 4, 2, 1])
    sus = answer("sus", [4, 1, 3, 3, 3, 3, 2, 3, 3, 3]).result["records"]
    expected = [sus[number - 1]["score"] for number in (1, 2, 3, 7)]
    assert [record["score"] for record in uas.result["records"]] == [*expected, 100, 75, 25, 0]
    assert scores(uas) == pytest.approx({"u_score": sum(expected) / 4, "a_score": 50})


def test_the_tam_scores_usefulness_and_ease_apart_and_together():
    found = scores(answer("tam", [7, 7, 7, 4, 4, 4, 1, 1, 1, 4, 4, 4]))
    assert found == pytest.approx({"usefulness": 75, "ease_of_use": 25, "a_score": 50})


def test_a_skipped_item_is_flagged_and_never_filled_in():
    outcome = answer("uas", [None, None, 5, 5, None, 5, 5, 2])
    assert scores(outcome) == {"u_score": None, "a_score": 75}
    assert outcome.counts.unanswered == 3
    assert [(flag.code, flag.values) for flag in outcome.flags] == [("items_skipped", {"count": 3})]
    whole = [5, 1] * 5
    total = scale_score(SUS, "sus_total", [whole, [None, *[3] * 9]])
    assert (total.score, total.n) == (100, 1)


def test_agreeing_with_both_praise_and_criticism_is_flagged():
    assert [flag.code for flag in answer("sus", [5] * 10).flags] == ["same_answer"]
    assert answer("sus", [3] * 10).flags == answer("uas", [5] * 8).flags == []


@pytest.mark.parametrize(("name", "points"), [("uas", 5), ("sus", 5), ("tam", 7)])
def test_a_choice_beyond_the_scale_is_refused(name, points):
    with pytest.raises(Refused, match=f"0 to {points - 1}"):
        answer(name, [points + 1])


def test_a_change_compares_the_same_raters_on_the_same_items():
    def rating(rater, day, answers):
        return Submission(respondent=rater, day=date(2024, 1, day), answers=answers)

    found = first_and_last_day(
        INSTRUMENTS["tam"].key,
        [
            rating("corrects herself", 1, [1] * 12),
            rating("corrects herself", 1, [1, *[4] * 11]),
            rating("comes once", 2, [1] * 12),
            rating("corrects herself", 3, [7] * 12),
            rating("corrects herself", 9, [None, *[4] * 11]),
        ],
    )
    first, last = found.periods
    assert (first.n, first.items[1].mean, last.n, last.items[1].mean) == (2, 2.5, 1, 4)
    assert [(change.n, change.points) for change in found.changes] == [(1, 0)] * 3


@pytest.mark.parametrize("name", ["uas", "sus", "tam"])
def test_each_language_has_its_own_words_for_every_statement_and_answer(name):
    instrument = INSTRUMENTS[name]
    wordings = instrument.content("standard")["wordings"].values()
    for part, count in ("statements", len(instrument.key.items)), ("labels", instrument.key.points):
        assert len({text for wording in wordings for text in wording[part]}) == 3 * count


def test_the_recordings_say_the_english_uas():
    english = INSTRUMENTS["uas"].content("standard")["wordings"]["en"]
    folder = ROOT / "frontend/src/instruments/statement/audio"
    spoken = json.loads((folder / "spoken.json").read_text("utf-8"))
    assert sorted(spoken.values()) == sorted(english["statements"] + english["labels"])
    assert {file.stem for file in folder.glob("*.mp3")} == spoken.keys()
