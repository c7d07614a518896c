"""A test is stopped while its device is offline, with answers waiting."""

import asyncio
import json

import pytest

from halfsplit_api.base.problems import Unavailable
from halfsplit_api.sessions import late, revisions
from tests.api.clinic import ok, refusal
from tests.api.school import add_bank, answer, take
from tests.api.ward import report_of

BEFORE, AFTER = 90_000, 30_000  # a stop that was made a minute ago
PAUSE = {"elapsed_ms": 100, "event": "pause"}


async def stop(clinic, tablet):
    ok(await clinic.http.post(f"{tablet.path}/stop", json={"reason": "out_of_time"}))
    clinic.site.context.now.advance(seconds=60)


async def hand_over(tablet, seq, *aged):
    steps = [{"step": step, "age_ms": age} for step, age in aged]
    return await tablet.http.post(f"{tablet.path}/late-steps", json={"seq": seq, "steps": steps})


async def report(clinic, tablet, **query):
    found = await report_of(clinic, tablet, **query)
    return found, {flag["code"]: flag["values"].get("count") for flag in found["flags"]}


async def stopped_quiz(clinic, answered=1, **settings):
    """And the right answer to its open question."""
    bank = await add_bank(clinic, max_length=3, min_length=3, **settings)
    tablet = await clinic.start(instrument=bank["instrument"])
    await take(tablet, questions=answered)
    right = answer((await tablet.next_item())["item"])
    await stop(clinic, tablet)
    return tablet, right


async def test_moves_made_before_the_stop_count_once_in_a_revision(clinic):
    tablet = await clinic.start()
    moves = (await tablet.plan())[:40]
    stored = await tablet.stored()
    await stop(clinic, tablet)
    # All are offered, though an offline tablet could not get past the first problem.
    sent = [(PAUSE, BEFORE), *((move, BEFORE) for move in moves)]
    first, again = await asyncio.gather(*(hand_over(tablet, 1, *sent) for _ in range(2)))
    counted = ok(first)["counted"]
    assert ok(again) == ok(first) == {"counted": counted, "not_counted": len(moves) - counted}

    latest, flags = await report(clinic, tablet)
    [problem] = latest["result"]["records"]
    assert (latest["revision"], problem["id"]) == (2, stored.state.pending.item.id)
    assert (len(problem["moves"]), problem["interrupted"]) == (counted, True)
    assert (flags["late_counted"], flags["late_not_counted"]) == (counted, len(moves) - counted)
    assert "stopped" in flags
    original, flags = await report(clinic, tablet, revision=1)
    assert (original["result"]["records"], flags["late_not_counted"]) == ([], len(moves))


async def test_a_late_last_answer_completes_the_test_and_later_rescoring_keeps_it(clinic):
    tablet, right = await stopped_quiz(clinic, answered=2)
    assert ok(await hand_over(tablet, 3, (right, BEFORE))) == {"counted": 1, "not_counted": 0}
    session = ok(await clinic.http.get(tablet.path))
    assert (session["status"], session["stopped_because"]) == ("completed", None)
    assert session["counts"] == {"correct": 3, "incorrect": 0, "unanswered": 0}
    assert ok(await tablet.http.get(f"{tablet.path}/quiz-result"))["right"] == 3
    assert (await report(clinic, tablet, revision=1))[0]["partial"]
    stored = await tablet.stored()
    again = await revisions.score(stored, await revisions.latest_rules(stored))
    assert again.counts.correct == 3


@pytest.mark.parametrize(
    ("seq", "age", "other", "settings"),
    [
        pytest.param(2, AFTER, {}, {}, id="after the stop"),
        pytest.param(2, None, {}, {}, id="at an unknown time"),
        pytest.param(1, BEFORE, {}, {}, id="to a question that was answered elsewhere"),
        pytest.param(2, BEFORE, {"choice": 77}, {}, id="with no such option"),
        pytest.param(2, BEFORE, {}, {"time_limit_seconds": 45}, id="arriving past the limit"),
    ],
)
async def test_an_answer_that_cannot_count_is_kept_and_shown(clinic, seq, age, other, settings):
    tablet, right = await stopped_quiz(clinic, **settings)
    receipt = ok(await hand_over(tablet, seq, (right | other, age)))
    assert receipt == {"counted": 0, "not_counted": 1}
    latest, flags = await report(clinic, tablet)
    assert (latest["revision"], latest["counts"]["correct"], flags["late_not_counted"]) == (1, 1, 1)
    exported = await clinic.http.get(f"/test-takers/{tablet.created['test_taker_id']}/export")
    [row] = json.loads(exported.content)["records"]["late_steps"]
    assert row["batch"]["steps"][0]["step"]["choice"] == (right | other)["choice"]


async def test_a_second_try_at_the_same_question_gains_nothing(clinic, monkeypatch):
    tablet, right = await stopped_quiz(clinic)
    wrong = right | {"choice": (right["choice"] + 1) % 3}
    assert ok(await hand_over(tablet, 2, (wrong, BEFORE)))["counted"] == 1
    assert ok(await hand_over(tablet, 2, (right, BEFORE)))["counted"] == 0
    assert (await report(clinic, tablet))[0]["counts"]["incorrect"] == 1
    exported = await clinic.http.get(f"/test-takers/{tablet.created['test_taker_id']}/export")
    assert b'"order"' not in exported.content
    monkeypatch.setattr(late, "MAX_BATCHES", 2)
    assert refusal(await hand_over(tablet, 1, (right, None))) == (409, "too_many_batches")


async def test_a_revision_that_fails_is_made_when_the_device_tries_again(clinic, monkeypatch):
    tablet, right = await stopped_quiz(clinic)

    async def away(*_):
        raise Unavailable("engine")

    with monkeypatch.context() as patch:
        patch.setattr(revisions, "score", away)
        assert (await hand_over(tablet, 2, (right, BEFORE))).status_code == 503
    assert (await report(clinic, tablet))[1]["late_not_counted"] == 1
    assert ok(await hand_over(tablet, 2, (right, BEFORE + 5000)))["counted"] == 1
    assert (await report(clinic, tablet))[0]["counts"]["correct"] == 2


async def test_a_running_session_takes_no_late_steps(clinic):
    reply = await hand_over(await clinic.start(), 1, (PAUSE, BEFORE))
    assert refusal(reply) == (409, "session_running")
