import pytest

from tests.api.analysis.exports.files import exported
from tests.api.clinic import ok, refusal
from tests.engine.instruments.tasks.sitting import TASKS


@pytest.mark.parametrize("task", TASKS)
async def test_a_client_with_no_screen_finishes_a_task_and_silence_is_no_score(clinic, task):
    tablet = await clinic.start(instrument=task)
    state, sent = await tablet.next_item(), 0
    while state["status"] == "running":
        step = {"proceed": True}
        if block := state["item"].get("block"):
            step = {"trials": [{"response": None}] * len(block["trials"])}
            sent += len(block["trials"])
        state = ok(await tablet.put(state["seq"], {"elapsed_ms": 5000, **step}))["next"]
    report = ok(await clinic.http.get(f"{tablet.path}/report"))
    assert sum(report["counts"].values()) == len(report["result"]["records"]) == sent
    assert (report["flags"][0]["code"], report["result"]["valid"]) == ("no_responding", False)


@pytest.mark.parametrize(
    "trials",
    [[], [{}], [{"response": "1"}], [{"response": 4}], [{"response": 0, "stimulus_ms": -1}]],
)
async def test_malformed_trials_are_refused_and_leave_the_block_as_it_was(clinic, trials):
    tablet = await clinic.start(instrument="cpt")
    before = await tablet.next_item()
    assert refusal(await tablet.put(1, {"elapsed_ms": 1, "trials": trials}))[0] == 422
    assert await tablet.next_item() == before


@pytest.mark.parametrize(
    ("ending", "rating"),
    [([], None), ([{"event": "interruption"}, {"choice": 4}], 5), ([{"stop": "fatigue"}], None)],
)
async def test_a_task_is_complete_with_its_last_trial_whatever_becomes_of_the_rating(
    clinic, ending, rating
):
    tablet = await clinic.start(instrument="nback")
    receipts = await tablet.send((await tablet.plan())[:-1])
    device = receipts[-1]["next"]
    assert (device["status"], device["item"]["kind"]) == ("running", "pleasantness")
    session = ok(await clinic.http.get(tablet.path))
    [before] = (await exported(clinic))["scores"]

    await tablet.send([{"elapsed_ms": 900, **step} for step in ending], device["seq"])
    assert (await tablet.next_item())["status"] == ("completed" if ending else "running")
    assert ok(await clinic.http.get(tablet.path)) == session | {"seq": device["seq"] + len(ending)}
    [after] = (await exported(clinic))["scores"]
    assert after == before | {"task_pleasantness": str(rating or "")}
    assert (session["status"], after["validity"]) == ("completed", "valid")
    report = ok(await clinic.http.get(f"{tablet.path}/report"))
    assert (report["partial"], report["result"]["estimate"]) == (False, float(after["score"]))
