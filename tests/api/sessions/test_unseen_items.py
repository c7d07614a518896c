"""The server is one item ahead of the screen. Nothing is charged to an item that never appeared."""

import pytest

from halfsplit_engine.contract import formats
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.sessions.session import Session
from tests.api.clinic import PAUSE, SKIP, ok, refusal

BREAKS_IN_FEEDBACK = [
    {"elapsed_ms": 0, "event": "pause"},
    {"elapsed_ms": 0, "event": "interruption", "unseen": True},
    {"elapsed_ms": 0, "event": "resume"},
]


@pytest.fixture(params=["tower", "matrices", "quiz"])
async def tablet(request, clinic):
    instrument = request.param
    if instrument == "quiz":
        bank = ok(await clinic.http.post("/starter-banks", json={"language": "en"}))
        instrument = bank["instrument"]
    return await clinic.start(instrument=instrument)


async def stopped_by_examiner(clinic, tablet):
    ok(await clinic.http.post(f"{tablet.path}/stop", json={"reason": "fatigue"}))
    return ok(await clinic.http.get(f"{tablet.path}/report"))


def marks(report):
    return [record["interrupted"] for record in report["result"]["records"]]


async def test_a_stop_counts_only_items_that_appeared(clinic, tablet):
    await tablet.send([SKIP, *BREAKS_IN_FEEDBACK, {"elapsed_ms": 0, "stop": "fatigue"}])
    report = await stopped_by_examiner(clinic, tablet)
    assert (marks(report), sum(report["counts"].values())) == ([False], 1)


async def test_breaks_between_items_are_the_sessions_alone(clinic, tablet):
    await tablet.send([*BREAKS_IN_FEEDBACK, SKIP, *BREAKS_IN_FEEDBACK, SKIP])
    report = await stopped_by_examiner(clinic, tablet)
    assert marks(report) == [False, False]
    flags = {flag["code"]: flag["values"] for flag in report["flags"]}
    assert (flags["paused"], flags["interrupted"]) == ({"count": 1}, {"count": 1})


@pytest.mark.parametrize("sign", [PAUSE, {"elapsed_ms": 0, "event": "interruption"}])
async def test_an_item_that_has_had_a_step_stays_in_the_record(clinic, tablet, sign):
    await tablet.send([SKIP, sign, *BREAKS_IN_FEEDBACK])
    assert marks(await stopped_by_examiner(clinic, tablet)) == [False, True]


async def test_a_stop_that_release_01_logged_replays_as_it_did(clinic, tablet):
    await stopped_by_examiner(clinic, tablet)
    stored = await tablet.stored()
    [entry] = await stored.history()
    as_in_01 = formats.read(LoggedStep, entry.model_dump_json(exclude={"unseen"}).encode())
    form = compile_definition(await stored.definition())
    unanswered = [
        Session(form, stored.pinned.setup, [each]).result().counts.unanswered
        for each in (as_in_01, entry)
    ]
    assert unanswered == [1, 0]


async def test_a_tasks_block_is_announced_after_a_pause_before_it(clinic):
    tablet = await clinic.start(instrument="cpt")
    trials = (await tablet.next_item())["item"]["block"]["trials"]
    block = {"elapsed_ms": 5000, "trials": [{"response": None}] * len(trials)}
    receipts = await tablet.send([block, BREAKS_IN_FEEDBACK[0]])
    assert [each["next"]["item"]["block"]["announce"] for each in receipts] == [False, True]


async def test_an_answer_cannot_be_unseen(clinic):
    tablet = await clinic.start(instrument="matrices")
    assert refusal(await tablet.put(1, {"elapsed_ms": 0, "choice": 0, "unseen": True}))[0] == 422
