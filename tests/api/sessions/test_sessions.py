import asyncio

from tests.api.clinic import SKIP, ok, refusal


async def test_the_form_follows_the_age_unless_the_examiner_chooses(clinic):
    child = await clinic.add_test_taker(age_years=6)

    assert (await clinic.start(child)).created["form"] == "4-8"
    assert (await clinic.start(child, age_years=10)).created["form"] == "9-13"
    overridden = await clinic.start(child, form="14+")
    assert overridden.created["form"] == "14+"
    assert not (await overridden.stored()).pinned.form_suits_age


async def test_a_bad_choice_is_named_and_leaves_no_session(clinic):
    body = {"test_taker_id": (await clinic.add_test_taker())["id"], "instrument": "tower"}
    for wrong, named in [
        ({"instrument": "towr"}, "tower"),
        ({"form": "adult"}, "14+"),
        ({"policy": "best"}, "default"),
        ({"options": {"planning": "none"}}, "options.planning"),
        ({"options": {"note": "x" * 9000}}, "options"),
        ({"age_years": 2}, "age 2"),
    ]:
        reply = await clinic.http.post("/sessions", json=body | wrong)
        assert refusal(reply)[0] == 422
        assert named in reply.json()["detail"]
    assert ok(await clinic.http.get("/sessions"))["total"] == 0


async def test_a_session_keeps_its_age_when_the_test_taker_grows_older(clinic):
    child = await clinic.add_test_taker(age_years=6)
    tablet = await clinic.start(child)
    ok(await clinic.http.patch(f"/test-takers/{child['id']}", json={"age_years": 9}))

    assert ok(await clinic.http.get(tablet.path))["age_years"] == 6
    facts = ok(await clinic.http.get(f"{tablet.path}/report"))["facts"]
    assert {"label": "Age", "value": "6 years"} in facts


async def test_running_and_stopped_sessions_give_partial_reports(clinic):
    tablet = await clinic.start()
    ok(await tablet.put(1, SKIP))
    assert ok(await clinic.http.get(f"{tablet.path}/report"))["partial"]

    stops = [clinic.http.post(f"{tablet.path}/stop", json={"reason": "fatigue"}) for _ in range(3)]
    for stopped in map(ok, await asyncio.gather(*stops)):
        assert (stopped["status"], stopped["stopped_because"]) == ("stopped", "fatigue")
        assert stopped["seq"] == 3
    assert ok(await clinic.http.get(f"{tablet.path}/report"))["partial"]
    assert (await tablet.next_item())["status"] == "stopped"


async def test_a_report_is_in_the_readers_language_and_time_zone(clinic):
    report = f"{(await clinic.start()).path}/report"
    ok(await clinic.http.patch("/me", json={"language": "it"}))

    assert ok(await clinic.http.get(report))["language"] == "it"
    assert ok(await clinic.http.get(report, params={"language": "uk"}))["language"] == "uk"
    tokyo = ok(await clinic.http.get(report, params={"time_zone": "Asia/Tokyo"}))
    assert tokyo["facts"] != ok(await clinic.http.get(report))["facts"]
    nowhere = await clinic.http.get(report, params={"time_zone": "../Rome"})
    assert refusal(nowhere) == (422, "invalid_request")


async def test_sessions_are_listed_newest_first_by_page_and_by_test_taker(clinic):
    taker = await clinic.add_test_taker()
    ids = [(await clinic.start(each)).created["id"] for each in (taker, None, taker)]

    async def listed(**query):
        page = ok(await clinic.http.get("/sessions", params=query))
        return [session["id"] for session in page["items"]], page["total"]

    assert await listed(limit=2, offset=1) == ([ids[1], ids[0]], 3)
    assert await listed(test_taker_id=taker["id"]) == ([ids[2], ids[0]], 2)
    assert await listed(status="completed") == ([], 0)
    assert ok(await clinic.http.get(f"/test-takers/{taker['id']}"))["session_count"] == 2


async def test_a_fresh_token_leaves_earlier_ones_working_unless_told(clinic, site):
    tablet = await clinic.start()
    fresh = ok(await clinic.http.post(f"{tablet.path}/token"))
    assert fresh["link"] == (
        f"http://halfsplit.example.org/run#session={tablet.created['id']}&token={fresh['token']}"
    )
    ok(await tablet.put(1, SKIP))

    sole = ok(await clinic.http.post(f"{tablet.path}/token", json={"revoke_earlier": True}))
    assert refusal(await tablet.put(2, SKIP)) == (401, "invalid_token")
    ok(await site.browser(sole["token"]).put(f"{tablet.path}/steps/2", json=SKIP))


async def test_an_old_link_cannot_begin_a_test_but_can_finish_one(clinic, clock):
    begun, unopened = await clinic.start(), await clinic.start()
    ok(await begun.put(1, SKIP))

    clock.advance(days=8)
    assert refusal(await unopened.put(1, SKIP)) == (401, "token_expired")
    ok(await begun.put(2, SKIP))
    clock.advance(days=23)
    assert refusal(await begun.put(3, SKIP)) == (401, "token_expired")


async def test_a_test_goes_on_after_its_examiner_signs_out(clinic):
    tablet = await clinic.start()
    ok(await clinic.http.post("/auth/logout"))

    assert ok(await tablet.put(1, SKIP))["next"]["seq"] == 2
