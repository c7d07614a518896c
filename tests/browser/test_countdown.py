"""A timed quiz's countdown, when the device's clock jumps and when it reaches zero."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.devices import PHONE
from tests.browser.pages.pupil import QuizPage

TIME_LIMIT = 600


@pytest.fixture(scope="module")
def quiz_name(records):
    bank = records.post("/banks", title="Countdown")
    for thing in ("grass", "a leaf", "a frog"):
        options = [{"text": "Green", "correct": True}, {"text": "Red"}]
        question = {"kind": "single", "text": f"The colour of {thing}?", "options": options}
        records.post(f"/banks/{bank['id']}/questions", **question)
    records.post(f"/banks/{bank['id']}/versions")
    return bank["instrument"]


@pytest.fixture
def exam(records, open_device, quiz_name):
    """At its first question, with the countdown confirmed, and the address of its report."""
    options = {"mode": "exam", "time_limit_seconds": TIME_LIMIT}
    session = records.new_session(quiz_name, age=12, options=options)
    quiz = QuizPage(open_device(records.url, PHONE).page)
    quiz.page.clock.install()
    quiz.page.goto(session["link"])
    with quiz.page.expect_response("**/steps/1?*"):
        quiz.button("Start").tap()
    quiz.question(1)
    return quiz, f"/sessions/{session['id']}/report"


def seconds_left(quiz):
    minutes, seconds = quiz.timer.inner_text().split(":")
    return 60 * int(minutes) + int(seconds)


@pytest.mark.parametrize("days", [-365, 365])
def test_setting_the_clock_neither_ends_nor_freezes_the_countdown(exam, days):
    quiz, _ = exam
    quiz.page.context.set_offline(True)
    quiz.page.clock.set_system_time(datetime.now(UTC) + timedelta(days=days))
    quiz.page.clock.fast_forward(100_000)
    expect(quiz.timer).to_have_text(re.compile("^[5-8]:"))


def test_a_picked_answer_is_given_at_zero_and_the_countdown_takes_the_servers_word(exam, records):
    quiz, report = exam
    quiz.form.get_by_text("Green").tap()
    # The server has time to spare, as it has after an outage.
    quiz.page.context.set_offline(True)
    quiz.page.clock.fast_forward(1000 * TIME_LIMIT)
    expect(quiz.timer).to_have_text("0:00")
    quiz.page.context.set_offline(False)
    quiz.question(2)
    assert seconds_left(quiz) > TIME_LIMIT / 2
    records.post(report.replace("report", "stop"), reason="other")
    assert records.get(report)["counts"]["correct"] == 1


def test_an_answer_given_offline_after_the_end_is_said_not_to_count(exam, records):
    quiz, report = exam
    quiz.page.context.set_offline(True)
    records.post(report.replace("report", "stop"), reason="out_of_time")
    quiz.page.wait_for_timeout(1000)
    quiz.form.get_by_text("Green").tap()
    quiz.button("Answer").tap()
    quiz.page.context.set_offline(False)
    expect(quiz.page.get_by_text("arrived too late to count")).to_be_visible()
    expect(quiz.result).to_be_visible()
    expect(quiz.page.get_by_text("when your teacher releases")).to_have_count(0)
    assert records.get(report)["counts"]["correct"] == 0
