"""Replicas and pages of two versions at once."""

import httpx
import pytest

from halfsplit_api.base.clients.remote_sessions import RemoteSessions
from halfsplit_api.base.web import builds
from tests.api.clinic import PAUSE, ok, refusal


async def test_a_builds_files_are_served_until_a_month_after_it_was_replaced(
    open_site, database_url, tmp_path
):
    async with open_site(database_url) as site:

        async def start(*names):
            folder = tmp_path / "+".join(names)
            (folder / "assets").mkdir(parents=True, exist_ok=True)
            for name in names:
                (folder / "assets" / name).write_text(f"content of {name}")
            await builds.keep(site.context, folder)

        def get(name, **headers):
            return site.browser().get(f"http://example.org/assets/{name}", headers=headers)

        await start("old.js", "voice.mp3", "revived.css")
        site.context.now.advance(days=200)
        await start("new.js")
        script, sound = await get("old.js"), await get("voice.mp3", Range="bytes=0-1")
        assert script.text == "content of old.js"
        assert script.headers["content-type"].startswith("text/javascript")
        assert "immutable" in script.headers["cache-control"]
        assert (sound.status_code, sound.text) == (206, "co")

        site.context.now.advance(days=31)
        await start("new.js", "revived.css")
        assert refusal(await get("old.js")) == (404, "not_found")
        assert [(await get(name)).status_code for name in ("new.js", "revived.css")] == [200, 200]


@pytest.mark.parametrize("code", ["cannot_continue", "invalid_request"])
async def test_a_step_that_an_older_engine_cannot_take_is_to_be_sent_again(
    clinic, monkeypatch, code
):
    tablet = await clinic.start()
    await tablet.next_item()
    older = httpx.MockTransport(lambda _: httpx.Response(422, json={"code": code, "detail": ""}))
    with monkeypatch.context() as patch:
        remote = RemoteSessions(httpx.AsyncClient(transport=older, base_url="http://engine"))
        patch.setattr(clinic.site.context.engine, "sessions", remote)
        assert refusal(await tablet.put(1, PAUSE)) == (503, "engine_unavailable")
    assert ok(await tablet.put(1, PAUSE))["next"]["seq"] == 2
