import asyncio
from datetime import timedelta

import pytest

from tests.api.clinic import SKIP, bearer, ok, refusal
from tests.api.delivery.studies.lab import STOP, new_lab, protocol

EXPIRED, REVOKED = (401, "token_expired"), (401, "invalid_token")


@pytest.fixture
async def lab(clinic):
    return await new_lab(clinic)


@pytest.fixture
def wait(clinic, clock):
    async def wait(**interval):
        clock.advance(**interval)
        tokens = ok(await clinic.site.sign_in(clinic.email))
        clinic.http.headers.update(bearer(tokens["access_token"]))

    return wait


async def ask_for_item(tablet):
    return await tablet.http.get(f"{tablet.path}/next-item")


async def test_consent_is_stored_once_and_before_any_task(lab):
    person = await lab.enrol()
    link = await lab.link(person)
    assert refusal(await link.ask_for_task()) == (409, "consent_needed")
    other_text = await link.http.post("/visit/consent", json={"version": "1"})
    assert refusal(other_text) == (409, "wrong_consent_version")

    first = (await (await link.consent()).home())["consented_at"]
    await link.consent()
    record = await lab.get(person)
    assert (record["consent_version"], record["consented_at"]) == ("2.1", first)
    assert first is not None
    assert record["sessions"] == []


async def test_a_battery_resumes_on_another_device_with_one_session_for_each_slot(lab):
    await lab.enrol("P0")
    person = await lab.enrol()
    link = await (await lab.link(person)).consent()
    given = []
    for _ in range(2):
        tablets = await asyncio.gather(*(link.task() for _ in range(4)))
        assert len({tablet.path for tablet in tablets}) == 1
        steps = await tablets[0].plan()
        place = (await tablets[0].send(steps[:2]))[-1]["next"]
        assert await lab.states(person) == ["partial", "upcoming"]

        elsewhere = await (await lab.link(person)).task()
        assert (elsewhere.path, await elsewhere.next_item()) == (tablets[0].path, place)
        await elsewhere.send(steps[2:], 3)
        policy = (await elsewhere.stored()).pinned.setup.policy
        given.append({"instrument": place["instrument"], "policy": policy})
    assert given == (await lab.get())["schedules"][1][0]
    assert refusal(await link.ask_for_task()) == (409, "visit_done")
    assert [each["status"] for each in (await lab.get(person))["sessions"]] == ["completed"] * 2


async def test_a_participant_can_neither_skip_nor_see_a_score(lab):
    link = await (await lab.link(await lab.enrol(group="Patient"))).consent()
    tablet = await link.task()
    assert refusal(await tablet.put(1, SKIP)) == (422, "cannot_skip")
    receipts = await tablet.send(await tablet.plan())
    told = repr([receipts, await link.home()])
    assert not any(word in told for word in ("estimate", "Patient", "adaptive"))
    assert refusal(await tablet.http.get(f"{tablet.path}/report")) == (403, "forbidden")
    assert refusal(await link.http.get(f"{tablet.path}/report")) == REVOKED


async def test_the_server_holds_each_window(lab, wait):
    person, absent = await lab.enrol("P1"), await lab.enrol("P2")
    first, second = await (await lab.link(person)).consent(), await lab.link(person, 2)
    await wait(days=8)
    assert refusal(await second.ask_for_task()) == (409, "visit_not_open")
    await first.stop_tasks(2)
    await wait(days=6)
    assert refusal(await second.ask_for_task()) == (409, "visit_not_open")
    assert await lab.states(absent) == ["missed", "upcoming"]
    assert refusal(await (await lab.link(absent)).http.get("/visit")) == EXPIRED

    await wait(days=23, hours=23)
    assert await lab.states(person) == ["done", "due"]
    tablet = await second.task()
    steps = await tablet.plan()
    await tablet.send(steps[:1])
    await wait(hours=2)
    assert refusal(await second.ask_for_task()) == EXPIRED
    await tablet.send(steps[1:2], 2)
    await wait(hours=2)
    assert refusal(await tablet.put(3, steps[2])) == EXPIRED
    assert await lab.states(person) == ["done", "partial"]


async def test_a_window_can_be_moved_for_one_person_under_the_same_link(lab, wait, clock):
    async def move(visit, opens, closes):
        ends = [(clock() + timedelta(days=days)).isoformat() for days in (opens, closes)]
        window = dict(zip(("opens_at", "closes_at"), ends, strict=True))
        return await lab.ask("PUT", f"{person}/visits/{visit}/window", json=window)

    person = await lab.enrol()
    first, second = await (await lab.link(person)).consent(), await lab.link(person, 2)
    await wait(days=50)
    ok(await move(1, -1, 2))
    assert await lab.states(person) == ["due", "upcoming"]
    ok(await move(2, -1, 5))
    tablet = await first.task()
    assert refusal(await second.ask_for_task()) == (409, "earlier_visit_open")
    ok(await move(1, -2, -1))
    assert refusal(await ask_for_item(tablet)) == REVOKED
    ok(await second.ask_for_task())
    assert refusal(await move(1, 2, 1)) == (422, "invalid_request")
    assert refusal(await move(3, 1, 2)) == (404, "not_found")


async def test_a_reissued_link_shuts_out_the_old_one_and_its_devices(lab):
    person = await lab.enrol()
    old, other_visit = await (await lab.link(person)).consent(), await lab.link(person, 2)
    tablet = await old.task()
    ok(await lab.ask("POST", f"{person}/visits/1/link"))

    assert refusal(await old.ask_for_task()) == refusal(await ask_for_item(tablet)) == REVOKED
    renewed = await (await lab.link(person)).task()
    assert (renewed.path, (await renewed.next_item())["seq"]) == (tablet.path, 1)
    assert (await other_visit.home())["visit"] == 2
    ok(await lab.ask("PATCH", json={"archived": True}))
    assert refusal(await other_visit.http.get("/visit")) == EXPIRED
    assert refusal(await ask_for_item(renewed)) == REVOKED


async def test_withdrawing_ends_every_link_and_the_task_under_way(lab):
    person = await lab.enrol()
    first, second = await (await lab.link(person)).consent(), await lab.link(person, 2)
    tablet = await first.task()
    ok(await second.http.post("/visit/withdrawal"))

    assert refusal(await tablet.put(1, STOP)) == REVOKED
    assert refusal(await first.ask_for_task()) == (401, "withdrawn")
    record = await lab.get(person)
    assert (record["links"], record["sessions"][0]["status"]) == ([], "stopped")
    assert (await lab.get("/links"))["items"] == []


async def test_the_grid_pages_filters_and_counts(lab):
    ok(await lab.upload("code,age\n" + "".join(f"P{n:02},30\n" for n in range(30))))
    slips = (await lab.get("/links"))["items"]
    for slip, tasks in zip(slips, (2, 1, 1), strict=False):
        await (await lab.follow(slip["links"][0]).consent()).stop_tasks(tasks)
    ok(await lab.follow(slips[2]["links"][0]).http.post("/visit/withdrawal"))

    async def codes(**query):
        grid = await lab.get("/participants", **query)
        return [person["code"] for person in grid["items"]], grid["total"]

    assert await codes(state="due", limit=2, offset=1) == (["P04", "P05"], 27)
    assert await codes(state="due", visit=2) == ([], 0)
    assert await codes(state="partial") == (["P01"], 1)
    assert await codes(search="p0", state="due", offset=6) == (["P09"], 7)
    counts = (await lab.get("/participants", state="done"))["counts"]
    assert [{state: n for state, n in each["states"].items() if n} for each in counts] == [
        {"due": 27, "partial": 1, "done": 1, "withdrawn": 1},
        {"upcoming": 29, "withdrawn": 1},
    ]


async def test_the_summary_says_which_runs_it_left_out(clinic):
    design = protocol("sopt", "sopt", policy="fixed")
    lab = await new_lab(clinic, design)
    repeater, hasty, leaver = people = [await lab.enrol(f"P{n}") for n in range(3)]
    links = [await (await lab.link(person)).consent() for person in people]
    taken = []
    for link in (links[0], links[0], links[2]):
        taken.append(tablet := await link.task())
        await tablet.send(await tablet.plan(len(taken)))
    tablet = await links[1].task()
    steps = await tablet.plan()
    for trial in (trial for step in steps for trial in step.get("trials", [])):
        trial["response_ms"] = 20
    await tablet.send(steps)
    await links[1].task()
    ok(await lab.ask("POST", f"{leaver}/withdrawal"))

    summary = await lab.get("/summary")
    [task] = summary["tasks"]
    assert (summary["participants"], summary["withdrawn"]) == (2, 1)
    assert task["runs"] == {"used": 1, "partial": 1, "invalid": 1, "repeated": 1, "at_chance": 0}
    first = ok(await clinic.http.get(f"{taken[0].path}/report"))["result"]
    assert task["groups"][0]["mean"] == first["estimate"]
    assert (await lab.states(repeater))[0] == "done"
    assert (await lab.states(hasty))[0] == "partial"
