import asyncio
import json
import os
import sqlite3
from contextlib import closing
from uuid import UUID

import pytest
from sqlalchemy import select

from halfsplit_api.analysis.calibrations import jobs
from halfsplit_api.base.jobs.running import run_due
from halfsplit_api.operations.privacy import export, scrubbing, sweeping
from halfsplit_api.sessions import creation
from halfsplit_api.sessions.tables import steps
from tests.api.access.test_api_keys import ask
from tests.api.analysis.calibrations.lab import state_of
from tests.api.clinic import PAUSE, ok, refusal
from tests.api.delivery.batteries.away import Away
from tests.api.delivery.batteries.morning import Morning
from tests.api.operations.privacy.people import add_people, every_row, rows_naming


async def exported(clinic, person):
    reply = await clinic.http.get(f"/test-takers/{person}/export")
    assert reply.status_code == 200, reply.text
    return json.loads(reply.content), reply


async def test_an_export_is_readable_and_then_erasure_ends_every_way_in(clinic, site, monkeypatch):
    monkeypatch.setattr(export, "_PAGE", 3)
    people = await add_people(clinic, clinic)
    files = {origin: await exported(clinic, person) for origin, person in people.ids.items()}

    document, reply = files["added"]
    [taker], assessment = document["records"]["test_takers"], await people.assessment.stored()
    assert (taker["code"], taker["personal"]["nationality"]) == ("ZEBRA-A", "Ruritanian")
    assert "ZEBRA" not in reply.headers["content-disposition"]
    [session] = [it for it in document["records"]["sessions"] if it["id"] == str(assessment.id)]
    report = ok(await clinic.http.get(f"{people.assessment.path}/report"))
    assert session["result"]["result"] == report["result"]
    its_steps = [it for it in document["records"]["steps"] if it["session_id"] == session["id"]]
    logged = [entry.step.model_dump(mode="json") for entry in await assessment.history()]
    assert [it["entry"]["step"] for it in its_steps] == logged and len(logged) > 3
    assert str(assessment.pinned.setup.seed) not in reply.text and '"secret"' not in reply.text

    document, reply = files["pupil"]
    assert document["records"]["pupils"][0]["identity"] == {
        "nickname": "Wombat A",
        "label": "",
        "extra_time_percent": 0,
        "read_aloud": False,
    }
    assert document["names"][people.classroom.created["id"]] == "7B"
    assert people.phone.joined["return_code"] not in reply.text
    assert files["participant"][0]["records"]["study_participants"][0]["group_label"] == "Dyslexia"
    assert "App A" in files["app_user"][0]["names"].values()

    for person in people.ids.values():
        ok(await clinic.http.delete(f"/test-takers/{person}"))
        assert refusal(await clinic.http.delete(f"/test-takers/{person}")) == (404, "not_found")
        [entry, *_] = ok(await clinic.http.get("/audit", params={"subject_id": person}))["items"]
        assert (entry["action"], entry["detail"]) == ("test_taker.erase", {"reason": "request"})
    for tablet in people.tablets:  # The engine still has the running ones in its cache.
        assert refusal(await tablet.http.get(f"{tablet.path}/next-item")) == (404, "not_found")
        assert refusal(await tablet.put(1, PAUSE)) == (404, "not_found")
        assert refusal(await clinic.http.get(f"{tablet.path}/report")) == (404, "not_found")
    assert refusal(await people.home.http.post(f"{people.home.path}/sessions"))[0] == 401
    assert refusal(await people.visit.ask_for_task())[0] == 401
    assert refusal(await people.phone.ask_to_open(people.assignment))[0] == 401
    way_back = {"return_code": people.phone.joined["return_code"]}
    assert (await site.browser().post("/pupil/return", json=way_back)).is_client_error

    assert not ok(await ask(site, people.key))["resumed"]
    assert (await people.classroom.results(people.assignment))["pupils"] == []
    assert (await people.lab.get())["enrolled"] == 0
    await people.lab.enrol("OKAPI-A")
    assert (await people.lab.get())["enrolled"] == 1
    assert (await people.lab.get("/summary"))["participants"] == 1


async def test_an_export_withholds_the_keys_in_a_tablets_log_that_was_not_replayed(clinic):
    away = await Away.prepare(clinic)
    given = away.begin(await away.pack(await Morning.plan(clinic, "matrices"))).take()
    entry = json.loads(given.entries[3])
    entry["step"]["choice"] = 999
    given.entries[3] = json.dumps(entry)
    ok(await away.send(given.log()))

    document, reply = await exported(clinic, ok(await clinic.http.get(given.path))["test_taker_id"])
    [late] = document["records"]["late_steps"]
    assert len(late["batch"]["steps"]) == len(given.entries) - 3
    assert '"secret"' not in reply.text


async def test_steps_that_race_an_erasure_leave_nothing(clinic, site):
    tablet = await clinic.start()
    planned, path = await tablet.plan(), f"/test-takers/{tablet.created['test_taker_id']}"
    await tablet.send(planned[:2])

    async def answer():
        for seq, step in enumerate(planned[2:], 3):
            if not (reply := await tablet.put(seq, step)).is_success:
                return refusal(reply)
        return None

    ended, *erased = await asyncio.gather(answer(), *(clinic.http.delete(path) for _ in range(2)))
    assert ended == (404, "not_found")
    assert sorted(reply.status_code for reply in erased) == [204, 404]
    left = select(steps).where(steps.c.session_id == UUID(tablet.created["id"]))
    assert await site.context.database.all(left) == []


async def test_erasure_ends_a_fit_that_holds_the_persons_answers(open_site, tmp_path, monkeypatch):
    has_begun = asyncio.Event()

    async def endless_fit(*_):
        has_begun.set()
        await asyncio.Event().wait()

    monkeypatch.setattr(jobs, "run_job", endless_fit)
    monkeypatch.setattr("halfsplit_api.base.jobs.running.BEAT_SECONDS", 0.02)
    async with open_site(f"sqlite:///{tmp_path / 'test.db'}") as site:
        clinic = await site.add_clinic()
        tablet, bystander = await clinic.start(), await clinic.add_test_taker()
        await tablet.send(await tablet.plan())
        subject = {name: tablet.created[name] for name in ("instrument", "form")}
        fit = ok(await clinic.http.post("/calibrations", json=subject))
        running = asyncio.create_task(run_due(site.context))
        await asyncio.wait_for(has_begun.wait(), 60)

        ok(await clinic.http.delete(f"/test-takers/{bystander['id']}"))
        assert (await state_of(clinic, fit))["status"] == "running"
        ok(await clinic.http.delete(f"/test-takers/{tablet.created['test_taker_id']}"))
        await asyncio.wait_for(running, 60)
        assert (await state_of(clinic, fit))["error"]["code"] == "person_erased"


def on_disk(file):
    return b"".join(each.read_bytes() for each in file.parent.glob(f"{file.name}*"))


def traces(rows):
    """A piece of each encrypted value, and each keyed hash."""
    values = [item for own in rows.values() for row in own for item in row.items()]
    pieces = [value[4:20] for _, value in values if isinstance(value, bytes)]
    return pieces + [value.encode() for name, value in values if name.endswith("_index") and value]


def leave_a_stale_copy(file):
    """As moving rows between pages does now and then: bytes that no row holds any more."""
    stale = os.urandom(16)
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute("PRAGMA secure_delete = OFF")
        database.execute("CREATE TABLE scratch AS SELECT ? AS data", [stale * 20_000])
        database.execute("DROP TABLE scratch")
    return stale


async def test_sqlite_keeps_no_trace_in_its_file_or_its_log(open_site, tmp_path):
    file = tmp_path / "test.db"
    async with open_site(f"sqlite:///{file}") as site:
        clinic = await site.add_clinic()
        people = await add_people(clinic, clinic)
        pieces = traces(rows_naming(await every_row(site), people.ids.values()))
        stale, raw = leave_a_stale_copy(file), on_disk(file)
        assert stale in raw and sum(piece in raw for piece in pieces) > 0.9 * len(pieces) > 20

        for person in people.ids.values():
            ok(await clinic.http.delete(f"/test-takers/{person}"))
        raw = on_disk(file)
        assert [piece for piece in (stale, *pieces) if piece in raw] == []


@pytest.mark.parametrize("is_huge", [False, True])
async def test_a_scrub_waits_for_a_backup_for_tests_to_end_and_for_a_huge_file_to_be_idle(
    open_site, tmp_path, monkeypatch, is_huge
):
    file = tmp_path / "test.db"
    monkeypatch.setattr(scrubbing, "_WAIT_FOR_READERS_MS", 10)
    async with open_site(f"sqlite:///{file}") as site:
        clinic = await site.add_clinic()
        person = (await clinic.add_test_taker())["id"]
        pieces = traces(rows_naming(await every_row(site), [person]))
        stale = leave_a_stale_copy(file)
        with closing(sqlite3.connect(file, isolation_level=None)) as backup:
            backup.execute("BEGIN")
            backup.execute("SELECT * FROM test_takers").fetchall()
            ok(await clinic.http.delete(f"/test-takers/{person}"))
        assert all(piece in on_disk(file) for piece in pieces)

        monkeypatch.setattr(scrubbing, "REBUILT_AT_ONCE_BYTES", 0)
        tablet = await clinic.start()
        await tablet.send((await tablet.plan())[:1])
        await sweeping.sweep(site.context)
        assert stale in on_disk(file) and not any(piece in on_disk(file) for piece in pieces)

        await tablet.send([{"elapsed_ms": 500, "stop": "fatigue"}], 2)
        with monkeypatch.context() as larger:
            larger.setattr(scrubbing, "REBUILT_BETWEEN_TESTS_BYTES", 0)
            await sweeping.sweep(site.context)
            assert stale in on_disk(file)
            if is_huge:
                site.context.now.advance(hours=1)
                await sweeping.sweep(site.context)
                assert stale not in on_disk(file)
        await sweeping.sweep(site.context)
        assert stale not in on_disk(file)


async def test_a_test_that_is_started_as_its_person_is_erased_is_refused(clinic, monkeypatch):
    person, plan = await clinic.add_test_taker(), creation.plan

    async def erased_meanwhile(*arguments, **named):
        prepared = await plan(*arguments, **named)
        ok(await clinic.http.delete(f"/test-takers/{person['id']}"))
        return prepared

    monkeypatch.setattr(creation, "plan", erased_meanwhile)
    new = {"test_taker_id": person["id"], "instrument": "tower"}
    assert refusal(await clinic.http.post("/sessions", json=new)) == (404, "not_found")
