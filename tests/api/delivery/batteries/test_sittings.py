import asyncio

import pytest

from tests.api.clinic import SKIP, ok, refusal
from tests.api.delivery.batteries.morning import STOP, Morning, battery


def instruments(tests):
    return [test["instrument"] for test in tests]


async def today(clinic, day="2030-01-10"):
    lists = ok(await clinic.http.get("/today", params={"day": day}))
    singles = {name: lists.pop(name) for name in ("single_tests", "flagged")}
    held = {name: [it["id"] for it in page["items"]] for name, page in lists.items()}
    held |= {name: [it["id"] for it in own] for name, own in singles.items()}
    return {name: ids for name, ids in held.items() if ids}


async def test_one_link_gives_each_test_in_turn_with_a_rest_between(clinic, clock):
    morning = await Morning.plan(clinic, "tower", "plt", rest_seconds=60)
    assert (await morning.door())["rest_seconds"] == 0

    first = await morning.open()
    assert (await morning.door())["resuming"]
    assert (await morning.open()).created["id"] == first.created["id"]
    await first.send([STOP])
    clock.advance(seconds=20)
    door = await morning.door()
    assert (door["tests_ended"], door["tests_left"]) == (1, 1)
    assert door["rest_seconds"] == pytest.approx(40, abs=5)

    await morning.take()
    assert refusal(await morning.device.post("/sitting/test")) == (409, "sitting_done")
    done = await morning.now()
    assert (done["state"], instruments(done["given"])) == ("to_sign", ["tower", "plt"])


async def test_two_taps_at_once_begin_one_test(clinic):
    morning = await Morning.plan(clinic, "tower", "plt")
    tablets = await asyncio.gather(*(morning.open() for _ in range(4)))
    assert len({tablet.created["id"] for tablet in tablets}) == 1
    assert instruments((await morning.now())["waiting"]) == ["plt"]


async def test_tests_are_moved_skipped_and_added_from_either_device(clinic):
    morning = await Morning.plan(clinic, "tower", "plt", "cpt")
    ok(await clinic.http.patch(f"{morning.path}/tests/3", json={"place": 0}))
    ok(await morning.device.patch("/sitting/tests/1", json={"skipped": True}))
    ok(await clinic.http.post(f"{morning.path}/tests", json={"instrument": "sopt"}))
    for _ in range(3):
        await (await morning.open()).send([STOP])

    done = await morning.now()
    assert instruments(done["given"]) == ["cpt", "plt", "sopt"]
    assert (done["state"], instruments(done["waiting"])) == ("to_sign", ["tower"])
    moved = await clinic.http.patch(f"{morning.path}/tests/3", json={"place": 1})
    assert refusal(moved) == (409, "test_not_waiting")


async def test_a_link_that_goes_home_has_none_of_the_examiners_powers(clinic):
    morning = await Morning.plan(clinic, "tower", "plt")
    in_clinic, morning.device = morning.device, await morning.link(at_home=True)
    assert (await in_clinic.get("/sitting")).status_code == 401
    assert (await morning.door())["waiting"] == []
    skipped = await morning.device.patch("/sitting/tests/1", json={"skipped": True})
    assert refusal(skipped) == (403, "forbidden")

    tablet = await morning.open()
    assert not (await tablet.put(1, SKIP)).is_success
    note = await tablet.http.post(f"{tablet.path}/observations", json={"behaviour": "tired"})
    assert refusal(note) == (403, "forbidden")
    await tablet.send(await tablet.plan())
    assert "with no examiner" in (await clinic.http.get(f"{tablet.path}/report")).text


async def test_today_follows_a_sitting_from_its_date_to_its_signature(clinic):
    morning = await Morning.plan(clinic, "plt", "sopt", due_on="2030-01-10")
    ours = [morning.created["id"]]
    assert await today(clinic, "2030-01-09") == {"upcoming": ours}
    assert await today(clinic) == {"due": ours}
    await morning.take()
    assert await today(clinic) == {"under_way": ours}
    await morning.change(due_on="2030-01-17")
    assert await today(clinic) == {"upcoming": ours}
    await (await morning.open()).send([STOP])
    assert await today(clinic) == {"to_sign": ours}

    _, colleague = await clinic.add_examiner()
    assert await today(colleague) == {}
    ok(await morning.sign())
    assert refusal(await morning.device.post("/sitting/test")) == (409, "sitting_done")
    single = await clinic.start()
    assert await today(clinic) == {"single_tests": [single.created["id"]]}


async def test_a_saved_battery_is_checked_and_its_sittings_outlive_it(clinic):
    body = {"name": "Attention", "tests": battery("cpt", "flanker"), "rest_seconds": 30}
    saved = ok(await clinic.http.post("/batteries", json=body))
    wrong = await clinic.http.post("/batteries", json=body | {"tests": battery("cpt", "nothing")})
    assert wrong.status_code == 422 and "Test 2" in wrong.json()["detail"]

    morning = await Morning.plan(clinic, tests=saved["tests"])
    renamed = ok(await clinic.http.patch(f"/batteries/{saved['id']}", json={"name": "Other"}))
    assert ok(await clinic.http.get("/batteries")) == [renamed] == [saved | {"name": "Other"}]
    ok(await clinic.http.delete(f"/batteries/{saved['id']}"))
    assert instruments((await morning.now())["waiting"]) == ["cpt", "flanker"]


async def test_ended_tests_of_one_person_can_join_one_sitting(clinic):
    taker = await clinic.add_test_taker()
    own, other = await clinic.start(taker), await clinic.start()

    async def gather(tablet):
        body = {"test_taker_id": taker["id"], "session_ids": [tablet.created["id"]]}
        return await clinic.http.post("/sittings", json=body)

    assert refusal(await gather(own)) == (409, "session_running")
    assert refusal(await gather(other)) == (404, "not_found")
    assert ok(await clinic.http.get("/sittings"))["total"] == 0
    await own.send([STOP])
    sitting = ok(await gather(own))
    assert refusal(await gather(own)) == (409, "already_in_sitting")
    assert refusal(await clinic.http.delete(f"/sittings/{sitting['id']}")) == (409, "sitting_begun")


@pytest.mark.parametrize(("age", "guide"), [(8, "owl"), (74, "person")])
async def test_the_guide_suits_the_age_and_the_report_names_accommodations(clinic, age, guide):
    taker = await clinic.add_test_taker(age_years=age, age_months=3)
    morning = await Morning.plan(clinic, "tower", taker=taker, accommodations=["centred", "larger"])
    assert (await morning.door())["presentation"]["guide"] == guide
    tablet = await morning.take()
    report = ok(await clinic.http.get(f"{tablet.path}/report"))
    assert {"shown_centred", "shown_larger"} <= {flag["code"] for flag in report["flags"]}
    assert f"{age} years 3 months" in [fact["value"] for fact in report["facts"]]
