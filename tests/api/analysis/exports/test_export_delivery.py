import asyncio
import io
import zipfile
from contextlib import asynccontextmanager
from uuid import uuid4

import httpx
import pytest

from halfsplit_api.analysis.exports import selection, service
from halfsplit_api.analysis.exports.reading import Reader
from halfsplit_api.base.problems import Unavailable
from tests.api.analysis.exports.files import csv_tables, download, exported
from tests.api.clinic import SKIP, bearer, ok, refusal
from tests.api.delivery.studies.lab import STOP, new_lab
from tests.api.loopback import on_loopback


@asynccontextmanager
async def stalled_export(clinic):
    """A client that stops reading after the first chunk. Awaiting `finish()` gives the file."""
    chunks, begun, go_on = [], asyncio.Event(), asyncio.Event()

    async def send(message):
        if message["type"] == "http.response.body":
            chunks.append(message["body"])
            begun.set()
            await go_on.wait()

    async def finish():
        go_on.set()
        await sending
        return b"".join(chunks)

    scope = {
        "type": "http",
        "method": "GET",
        "path": "/api/v1/export",
        "query_string": b"",
        "headers": [(b"authorization", clinic.http.headers["authorization"].encode())],
    }
    sending = asyncio.create_task(clinic.site.app(scope, asyncio.Event().wait, send))
    await asyncio.wait_for(begun.wait(), 20)
    yield finish
    sending.cancel()
    await asyncio.wait([sending])


async def test_a_slow_client_holds_no_connection_and_gets_tables_that_agree(clinic, site):
    tablet = await clinic.start()
    await tablet.send([SKIP])
    before = await exported(clinic)
    async with stalled_export(clinic) as finish:
        assert site.context.database._reader.pool.checkedout() == 0
        await tablet.send([SKIP, STOP], 2)
        assert csv_tables(await finish()) == before
    assert len((await exported(clinic))["tower_trials"]) > len(before["tower_trials"])


async def test_a_user_runs_only_a_few_exports_at_once_and_a_cancelled_one_frees_its_place(
    clinic, monkeypatch
):
    monkeypatch.setattr(service, "EXPORTS_AT_ONCE", 1)
    await clinic.start()
    async with stalled_export(clinic):
        assert refusal(await clinic.http.get("/export")) == (429, "too_many_exports")
    assert await download(clinic)


async def test_an_export_holds_its_place_before_its_first_byte_and_a_refused_one_frees_it(
    clinic, monkeypatch
):
    monkeypatch.setattr(service, "EXPORTS_AT_ONCE", 1)
    choose, meanwhile = selection.choose, []

    async def while_another_is_asked_for(*arguments):
        monkeypatch.setattr(selection, "choose", choose)
        meanwhile.append((await clinic.http.get("/export")).status_code)
        return await choose(*arguments)

    monkeypatch.setattr(selection, "choose", while_another_is_asked_for)
    unknown = await clinic.http.get("/export", params={"study_id": str(uuid4())})
    assert refusal(unknown) == (404, "not_found")
    assert await download(clinic) and meanwhile == [429]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
async def test_a_failure_midway_breaks_the_connection_and_leaves_no_file_that_opens(
    clinic, site, monkeypatch, kind
):
    monkeypatch.setattr("halfsplit_api.analysis.exports.sheets._SESSIONS_IN_A_BATCH", 1)
    await clinic.start(), await clinic.start()
    read, batches = Reader.read, []

    async def until_the_database_goes(reader, ids):
        batches.append(ids)
        if len(batches) > 1:
            raise Unavailable("database")
        return await read(reader, ids)

    monkeypatch.setattr(Reader, "read", until_the_database_goes)
    received = io.BytesIO()
    headers = bearer(clinic.tokens["access_token"])
    async with (
        on_loopback(site.app) as url,
        httpx.AsyncClient(headers=headers, trust_env=False) as http,
        http.stream("GET", f"{url}/api/v1/export?format={kind}") as reply,
    ):
        with pytest.raises(httpx.RemoteProtocolError):
            async for chunk in reply.aiter_bytes():
                received.write(chunk)
    assert received.getvalue().startswith(b"PK") and not zipfile.is_zipfile(received)


async def test_a_download_address_opens_only_with_its_cookie_and_only_briefly(clinic, site, clock):
    await clinic.start(await clinic.add_test_taker(code="Secret-1"))
    await clinic.start()

    async def offered():
        reply = await clinic.http.post("/export/downloads", json={"search": "secret"})
        assert "HttpOnly" in reply.headers["set-cookie"]
        cookie = {"Cookie": reply.headers["set-cookie"].partition(";")[0]}
        return ok(reply)["address"].removeprefix("/api/v1"), cookie

    async def follow(address, cookie):
        return await site.browser().get(address, headers=cookie)

    (address, cookie), (other, _) = await offered(), await offered()
    reply = await follow(address, cookie)
    assert [row["code"] for row in csv_tables(reply.content)["scores"]] == ["Secret-1"]
    assert reply.headers["content-disposition"].startswith("attachment;")
    assert refusal(await follow(address, {})) == (401, "not_signed_in")
    assert refusal(await follow(other, cookie)) == (401, "invalid_token")
    as_bearer = site.browser(cookie["Cookie"].partition("=")[2])
    assert refusal(await as_bearer.get("/export")) == (401, "invalid_token")
    clock.advance(seconds=61)
    assert refusal(await follow(address, cookie)) == (401, "token_expired")

    fresh = await offered()
    body = {"refresh_token": clinic.tokens["refresh_token"]}
    ok(await clinic.http.post("/auth/logout", json=body))
    assert refusal(await follow(*fresh)) == (401, "invalid_token")


async def test_exports_are_audited_and_hold_only_the_callers_organisation(clinic, site):
    tablet = await clinic.start(await clinic.add_test_taker(code="Secret-1"))
    lab, outsider = await new_lab(clinic), await site.add_clinic()
    for query in ({}, {"test_taker_id": tablet.created["test_taker_id"]}, {"search": "secret"}):
        assert (await exported(outsider, **query))["scores"] == []
    for path in ("/export", "/export/preview"):
        reply = await outsider.http.get(path, params={"study_id": lab.id})
        assert refusal(reply) == (404, "not_found")

    await download(clinic, search="secret", format="xlsx")
    entry = ok(await clinic.http.get("/audit"))["items"][0]
    assert (entry["action"], entry["actor_email"]) == ("session.export", clinic.email)
    assert entry["detail"] == {"sessions": 1, "searched": True, "format": "xlsx"}


async def test_a_bad_request_is_refused_before_any_byte(clinic):
    assert ok(await clinic.http.get("/export/preview"))["formats"] == ["csv", "xlsx", "spss"]
    for reply in (
        await clinic.http.get("/export?format=redcap"),
        await clinic.http.post("/export/downloads", json={"format": "redcap"}),
    ):
        assert refusal(reply) == (422, "not_a_questionnaire")
    for query in ("study=1", "since=2026-01-01T00:00:00", "before=0001-01-01T00:00:00%2B05:00"):
        assert refusal(await clinic.http.get(f"/export?{query}")) == (422, "invalid_request")
