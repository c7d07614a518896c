import asyncio

import pytest
from sqlalchemy import select

from halfsplit_api.analysis.calibrations import jobs
from halfsplit_api.analysis.calibrations.tables import uploads
from halfsplit_api.base.clients import jobs as client
from halfsplit_api.base.clients.jobs import EngineBusy
from halfsplit_api.base.jobs import running
from halfsplit_api.base.jobs.running import run_due
from halfsplit_api.base.jobs.tables import IS_UNFINISHED
from halfsplit_api.base.jobs.tables import jobs as queue
from halfsplit_api.base.problems import Unavailable
from halfsplit_engine.contract.jobs import JobProgress
from tests.api.analysis.calibrations.lab import answers_file, finished, publish, state_of, upload
from tests.api.clinic import ok, refusal
from tests.api.school import add_bank


@pytest.fixture
async def bank(clinic):
    return await add_bank(clinic)


@pytest.fixture
async def queued(clinic, bank):
    return await upload(clinic.http, bank, await answers_file(clinic, bank, people=30))


@pytest.fixture
def stuck(monkeypatch):
    """A fit that is half done and never ends. Its queue says when it begins and is ended."""
    events = asyncio.Queue()

    async def run_job(engine, kind, parts, on_progress):
        on_progress(JobProgress(phase="fitting", done=0.5))
        events.put_nowait("begun")
        try:
            await asyncio.Future()
        finally:
            events.put_nowait("ended")

    monkeypatch.setattr(jobs, "run_job", run_job)
    monkeypatch.setattr(running, "BEAT_SECONDS", 0.02)
    return events


async def kept_files(site, calibration):
    rows = await site.context.database.all(select(uploads))
    return [row["file"] for row in rows if str(row["calibration_id"]) == calibration["id"]]


async def claim_and_vanish(site):
    row = await site.context.database.first(select(queue).where(IS_UNFINISHED))
    attempt = running.Attempt(site.context, row)
    assert await attempt.claim()
    return attempt


async def test_an_upload_is_encrypted_while_kept_and_dropped_after(clinic, site, queued, fitted):
    [sealed] = await kept_files(site, ok(queued))
    assert b"P-1" not in sealed
    calibration = await finished(clinic, queued)
    assert (calibration["status"], calibration["outcome"]["note"]["people"]) == ("done", 30)
    assert await kept_files(site, calibration) == []


@pytest.mark.parametrize("shared_database_url", ["sqlite"], indirect=True)
async def test_a_fault_in_a_file_comes_back_from_the_worker_with_its_place(clinic, site, bank):
    header, first, *_ = (await answers_file(clinic, bank)).splitlines()
    file = "\n".join([header, first, "P-9;maybe" + ";1" * 11])
    calibration = await finished(clinic, await upload(clinic.http, bank, file))
    assert calibration["status"] == "failed"
    assert all(part in calibration["error"]["detail"] for part in ("Row 3", header.split(";")[1]))
    assert await kept_files(site, calibration) == []
    assert refusal(await publish(clinic.http, calibration)) == (409, "calibration_not_done")


async def test_an_empty_upload_fails_visibly(clinic, bank, fitted):
    calibration = await finished(clinic, await upload(clinic.http, bank, b""))
    assert calibration["status"] == "failed"
    assert calibration["error"]["code"] != "fit_failed"


async def test_replicas_that_look_at_once_run_a_job_once(clinic, site, queued, fitted):
    await asyncio.gather(*(run_due(site.context) for _ in range(4)))
    assert ((await state_of(clinic, ok(queued)))["status"], len(fitted)) == ("done", 1)


async def test_a_job_shows_progress_and_cancelling_ends_it(clinic, site, queued, stuck):
    replica = asyncio.create_task(run_due(site.context))
    assert await stuck.get() == "begun"
    async with asyncio.timeout(30):
        while (begun := await state_of(clinic, ok(queued)))["phase"] != "fitting":
            assert begun["status"] == "running"
    assert begun["progress"] == pytest.approx(0.55)

    cancel = f"/calibrations/{begun['id']}/cancel"
    _, colleague = await clinic.add_user()
    assert refusal(await colleague.post(cancel)) == (403, "forbidden")
    assert ok(await clinic.http.post(cancel))["status"] == "cancelled"
    await replica
    assert stuck.get_nowait() == "ended"
    assert (await state_of(clinic, begun))["status"] == "cancelled"
    assert await kept_files(site, begun) == []


async def test_a_server_that_stops_puts_its_job_back(clinic, site, queued, stuck):
    replica = asyncio.create_task(run_due(site.context))
    await stuck.get()
    replica.cancel()
    await asyncio.wait([replica])
    assert (await state_of(clinic, ok(queued)))["status"] == "queued"
    assert len(await kept_files(site, ok(queued))) == 1


async def test_a_dead_replicas_job_is_taken_over_and_its_late_writes_change_nothing(
    clinic, site, clock, queued, fitted
):
    lost = await claim_and_vanish(site)
    assert (await finished(clinic, queued))["status"] == "running"
    clock.advance(seconds=31)
    successor = await claim_and_vanish(site)
    await lost.run()
    assert (await state_of(clinic, ok(queued)))["status"] == "running"
    await successor.run()
    assert (await state_of(clinic, ok(queued)))["status"] == "done"


async def test_a_job_that_keeps_losing_its_engine_fails_visibly(
    clinic, site, clock, queued, monkeypatch
):
    async def gone(*_):
        raise Unavailable("engine")

    monkeypatch.setattr(jobs, "run_job", gone)
    for _ in range(running.MAX_TRIES):
        assert (await finished(clinic, queued))["status"] == "queued"
        clock.advance(seconds=31)
    calibration = await finished(clinic, queued)
    assert (calibration["status"], calibration["error"]["code"]) == ("failed", "interrupted")
    assert await kept_files(site, calibration) == []


async def test_a_job_waits_for_a_busy_engine(clinic, queued, fitted, monkeypatch):
    refusals, run_job = [EngineBusy] * (running.MAX_TRIES + 1), jobs.run_job

    async def busy_at_first(*arguments):
        if refusals:
            raise refusals.pop()
        return await run_job(*arguments)

    monkeypatch.setattr(jobs, "run_job", client.run_job)
    monkeypatch.setattr(client, "try_job", busy_at_first)
    monkeypatch.setattr(client, "_BUSY_SECONDS", 0)
    assert (await finished(clinic, queued))["status"] == "done"


async def test_requests_that_cannot_be_met_are_refused_at_once(clinic, bank):
    tower = {"instrument": "tower", "form": "14+"}
    backwards = {"since": "2026-02-01T00:00:00Z", "before": "2026-01-01T00:00:00Z"}
    for body, code in [
        ({"instrument": "sus"}, "cannot_calibrate"),
        ({"instrument": "nothing"}, "unknown_instrument"),
        ({**tower, "form": "99"}, "unknown_form"),
        ({**tower, "model": "2pl"}, "unknown_model"),
        ({**tower, "sessions": backwards}, "invalid_request"),
    ]:
        assert refusal(await clinic.http.post("/calibrations", json=body)) == (422, code)
    file = await clinic.http.post("/calibration-uploads", params=tower, content="a,b")
    assert refusal(file) == (422, "takes_no_file")
    many = await asyncio.gather(*(upload(clinic.http, bank, "a") for _ in range(7)))
    assert sorted(reply.status_code for reply in many) == [202] * 5 + [409] * 2


async def test_another_organisation_sees_nothing_of_it(clinic, site, bank, queued):
    outsider, path = (await site.add_clinic()).http, f"/calibrations/{ok(queued)['id']}"
    for method, end in [("GET", ""), ("GET", "/review"), ("POST", "/cancel"), ("POST", "/publish")]:
        assert refusal(await outsider.request(method, path + end, json={})) == (404, "not_found")
    assert ok(await outsider.get("/calibrations"))["total"] == 0
    assert ok(await clinic.http.get("/calibrations", params={"instrument": "tower"}))["total"] == 0
    assert ok(await clinic.http.get("/calibrations"))["total"] == 1
    assert bank["instrument"] not in (await outsider.get("/calibration-subjects")).text
    assert refusal(await upload(outsider, bank, "a")) == (422, "unknown_instrument")
