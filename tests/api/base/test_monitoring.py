"""Logs and metrics. CANARY stands for anything personal or secret."""

import asyncio
import io
import json
import logging
import sys
import warnings

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import text
from starlette.responses import PlainTextResponse

from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.users.schemas import NewUser
from halfsplit_engine.kit.monitoring import logs
from halfsplit_engine.kit.monitoring.middleware import Monitored
from tests.api.clinic import bearer

CANARY = "canary"
METRICS_TOKEN = "m" * 32


@pytest.fixture
def open_log(monkeypatch):
    def open_log(terminal=False):
        stream = io.StringIO()
        stream.isatty = lambda: terminal
        monkeypatch.setattr(sys, "stderr", stream)
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)
        monkeypatch.setattr(logging.root, "handlers", [])
        logs.configure("api")
        return stream

    yield open_log
    for name in ("halfsplit_api", "halfsplit_engine", "halfsplit_reporting"):
        logging.getLogger(name).setLevel(logging.NOTSET)


def entries(log):
    assert CANARY not in log.getvalue().lower()
    return [json.loads(line) for line in log.getvalue().splitlines()]


def client(app, headers=None, internal=False, token=METRICS_TOKEN):
    transport = httpx.ASGITransport(Monitored(app, internal, token, is_stopping=lambda: False))
    return httpx.AsyncClient(transport=transport, base_url="http://example.org", headers=headers)


async def samples(http):
    page = (await http.get("/metrics", headers=bearer(METRICS_TOKEN))).raise_for_status().text
    assert CANARY not in page.lower()
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(page)
        for sample in family.samples
    }


async def test_a_request_is_logged_and_counted_by_its_template_alone(app, clinic, open_log):
    http = client(app, bearer(clinic.tokens["access_token"]) | {"X-Request-ID": "0" * 16})
    before, log = await samples(http), open_log()
    replies = [
        await http.get(f"/api/v1/test-takers?search={CANARY}"),
        await http.get(f"/api/v1/test-takers/{CANARY}"),
        await http.get(f"/api/v1/{CANARY}"),
        await http.request(CANARY, "/healthz"),
    ]
    await http.get("/healthz")
    await http.get(f"/join/{CANARY}")

    logged = entries(log)
    assert [(each["message"], each.get("code")) for each in logged] == [
        ("GET /api/v1/test-takers 200", None),
        ("GET /api/v1/test-takers/{test_taker_id} 422", "invalid_request"),
        ("GET other 404", "not_found"),
        ("OTHER /healthz 405", "method_not_allowed"),
    ]
    ids = [each["request_id"] for each in logged]
    assert ids == [reply.headers["x-request-id"] for reply in replies]
    assert len({*ids, "0" * 16}) == 5
    after = await samples(http)
    for name in [
        ("halfsplit_request_duration_seconds_count", "GET", "/api/v1/test-takers", "200"),
        ("halfsplit_problems_total", "not_found"),
    ]:
        assert after[name] - before.get(name, 0) == 1
    assert after["halfsplit_requests_in_progress",] == 0


async def test_an_internal_service_takes_over_only_a_well_formed_id():
    http = client(PlainTextResponse(""), internal=True)
    for given, kept in [("0123456789abcdef", True), (CANARY, False), ("", False)]:
        reply = await http.get("/", headers={"X-Request-ID": given})
        assert (reply.headers["x-request-id"] == given) == kept


async def test_metrics_need_their_token_and_never_pass_a_proxy(app):
    right = bearer(METRICS_TOKEN)
    for http, status in [
        (client(app, right), 200),
        (client(app), 401),
        (client(app, bearer("x" * 32)), 401),
        (client(app, right | {"X-Forwarded-For": "192.0.2.1"}), 404),
        (client(app, bearer("None"), token=None), 404),
    ]:
        assert (await http.get("/metrics")).status_code == status


async def test_failures_are_logged_by_type_code_and_place(app, clinic, open_log, monkeypatch):
    database = clinic.site.context.database

    async def in_the_database(*_):
        async with database.read() as connection:
            await connection.execute(text(f"SELECT {CANARY}"))

    async def in_validation(*_):
        NewUser.model_validate({"email": CANARY, CANARY: 1})

    async def in_a_chain(*_):
        try:
            int(CANARY)
        except ValueError as error:
            raise ExceptionGroup(CANARY, [KeyError(CANARY), OSError(28, CANARY)]) from error

    http = client(app, bearer(clinic.tokens["access_token"]))
    for failure, expected in [
        (in_the_database, "SQLITE_ERROR" if database.is_sqlite else "42703"),
        (in_validation, "ValidationError (NewUser, extra_forbidden"),
        (in_a_chain, "OSError (ENOSPC)"),
    ]:
        monkeypatch.setattr(test_takers, "add", failure)
        log = open_log()
        reply = await http.post("/api/v1/test-takers", json={"age_years": 8, "code": CANARY})

        assert reply.status_code >= 500
        assert expected in log.getvalue()
        assert {each["request_id"] for each in entries(log)} == {reply.headers["x-request-id"]}
    assert f"in {failure.__name__}" in log.getvalue()


async def test_libraries_warnings_and_crashes_are_scrubbed_too(open_log):
    log = open_log()
    asyncio.get_running_loop().call_soon(int, CANARY)
    await asyncio.sleep(0)
    logging.getLogger("some.library").warning(f"Bad header: {CANARY}")
    warnings.warn(f"input_value={CANARY}", stacklevel=1)
    sys.excepthook(KeyError, KeyError(CANARY), None)
    logging.getLogger("halfsplit_api").error("It failed: %r", KeyError(CANARY))

    callback, library, warning, crash, ours = entries(log)
    assert (callback["trace"][0], crash["trace"]) == ("ValueError", ["KeyError"])
    assert "test_monitoring.py:" in library["message"]
    assert warning["message"].startswith("UserWarning at ")
    assert ours["message"] == "It failed: 'KeyError'"
    logging.getLogger("halfsplit_api").error("A faulty call: %d", CANARY)
    assert CANARY not in log.getvalue()


async def test_a_terminal_gets_only_trouble_as_text(app, site, open_log, monkeypatch):
    http, log = client(app), open_log(terminal=True)
    assert (await http.get("/api/v1/me")).status_code == 401
    assert log.getvalue() == ""

    monkeypatch.setattr(site.context, "engine", None)
    identity = (await http.get("/readyz")).headers["x-request-id"]
    assert log.getvalue().endswith(f" error GET /readyz 500 internal_error [{identity}]\n")
