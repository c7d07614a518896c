import asyncio

import pytest

from tests.api.clinic import ok, refusal
from tests.api.delivery.apps import app_of, begin
from tests.api.delivery.batteries.morning import STOP, Morning, pages_of
from tests.api.school import add_bank, sums, take

NOT_FOUND = (404, "not_found")


async def test_a_key_reads_what_its_app_began_and_nothing_that_staff_added(site, clinic):
    app, other = await app_of(clinic), await app_of(clinic, "Another")
    tablet = await begin(site, app)
    await tablet.send(await tablet.plan())
    person = {"id": tablet.created["test_taker_id"]}
    assert (
        ok(await app.post("/app-user-preview", json={"user_id": "u1"}))["test_taker_id"]
        == person["id"]
    )
    staffs = ok(await clinic.http.get(f"{tablet.path}/report"))
    assert ok(await app.get(f"{tablet.path}/report")) == staffs

    clinical = await clinic.start(person)
    await clinical.send(await clinical.plan(2))
    ok(await clinic.http.post(f"{tablet.path}/observations", json={"text": "Tearful"}))
    morning = await Morning.plan(clinic, taker=person, session_ids=[tablet.created["id"]])
    await morning.change(conclusion="Tearful throughout")
    for audience in ("technical", "referrer"):
        theirs, ours = [
            " ".join(
                pages_of(await it.get(f"{tablet.path}/report.pdf", params={"audience": audience}))
            )
            for it in (app, clinic.http)
        ]
        assert "Tearful" in ours and "Tearful" not in theirs
    [series] = ok(await app.get(f"/test-takers/{person['id']}/history"))["series"]
    assert [it["session_id"] for it in series["occasions"]] == [tablet.created["id"]]
    assert refusal(await app.get(f"{clinical.path}/report")) == NOT_FOUND
    for path in (
        f"{tablet.path}/report",
        f"{tablet.path}/fhir",
        f"/test-takers/{person['id']}/history",
    ):
        assert refusal(await other.get(path)) == NOT_FOUND
    assert ok(await other.get("/app-sessions"))["items"] == []


async def test_a_cursor_misses_no_change_whatever_runs_beside_it(site, clinic):
    bank = await add_bank(clinic, max_length=2)
    app, seen, cursor = await app_of(clinic, instruments=[bank["instrument"]]), {}, "0"

    async def catch_up():
        nonlocal cursor
        while True:
            page = ok(await app.get("/app-sessions", params={"cursor": cursor, "limit": 3}))
            seen.update({it["id"]: it for it in page["items"]})
            cursor = page["cursor"]
            if not page["more"]:
                return page["items"]

    tablets = [await begin(site, app, f"u{n}", bank["instrument"]) for n in range(10)]
    taking = asyncio.gather(*map(take, tablets))
    while not taking.done():
        await asyncio.gather(catch_up(), app.get("/app-sessions"))
    await catch_up()
    assert [it["counts"]["correct"] for it in seen.values()] == [2] * 10
    assert await catch_up() == []
    ok(await clinic.http.post(f"{bank['path']}/imports", content=sums(13)))
    ok(await clinic.http.post(f"{bank['path']}/versions"))
    ok(await clinic.http.post(f"{tablets[0].path}/revisions", json={"note": "Longer"}))
    assert [(it["id"], it["revision"]) for it in await catch_up()] == [
        (tablets[0].created["id"], 2)
    ]


async def test_a_key_erases_its_own_users_unless_staff_have_records_of_them(site, clinic):
    app, reader = await app_of(clinic, erases_users=True), await app_of(clinic)
    other = await app_of(clinic, "Another", erases_users=True)
    tablets = [await begin(site, app, user) for user in ("plain", "tested", "planned")]
    plain, tested, planned = (it.created["test_taker_id"] for it in tablets)
    await tablets[0].send([STOP])
    await clinic.start({"id": tested})
    await Morning.plan(clinic, "plt", taker={"id": planned})
    assert refusal(await reader.delete(f"/test-takers/{plain}")) == (403, "forbidden")
    assert refusal(await other.delete(f"/test-takers/{plain}")) == NOT_FOUND
    assert (
        refusal(await app.delete(f"/test-takers/{(await clinic.add_test_taker())['id']}"))
        == NOT_FOUND
    )
    for person in (tested, planned):
        assert refusal(await app.delete(f"/test-takers/{person}")) == (409, "tested_by_staff")
    ok(await app.delete(f"/test-takers/{plain}"))
    assert refusal(await clinic.http.get(tablets[0].path)) == NOT_FOUND
    assert refusal(await app.post("/app-user-preview", json={"user_id": "plain"})) == NOT_FOUND


@pytest.mark.parametrize(
    ("giver", "mode", "estimates"),
    [
        ("reading app", "exam", 0),
        ("examiner", "exam", 0),
        ("reading app", "practice", 3),
        ("app with only the token", "exam", 3),
    ],
)
async def test_a_device_is_not_told_which_of_an_exams_answers_were_right(
    site, clinic, giver, mode, estimates
):
    quiz = (await add_bank(clinic, max_length=3, mode=mode))["instrument"]
    app = await app_of(clinic, instruments=[quiz], reads_results=giver == "reading app")
    by_app = giver != "examiner"
    tablet = await (begin(site, app, instrument=quiz) if by_app else clinic.start(instrument=quiz))
    last, result = (await take(tablet))[-1], f"{tablet.path}/quiz-result"
    for told in (last["outcome"]["quiz"]["summary"], ok(await tablet.http.get(result))):
        assert (told["right"], len(told["estimates"])) == (3, estimates)
        assert bool(told["topics"]) == bool(estimates)
    assert len(ok(await clinic.http.get(result))["estimates"]) == 3
    if giver == "reading app":
        assert len(ok(await app.get(f"{tablet.path}/report"))["result"]["records"]) == 3
