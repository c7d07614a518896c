from typing import get_args

import pytest

from halfsplit_engine.contract.instruments.quiz import bank, results
from halfsplit_reporting.report import build_report
from halfsplit_reporting.wording import catalogue
from tests.engine.instruments.quiz.sitting import Sitting, compiled, single
from tests.engine.instruments.quiz.test_knowledge import knowing, sit, strands
from tests.reporting.cases import changed, pdf_of, prose, request, section

LANGUAGES = ("en", "it", "uk")


def _report(sitting, language="en", **facts):
    outcome = sitting.session.result()
    status = (
        "completed" if outcome.complete else "stopped" if outcome.stopped_because else "running"
    )
    session = {"instrument": "quiz", "form": "1", "policy": sitting.setup.policy, "status": status}
    return build_report(
        changed(request(), session=session | facts, outcome=outcome, language=language)
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_value_that_a_result_can_hold_has_its_words(language):
    words = catalogue("halfsplit_reporting.instruments.quiz", language)
    kinds = {
        "why": results.WhyAsked,
        "ending": results.QuizEnding,
        "policy": bank.QuizPolicy,
        "model": bank.ItemModel,
        "estimator": bank.Estimator,
        "mode": bank.QuizMode,
    }
    assert {f"{k}.{value}" for k, kind in kinds.items() for value in get_args(kind)} <= words.keys()


def test_a_banks_version_is_not_said_to_have_default_parameters():
    facts = _report(Sitting(compiled()), version=3).facts
    assert {fact.label: fact.value for fact in facts}["Version"] == "3"


def test_the_report_gives_the_level_the_topic_to_study_and_the_estimate_after_each_question():
    sitting = Sitting(compiled(pass_mark=0.65))
    sitting.finish(lambda item: item.topic != "Topic 1")
    result, report = sitting.result, _report(sitting)
    summary = prose(report, "summary")
    assert f"The estimated level is {result.level}." in summary
    assert f"Points: {result.points} of {result.points_possible}." in summary
    assert "To study next: “Topic 1”." in summary
    assert "but not clearly" in summary
    assert "not measured on people" in prose(report, "certainty")
    rows = section(report, "selection").blocks[-1].table.rows
    shown = [float(row[-1].text.split()[0].replace("−", "-")) for row in rows]
    assert shown == [round(record.estimate, 2) for record in result.records]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_quiz_without_answers_shows_no_level(language):
    sitting = Sitting(compiled(time_limit_seconds=10))
    sitting.send(at=11_000, check_time=True)
    sections = _report(sitting, language).sections
    assert [each.id for each in sections] == [
        "summary",
        "validity",
        "answers",
        "questions",
        "method",
    ]
    assert not any(block.chart for block in sections[0].blocks)


@pytest.mark.parametrize("mode", ["practice", "exam"])
def test_the_report_says_truly_whether_questions_left_open_count_as_wrong(mode):
    sitting = Sitting(compiled(time_limit_seconds=60, max_length=6), mode=mode)
    sitting.answer()
    sitting.send(at=61_000, check_time=True)
    said = prose(_report(sitting), "answers")
    assert ("count as wrong" in said, "not scored" in said) == (mode == "exam", mode == "practice")


def test_a_stopped_quiz_gives_no_pass():
    sitting = Sitting(compiled(pass_mark=0.9, estimator="ml"))
    for _ in range(6):
        sitting.answer(elapsed_ms=200)
    sitting.send(stop="technical")
    report = _report(sitting)
    assert "Too little of the quiz was done" in prose(report, "summary")
    assert "may be guesses" in prose(report, "validity")


@pytest.mark.parametrize("language", LANGUAGES)
def test_teachers_text_stays_text_in_the_pdf(language):
    topic = "#emph[x] <b> {level}"
    sitting = Sitting(
        compiled([single(1, topic=topic, text="Is \\(x^2\\) even? " + "long " * 999)])
    )
    sitting.answer(right=False)
    pages = pdf_of(_report(sitting, language)).pages
    printed = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert topic in printed
    assert "Is x^2 even?" in printed
    assert len(pages) <= 4


def test_a_knowledge_space_quiz_reports_mastery_and_its_map_in_place_of_a_level():
    sitting = sit(strands())
    sitting.finish(knowing(range(8)))
    report = _report(sitting)
    summary = prose(report, "summary")
    assert f"mastered {report.score.value:.0f} of the 18 questions" in summary
    assert (
        "95%, the number mastered is from {:.0f} to {:.0f}".format(*report.score.interval)
        in summary
    )
    assert "though the answers leave doubt: C8 and C12." in summary
    assert "level" not in summary
    drawn, listed = section(report, "map").blocks
    assert ">C17<" in drawn.chart.picture.svg
    standings = [row[2].text for row in listed.table.rows]
    # One right answer to C7 may have been a guess, so it is not sure that C8 comes next.
    assert standings[6:9] == ["Mastered", "Uncertain", "Not yet mastered"]


def test_questions_are_called_ready_to_learn_where_several_answers_agree():
    sitting = sit([single(n, skills=[f"Skill {n // 3}"]) for n in range(18)], min_length=18)
    sitting.finish(knowing(range(15)))
    summary = prose(_report(sitting), "summary")
    assert "ready to learn, as named in the map: 16, 17 and 18." in summary
    assert "Skills to learn next: “Skill 5”." in summary
    assert "leave doubt" not in summary


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_unfinished_knowledge_space_quiz_with_a_tall_map_fits_on_pages(language):
    sitting = sit(strands(1, 24))
    sitting.answer()
    report = _report(sitting, language)
    assert [block.kind for block in section(report, "map").blocks].count("chart") == 2
    assert "mastered 1" not in prose(report, "summary")
    assert len(pdf_of(report).pages) > 2
