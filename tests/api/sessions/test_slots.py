"""Every kind of delivery, with requests that arrive together or are overtaken."""

import asyncio
from dataclasses import dataclass

import pytest
from sqlalchemy import select

from halfsplit_api.sessions import creation
from halfsplit_api.sessions.tables import sessions
from tests.api.access.test_api_keys import add_key, ask
from tests.api.clinic import Tablet, ok, refusal
from tests.api.delivery.studies.lab import STOP, new_lab
from tests.api.delivery.test_training import Home, assess
from tests.api.school import Classroom, add_bank

REVOKED = 401, "invalid_token"


@dataclass
class Door:
    open: object
    revoke: object


async def exam(clinic):
    room = await Classroom.add(clinic)
    assignment = await room.assign(await add_bank(clinic), "exam")
    phone = await room.join()
    [pupil] = await room.pupils()
    return Door(
        lambda: phone.ask_to_open(assignment),
        lambda: clinic.http.post(f"{room.path}/pupils/{pupil['id']}/return-code"),
    )


async def visit(clinic):
    lab = await new_lab(clinic)
    person = await lab.enrol()
    link = await (await lab.link(person)).consent()
    return Door(link.ask_for_task, lambda: lab.ask("POST", f"{person}/visits/1/link"))


async def training(clinic):
    home = await Home.given(clinic)
    renew = {"revoke_earlier": True}
    return Door(home.start, lambda: clinic.http.post(f"{home.path}/link", json=renew))


async def app_user(clinic):
    key = await add_key(clinic, "tower")
    return Door(
        lambda: ask(clinic.site, key, age_years=9),
        lambda: clinic.http.delete(f"/api-keys/{key['id']}"),
    )


async def questionnaire(clinic):
    test, renew = await assess(clinic, await clinic.add_test_taker()), {"revoke_earlier": True}
    return Door(
        lambda: test.http.post(f"{test.path}/questionnaire"),
        lambda: clinic.http.post(f"{test.path}/token", json=renew),
    )


@pytest.fixture(params=[exam, visit, training, app_user, questionnaire])
async def door(request, clinic):
    return await request.param(clinic)


def tablet_of(site, reply):
    ticket = ok(reply)
    named = {"id": ticket.get("session_id"), **ticket}
    return Tablet(site, named, site.browser(ticket["token"]))


async def session_ids(clinic):
    every = await clinic.site.context.database.all(select(sessions.c.id))
    return {str(row["id"]) for row in every}


async def test_requests_that_all_find_the_slot_empty_get_one_session(clinic, door, monkeypatch):
    before, prepare, everyone = await session_ids(clinic), creation.prepare, asyncio.Barrier(5)

    async def together(*arguments):
        prepared = await prepare(*arguments)
        await everyone.wait()
        return prepared

    monkeypatch.setattr(creation, "prepare", together)
    replies = await asyncio.gather(*(door.open() for _ in range(everyone.parties)))
    tablets = [tablet_of(clinic.site, reply) for reply in replies]
    [made] = await session_ids(clinic) - before
    assert {tablet.created["id"] for tablet in tablets} == {made}
    assert [(await tablet.next_item())["seq"] for tablet in tablets] == [1] * 5

    ok(await door.revoke())
    assert refusal(await door.open()) == REVOKED
    for tablet in tablets:
        assert refusal(await tablet.put(1, STOP)) == REVOKED


async def test_a_link_revoked_while_its_session_is_prepared_starts_nothing(
    clinic, door, monkeypatch
):
    before, prepare = await session_ids(clinic), creation.prepare

    async def overtaken(*arguments):
        ok(await door.revoke())
        return await prepare(*arguments)

    monkeypatch.setattr(creation, "prepare", overtaken)
    assert refusal(await door.open()) == REVOKED
    assert await session_ids(clinic) == before


async def test_an_app_that_asks_not_to_resume_gets_a_session_for_each_request(clinic, site):
    key = await add_key(clinic, "tower")
    replies = await asyncio.gather(*(ask(site, key, age_years=9, resume=False) for _ in range(4)))
    assert len({ok(reply)["id"] for reply in replies}) == 4


async def test_a_person_erased_while_their_session_is_prepared_gets_none(clinic, monkeypatch):
    home, prepare = await Home.given(clinic), creation.prepare

    async def overtaken(*arguments):
        ok(await clinic.http.delete(f"/test-takers/{home.plan['test_taker_id']}"))
        return await prepare(*arguments)

    monkeypatch.setattr(creation, "prepare", overtaken)
    assert refusal(await clinic.http.post(f"{home.path}/sessions")) == (404, "not_found")
