import logging
import threading

import httpx
import pytest

from halfsplit_reporting import app as service
from halfsplit_reporting.report import build_report
from halfsplit_reporting.schemas import Report
from tests.reporting.cases import changed, request

ROUTES = ["/reports", "/reports/pdf"]


@pytest.fixture
async def client():
    async with httpx.AsyncClient(
        transport=httpx.ASGITransport(service.create_app("secret")),
        base_url="http://reporting",
        headers={"Authorization": "Bearer secret", "Content-Type": "application/json"},
    ) as client:
        yield client


def problem(response):
    assert response.headers["content-type"] == "application/problem+json"
    return response.status_code, response.json()["code"]


async def test_the_routes_give_the_document_and_its_pdf(client):
    asked = request("stopped", "4-8")
    document, pdf = [await client.post(each, content=asked.model_dump_json()) for each in ROUTES]
    assert Report.model_validate(document.json()) == build_report(asked)
    assert pdf.headers["content-type"] == "application/pdf"
    assert pdf.content.startswith(b"%PDF")


@pytest.mark.parametrize("route", ROUTES)
async def test_only_the_probes_answer_without_the_service_token(client, route):
    client.headers["Authorization"] = "Bearer wrong"
    response = await client.post(route, content=request("empty").model_dump_json())
    assert problem(response) == (401, "unauthorized")
    assert [(await client.get(each)).status_code for each in ("/healthz", "/readyz")] == [200, 200]


@pytest.mark.parametrize(
    ("change", "code", "named"),
    [
        ({"session": {"instrument": "tower.board"}}, "unknown_instrument", "tower.board"),
        ({"session": {"policy": "novel"}}, "unknown_policy", "novel"),
        ({"time_zone": "Europe"}, "unknown_time_zone", "time_zone"),
        ({"time_zone": "../Rome"}, "unknown_time_zone", "time_zone"),
        ({"outcome": {"result": {}}}, "invalid_result", "outcome.result.mastery"),
    ],
)
async def test_what_cannot_be_reported_is_refused_with_its_cause(client, change, code, named):
    body = changed(request("stopped", "4-8"), **change).model_dump_json()
    response = await client.post("/reports", content=body)
    assert problem(response) == (422, code)
    assert named in response.json()["detail"]


async def test_a_result_that_names_an_unknown_problem_is_refused(client):
    body = request("stopped", "4-8").model_dump(mode="json")
    body["outcome"]["result"]["mastered"].append("elsewhere")
    assert problem(await client.post("/reports", json=body)) == (422, "invalid_result")


async def test_an_oversized_request_is_refused(client):
    response = await client.post("/reports", content=b" " * (service.MAX_BODY_BYTES + 1))
    assert response.status_code == 413


async def test_a_pdf_is_made_off_the_event_loop(client, monkeypatch):
    monkeypatch.setattr(service, "render_pdf", lambda *_: str(threading.get_ident()).encode())
    response = await client.post("/reports/pdf", content=request("empty").model_dump_json())
    assert int(response.content) != threading.get_ident()


async def test_a_failure_is_logged_and_answered_without_the_data(client, monkeypatch, caplog):
    def fail(printing):
        raise RuntimeError(f"cannot print {printing.footer}")

    monkeypatch.setattr(service, "render_pdf", fail)
    caplog.set_level(logging.DEBUG)
    response = await client.post("/reports/pdf", content=request("empty").model_dump_json())
    assert problem(response) == (500, "internal_server_error")
    assert "RuntimeError" in caplog.text
    assert "P-0042" not in caplog.text + response.text
