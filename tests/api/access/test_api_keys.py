import asyncio

import httpx
import pytest
from pydantic import ValidationError
from sqlalchemy import select

from halfsplit_api.app import create_app
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage.columns import metadata
from tests.api.clinic import Tablet, ok, refusal
from tests.api.school import add_bank, take
from tests.api.spec_routes import filled, guarded_routes


@pytest.fixture
async def quiz(clinic):
    return (await add_bank(clinic, max_length=3))["instrument"]


async def add_key(clinic, instrument, app="Phone app"):
    return ok(await clinic.http.post("/api-keys", json={"app": app, "instruments": [instrument]}))


async def ask(site, key, **more):
    body = {"user_id": "user-4711", "instrument": key["instruments"][0], **more}
    return await site.browser(key["key"]).post("/app-sessions", json=body)


async def mint(site, key, **more):
    opened = ok(await ask(site, key, **more))
    return Tablet(site, opened, site.browser(opened["token"]))


async def test_an_apps_user_is_one_person_whose_running_session_resumes(clinic, site, quiz):
    key = await add_key(clinic, quiz)
    first, repeat = await asyncio.gather(mint(site, key), mint(site, key))
    assert first.path == repeat.path
    assert (await mint(site, key, options={"mode": "exam"})).path != first.path
    await take(first)
    second, other = await mint(site, key), await mint(site, key, user_id="user-4712")
    elsewhere = await mint(site, await add_key(clinic, quiz, app="Another app"))
    assert second.path != first.path
    assert "earlier_estimate" in (await second.stored()).pinned.setup.options
    codes = [each.created["test_taker_code"] for each in (first, second, other, elsewhere)]
    assert codes[0] == codes[1]
    assert len(set(codes)) == 3


async def test_a_key_starts_its_own_instruments_and_reaches_nothing_else(clinic, site, quiz):
    key = await add_key(clinic, quiz)
    tablet = await mint(site, key)
    assert refusal(await ask(site, key, instrument="tower", age_years=9)) == (403, "forbidden")
    for name, method, path in guarded_routes(site.app):
        if name not in ("open_app_session", "find_app_user"):
            own = filled(path, session_id=tablet.created["id"])
            assert (await site.browser(key["key"]).request(method, own)).status_code in (
                401,
                403,
            ), name
    outsider = (await site.add_clinic()).http
    borrowed = await outsider.post("/api-keys", json={"app": "A", "instruments": [quiz]})
    assert refusal(borrowed) == (422, "unknown_instrument")
    assert refusal(await outsider.delete(f"/api-keys/{key['id']}")) == (404, "not_found")
    _, examiner = await clinic.add_user()
    assert refusal(await examiner.get("/api-keys")) == (403, "forbidden")


async def test_revoking_a_key_ends_its_tokens_and_its_successor_carries_on(clinic, site, quiz):
    old, new = await add_key(clinic, quiz), await add_key(clinic, quiz)
    tablet = await mint(site, old)
    await take(tablet, questions=1)
    ok(await clinic.http.delete(f"/api-keys/{old['id']}"))
    assert refusal(await ask(site, old)) == (401, "invalid_token")
    assert refusal(await tablet.http.get(f"{tablet.path}/next-item")) == (401, "invalid_token")
    assert (await (await mint(site, new)).next_item())["seq"] == 2


async def test_neither_the_key_nor_the_apps_user_id_is_kept(clinic, site):
    key = await add_key(clinic, "tower")
    assert (await (await mint(site, key, age_years=9)).next_item())["form"] == "9-13"
    listed = await clinic.http.get("/api-keys")
    assert ok(listed)[0]["last_used_at"]
    raw = [await site.context.database.all(select(table)) for table in metadata.tables.values()]
    dump = listed.text + repr([list(row.values()) for rows in raw for row in rows])
    assert key["key"] not in dump
    assert "user-4711" not in dump


async def test_only_the_configured_origins_may_call_from_a_browser(monkeypatch, app):
    async def allowed(app, origin):
        asking = {
            "Origin": origin,
            "Access-Control-Request-Method": "PUT",
            "Access-Control-Request-Headers": "authorization,content-type",
        }
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as browser:
            reply = await browser.options("http://halfsplit.example.org/api/v1/me", headers=asking)
        return reply.is_success and reply.headers.get("access-control-allow-origin") == origin

    monkeypatch.setenv("HALFSPLIT_CORS_ORIGINS", "https://App.example.org/, capacitor://localhost")
    configured = create_app(cors_origins=Settings().cors_origins)
    assert await allowed(configured, "https://app.example.org")
    assert await allowed(configured, "capacitor://localhost")
    assert not await allowed(configured, "https://other.example.org")
    assert not await allowed(app, "https://app.example.org")
    with pytest.raises(ValidationError, match="is not an origin"):
        Settings(cors_origins="app.example.org")
