"""Requests that Schemathesis makes up for every operation, signed in and with ids that exist."""

import gc
import os

import httpx
import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.api.access.routes import all_routes
from tests.api.access.world import new_world
from tests.databases import throwaway_database

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "6"))  # for each operation, valid and invalid
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
CALLERS = {"pupilToken": "pupil token", "visitToken": "visit token", "apiKey": "API key"}


@pytest.fixture(autouse=True)
def _no_collection():
    """Each pass of the collector would walk every schema and strategy again."""
    gc.disable()
    yield
    gc.enable()


def generate(operation, mode, count):
    cases = []

    @settings(max_examples=count, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(generation_mode=mode))
    def keep(case):
        cases.append(case)

    keep()
    return cases


def cases_for(route, schema):
    operation, modes = schema[route.path][route.method], schemathesis.GenerationMode
    parameters = route.operation.get("parameters", [])
    media_types = route.operation.get("requestBody", {}).get("content", {}).keys()
    # Real ids replace the generated ones, so with no other input every request would be the same.
    varies = media_types or any(
        each["in"] == "query" or not each["name"].endswith("_id") for each in parameters
    )
    cases = generate(operation, modes.POSITIVE, EXAMPLES if varies else 1)
    # Any bytes are a valid file as far as the spec says, so there is no invalid one to generate.
    if media_types - {"application/octet-stream"} or any(p["in"] == "query" for p in parameters):
        cases += generate(operation, modes.NEGATIVE, EXAMPLES)
    return cases


def as_request(case, http):
    parts = case.as_transport_kwargs(base_url=str(http.base_url.copy_with(path="/")))
    made = requests.Request(**parts).prepare()
    headers = {**made.headers, "Authorization": http.headers["authorization"]}
    return httpx.Request(made.method, made.url, headers=headers, content=made.body)


async def exercise(site, cases):
    """Returns the statuses that each operation gave. Drops the cases that reach no handler."""
    world, seen = await new_world(site), {}
    tablet = await world.clinic.start()
    for route, its_cases in cases:
        scheme = next(iter(route.operation.get("security", [{"": []}])[0]))
        http = world.callers[CALLERS.get(scheme, "administrator")]
        in_path, elsewhere = route.ids_in(world)
        real = {**elsewhere, **in_path, "instrument": "tower"}
        for case in list(its_cases):
            if route.name == "submit_step":
                real |= {
                    "session_id": tablet.created["id"],
                    "seq": (await tablet.next_item())["seq"],
                }
            for part in (case.path_parameters, case.body):
                if isinstance(part, dict):
                    part.update({name: real[name] for name in real.keys() & part.keys()})
            if route.name == "create_session" and isinstance(case.body, dict):
                case.body["test_taker_id"] = real["test_taker_id"]  # the tower needs one
            try:
                request = as_request(case, http)
            except httpx.InvalidURL:  # too long for any client to send
                continue
            reply = await http.send(request)
            case.validate_response(reply, checks=CHECKS)
            seen.setdefault(route.name, set()).add(reply.status_code)
            if reply.status_code == 422 and reply.json()["code"] == "invalid_request":
                its_cases[:] = [each for each in its_cases if each is not case]
    return seen


@pytest.mark.slow
async def test_no_generated_request_gives_a_500_or_breaks_the_spec(app, open_site, tmp_path):
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    schema = schemathesis.openapi.from_dict(app.openapi(), config=config)
    routes = sorted(all_routes(app), key=lambda route: route.name == "sign_out")
    # Generating costs more than sending, so both databases get the same requests.
    cases = [(route, cases_for(route, schema)) for route in routes]
    for kind in ("sqlite", "postgres"):
        with throwaway_database(kind, tmp_path) as url:
            async with open_site(url, secret_key="k" * 32) as site:
                seen = await exercise(site, cases)

        # Otherwise the requests could all have been turned away at the door.
        served = {name for name, statuses in seen.items() if min(statuses) < 300}
        assert served >= {
            "create_session",
            "get_report_pdf",
            "change_test_taker",
            "list_audit_entries",
        }
        assert len(served) > len(routes) / 2, seen.keys() - served
