"""How long links last, and who can end them."""

import pytest

from halfsplit_api.sessions import typed_codes
from tests.api.clinic import ok, refusal
from tests.api.delivery.studies.lab import Lab, new_lab
from tests.api.delivery.test_training import Home, assess
from tests.api.school import Classroom

REVOKED = 401, "invalid_token"


async def share(owner, path, user, access="shared"):
    ok(await owner.http.patch(f"{path}/sharing", json={"user_id": user["id"], "access": access}))


async def statuses(*links):
    return [(await http.get(path)).status_code for http, path in links]


async def test_every_link_that_a_colleague_made_ends_with_their_share(clinic):
    user, colleague = await clinic.add_examiner()
    taker, lab, room = (
        await clinic.add_test_taker(),
        await new_lab(clinic),
        await Classroom.add(clinic),
    )
    person, _ = await lab.enrol(), await room.join()
    home = await Home.given(clinic, await assess(clinic, taker))
    paths = [f"/test-takers/{taker['id']}", f"/studies/{lab.id}", room.path]
    for path in paths:
        await share(clinic, path, user)

    async def made_by(maker):
        test = await maker.start(taker)
        plan = clinic.site.browser(ok(await maker.http.post(f"{home.path}/link"))["token"])
        visit = await Lab(maker, lab.id).link(person)
        return [
            (test.http, f"{test.path}/next-item"),
            (plan, f"{home.path}/next-session"),
            (visit.http, "/visit"),
        ]

    owners, theirs = await made_by(clinic), await made_by(colleague)
    task = await (await (await Lab(colleague, lab.id).link(person)).consent()).task()
    renew = f"{room.path}/pupils/{(await room.pupils())[0]['id']}/return-code"
    code = ok(await colleague.http.post(renew))["return_code"]
    theirs += [(task.http, f"{task.path}/next-item"), ((await room.come_back(code)).http, "/pupil")]
    own = await colleague.start()
    owners.append((own.http, f"{own.path}/next-item"))

    await share(clinic, paths[0], user, "none")
    assert await statuses(*theirs) == [401, 401, 200, 200, 200]
    for path in paths[1:]:
        await share(clinic, path, user, "none")
    assert await statuses(*theirs) == [401] * 5
    assert await statuses(*owners) == [200] * 4
    returning = await clinic.site.browser().post("/pupil/return", json={"return_code": code})
    assert refusal(returning) == (404, "unknown_code")
    assert (await (await lab.link(person)).task()).path == task.path
    await room.come_back(ok(await clinic.http.post(renew))["return_code"])


@pytest.mark.parametrize("how", ["deactivated", "demoted", "handed over"])
async def test_links_end_however_their_maker_loses_the_person(clinic, how):
    user, http = await clinic.add_user("admin" if how == "demoted" else "examiner")
    maker = type(clinic)(clinic.site, user["email"], {}, http)
    tablet = await maker.start(await (clinic if how == "demoted" else maker).add_test_taker())
    path = f"/users/{user['id']}"
    ok(await clinic.http.patch(path, json={"name": "Renamed"}))
    await tablet.next_item()
    if how == "handed over":
        me = ok(await clinic.http.get("/me"))
        ok(await clinic.http.post(f"{path}/hand-over", json={"to_user_id": me["id"]}))
    else:
        change = {"role": "examiner"} if how == "demoted" else {"active": False}
        ok(await clinic.http.patch(path, json=change))
    assert refusal(await tablet.http.get(f"{tablet.path}/next-item")) == REVOKED


async def test_a_training_link_lasts_half_a_year(clinic, clock):
    home = await Home.given(clinic)
    clock.advance(days=179)
    assert not ok(await home.http.get(f"{home.path}/next-session"))["resuming"]
    clock.advance(days=2)
    assert refusal(await home.start()) == (401, "token_expired")


async def test_the_code_on_a_slip_opens_what_its_link_opens(clinic, monkeypatch):
    lab, browser = await new_lab(clinic), clinic.site.browser()
    person = await lab.enrol()
    links = (await lab.get("/links"))["items"][0]["links"]

    async def enter(code):
        return await browser.post("/visit/entry", json={"code": code})

    for link in links:
        typed = link["entry_code"].lower().replace("-", " ").replace("c", "с")
        assert ok(await enter(typed))["token"] == link["link"].partition("#")[2]
    ok(await lab.ask("POST", f"{person}/visits/1/link"))
    first, second = (link["entry_code"] for link in links)
    wrong = [first, second[:-1], second[:5] + first[5:], "XXXX-XXXX-XXXX", "", "é²"]
    monkeypatch.setattr(typed_codes, "WRONG_CODES_PER_ADDRESS", len(wrong))
    for code in wrong:
        assert refusal(await enter(code)) == (404, "unknown_code")
    assert (await enter(second)).status_code == 429
