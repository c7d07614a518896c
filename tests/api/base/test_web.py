import json
import mimetypes
import re

import httpx
import pytest

from halfsplit_api.app import create_app
from scripts.generate_openapi import FOLDER, specs
from tests.api.clinic import ok, refusal


@pytest.fixture
def visitor(app):
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://example.org")


def test_the_committed_specs_match_the_code():
    for name, spec in specs().items():
        committed = json.loads((FOLDER / name).read_text("utf-8"))
        current = committed == json.loads(json.dumps(spec))
        assert current, f"{name} has drifted. Run: python -m scripts.generate_openapi"


async def test_awkward_bodies_get_a_problem_document_and_store_nothing(clinic):
    for body, expected in [
        (b'{"age_years": NaN}', (422, "invalid_json")),
        (b'{"age_years": 1e999}', (422, "invalid_request")),
        (b'{"age_years": true}', (422, "invalid_request")),
        (b'{"age_years": 8, "code": "\\ud800"}', (422, "invalid_json")),
        (b'{"age_years": 8, "code": "a\\u0000b"}', (422, "invalid_request")),
        (b'{"age_years": 8, "code": "a\\u202eb"}', (422, "invalid_request")),
        (b'{"age_years": 8, "code": "\xff"}', (422, "invalid_json")),
        (b"[" * 100_000, (422, "invalid_json")),
        (b"", (422, "invalid_request")),
        (b" " * 2**20 + b'{"age_years": 8}', (413, "body_too_large")),
    ]:
        headers = {"Content-Type": "application/json"}
        reply = await clinic.http.post("/test-takers", content=body, headers=headers)
        assert refusal(reply) == expected, body[:40]
    assert ok(await clinic.http.get("/test-takers"))["total"] == 0


async def test_a_body_is_bounded_whether_or_not_it_declares_its_size(clinic):
    sent = []

    async def endless():
        while True:
            sent.append(1)
            yield b" " * 2**16

    for headers, chunks in (({"Content-Length": str(2**40)}, 0), ({}, 17)):
        reply = await clinic.http.post("/test-takers", content=endless(), headers=headers)
        assert (refusal(reply), len(sent)) == ((413, "body_too_large"), chunks)


async def test_the_sign_in_form_is_bounded_and_takes_any_text(site):
    assert refusal(await site.sign_in("a\0@example.org", "\0")) == (401, "wrong_credentials")
    assert refusal(await site.sign_in("a@example.org", "x" * 2**21)) == (413, "body_too_large")


async def test_an_unexpected_failure_is_a_problem_document_that_tells_nothing(app, monkeypatch):
    monkeypatch.setattr(app.state, "context", None, raising=False)
    transport = httpx.ASGITransport(app, raise_app_exceptions=False)
    reply = await httpx.AsyncClient(transport=transport).get("http://example.org/readyz")

    assert refusal(reply) == (500, "internal_error")
    assert "NoneType" not in reply.text


async def test_the_spas_screens_fall_back_to_its_page_which_is_always_revalidated(visitor):
    for path in ("/", "/setup", "/test-takers/123"):
        page = await visitor.get(path)
        assert ("<title>SPA" in page.text, page.headers["cache-control"]) == (True, "no-cache")
        assert "script-src 'self';" in page.headers["content-security-policy"]
        assert page.headers["x-content-type-options"] == "nosniff"

    script = await visitor.get("/assets/main-1a2b.js")
    assert "immutable" in script.headers["cache-control"]
    assert script.headers["content-encoding"] == "gzip"


async def test_scripts_are_scripts_whatever_the_system_calls_them(tmp_path):
    mimetypes.add_type("text/plain", ".js")  # as some programs leave the registry of Windows
    (tmp_path / "main.js").touch()
    browser = httpx.AsyncClient(transport=httpx.ASGITransport(create_app(tmp_path)))

    for path in ("/main.js", "/docs/start.js"):
        script = await browser.get(f"http://example.org{path}")
        assert script.headers["content-type"].startswith("text/javascript")


async def test_missing_files_and_routes_are_never_the_spas_page(site, visitor):
    for path in ("/assets/gone.js", "/api/v1/nothing", "/%2e%2e/%2e%2e/app.py", "/a%00.js"):
        reply = await visitor.get(path)
        assert (refusal(reply), reply.headers["cache-control"]) == ((404, "not_found"), "no-store")
    assert refusal(await visitor.delete("/api/v1/me")) == (405, "method_not_allowed")


async def test_the_api_reference_comes_from_this_server_alone(visitor):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', (await visitor.get("/docs")).text)

    assert len(addresses) == 4
    for address in [*addresses, "/openapi.json"]:
        assert re.match(r"/\w", address)
        assert (await visitor.get(address)).status_code == 200
