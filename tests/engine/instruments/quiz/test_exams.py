"""Exams: waiting gains nothing, a fixed one can be gone through again, and keys can be mended."""

import numpy as np
import pytest

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.instruments.quiz.results import QuizResult
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.contract.steps import make_step
from halfsplit_engine.instruments.quiz.generated import generated_content
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.sessions.session import Session
from tests.engine.instruments.quiz.sitting import Sitting, single, tagged
from tests.engine.instruments.quiz.test_knowledge import strands

TIMED = {"mode": "exam", "time_limit_seconds": 60}


def form(questions, settings=(), **design):
    content = QuizContent(questions=questions, settings=dict(settings), **design)
    return compile_definition(content.definition("1"))


def sums(**settings):
    content = generated_content("calibrated")
    return form(content.questions, settings, network=content.network)


def paper(size=5, **design):
    return form(tagged(size), {"pass_mark": 0.6, "max_length": size}, is_paper=True, **design)


def give(sitting, right):
    order = sitting.session.present().secret["order"]
    sitting.send(choice=order.index(0 if right else 1))


def after(sitting, log, **ending):
    session = Session(sitting.form, sitting.setup, log)
    at = 61_000 if "check_time" in ending else 0
    session.apply(LoggedStep.of(session.present(), make_step(0, **ending), at))
    return QuizResult(**session.result().result)


def regraded(sitting, other):
    return QuizResult(**Session(other, sitting.setup, sitting.log).rescored().result)


EXAMS = {
    "default": lambda: (sums(), "default"),
    "with a pass mark": lambda: (sums(pass_mark=0.6), "default"),
    "of 8": lambda: (sums(max_length=8, pass_mark=0.5), "default"),
    "stradaptive": lambda: (sums(pass_mark=0.5, max_length=15), "stradaptive"),
    "hybrid": lambda: (sums(max_length=12), "hybrid"),
    "knowledge": lambda: (form(strands(), {"policy": "knowledge", "pass_mark": 0.4}), "knowledge"),
    "fixed": lambda: (paper(8), "fixed"),
}


@pytest.mark.parametrize("name", EXAMS)
def test_in_an_exam_not_answering_never_beats_answering(name):
    """The pupils start well and then fall apart, which is when waiting is most tempting."""
    (exam, policy), rng, compared = EXAMS[name](), np.random.default_rng(7), 0
    for seed in range(12):
        sitting, turn = Sitting(exam, policy, seed, **TIMED), rng.integers(1, 12)
        early, late = rng.uniform(0.5, 1), rng.uniform(0, 0.5)
        while sitting.item and len(sitting.log) < sitting.item.max_length:
            give(sitting, rng.random() < (early if len(sitting.log) < turn else late))
        answers = [*sitting.log]
        if sitting.item:
            sitting.send(sheet={"hand_in": True})
        whole = sitting.result
        for done in rng.permutation(len(answers))[:4]:
            for ending in ({"check_time": True}, {"stop": "out_of_time"}, {"stop": "other"}):
                waited = after(sitting, answers[:done], **ending)
                assert waited.expected_score <= whole.expected_score + 1e-9
                assert whole.passed or not waited.passed
                assert waited.answered == done and waited.unreached > 0
                compared += 1
    assert compared > 100


def test_waiting_gives_what_answering_the_rest_wrongly_gives():
    sitting = Sitting(sums(max_length=8, pass_mark=0.7), **TIMED)
    for number in range(8):
        give(sitting, number < 5)
    waited, whole = after(sitting, sitting.log[:5], check_time=True), sitting.result
    assert (waited.ending, waited.answered, waited.unreached) == ("time", 5, 3)
    for name in ("expected_score", "estimate", "points", "points_possible", "passed"):
        assert getattr(waited, name) == getattr(whole, name)
    assert sum(topic.asked for topic in waited.topics) == 5


@pytest.mark.parametrize("mode", ["practice", "exam"])
def test_practice_and_an_exam_of_the_first_release_count_only_answers(mode):
    sitting = Sitting(sums(max_length=8), **TIMED | {"mode": mode})
    sitting.setup = sitting.setup.model_copy(update={"unreached_are_wrong": mode == "practice"})
    for _ in range(5):
        give(sitting, True)
    waited = after(sitting, sitting.log, check_time=True)
    assert waited.unreached is None and waited.estimate == sitting.result.estimate


def test_a_limit_that_is_changed_holds_from_the_next_step():
    sitting = Sitting(sums(), **TIMED)
    step = make_step(0, check_time=True)
    sitting.session.apply(LoggedStep.of(sitting.session.present(), step, 70_000, limit=90))
    assert sitting.item.time_left_ms == 20_000
    assert sitting.send(at=90_000, check_time=True).quiz.summary.ending == "time"


def test_a_fixed_exam_is_the_same_for_all_and_counts_the_last_answers():
    one, other = (Sitting(paper(), "fixed", seed, mode="exam") for seed in (1, 2))
    for right in (False, True, True):
        assert one.item.text == other.item.text
        give(one, right), give(other, not right)
    assert one.item.sheet.answered == [True, True, True, False, False]
    one.send(sheet={"go_to": 1})
    texts = [option.text for option in one.item.options]
    assert texts[one.item.sheet.given.choice] == "wrong 0"
    one.send(sheet={"answer": {"choice": texts.index("right")}, "go_to": 5})
    give(one, True)
    assert one.item.number == 5, "Only the pupil hands in."
    summary = one.send(sheet={"answer": {}, "hand_in": True}).quiz.summary
    assert (summary.right, summary.unreached, summary.expected_score) == (3, 2, 0.6)
    assert summary.passed and summary.pass_is_clear and summary.ending == "handed_in"
    assert [(it.number, it.elapsed_ms) for it in one.result.records][:2] == [(1, 8000), (2, 4000)]
    assert Session(one.form, one.setup, one.log).result() == one.session.result()


def test_moves_that_lead_nowhere_are_refused():
    with pytest.raises(Refused, match="has 5 questions"):
        Sitting(paper(), "fixed", mode="exam").send(sheet={"go_to": 6})
    with pytest.raises(Refused, match="takes `choice`"):
        Sitting(sums(), mode="exam").send(sheet={"go_to": 1})


def test_a_dropped_question_counts_for_nobody_and_costs_nobody_a_pass():
    sitting = Sitting(paper(), "fixed", mode="exam")
    for right in (False, True, True, True, False):
        give(sitting, right)
    sitting.send(sheet={"hand_in": True})
    result = regraded(sitting, paper(dropped=["q0"]))
    assert (result.answered, result.expected_score, result.passed) == (4, 0.75, True)
    assert [it.dropped for it in result.records] == [True, None, None, None, None]
    assert Sitting(paper(dropped=["q0"]), "fixed").item.text == "Question 1"


@pytest.mark.parametrize("policy", ["default", "stradaptive", "knowledge"])
def test_after_a_drop_a_pupil_who_ran_out_of_time_owes_no_further_question(policy):
    settings = {"policy": policy, "max_length": 6}
    sitting = Sitting(form(strands(), settings), policy, **TIMED)
    for _ in range(4):
        give(sitting, True)
    sitting.send(at=61_000, check_time=True)
    first = sitting.result.records[0].id
    result = regraded(sitting, form(strands(), settings, dropped=[first]))
    assert (sitting.result.unreached, result.answered, result.unreached) == (2, 3, 2)


def test_an_ordering_questions_key_is_corrected_by_reordering_its_options():
    def steps(order):
        options = [{"text": text} for text in order]
        return [single(0, kind="ordering", options=options)]

    sitting = Sitting(form(steps("acb")), mode="exam")
    shown = [option.text for option in sitting.item.options]
    sitting.send(parts=[{"choice": shown.index(text)} for text in "abc"])
    assert (sitting.result.right, regraded(sitting, form(steps("abc"))).right) == (0, 1)
    with pytest.raises(Refused, match="worded differently"):
        regraded(sitting, form(steps("abd")))
