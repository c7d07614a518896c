import asyncio
import json

import pytest

from halfsplit_api.base.web import bodies, errors
from tests.api.clinic import ok, refusal

UNKNOWN_KEYS = {f"{number:x}": 0 for number in range(100_000)}
JSON = {"Content-Type": "application/json"}


def compact(body):
    return json.dumps(body, separators=(",", ":"))


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/pupil/join", {"code": "ABCDEF", **UNKNOWN_KEYS}, "0"),
        ("/banks", {"title": "Sums", "settings": UNKNOWN_KEYS}, "settings.0"),
        ("/local-norms", {"group": {"test_taker_ids": [0] * 10_000}}, "group.test_taker_ids.0"),
    ],
)
async def test_only_the_first_of_many_faults_are_listed(clinic, monkeypatch, path, body, field):
    listed, describe = [], errors.as_api_error

    def count(error):
        listed.append(len(getattr(error, "errors", list)()))
        return describe(error)

    for module in (errors, bodies):
        monkeypatch.setattr(module, "as_api_error", count)
    reply = await clinic.http.post(path, content=compact(body), headers=JSON)

    assert refusal(reply) == (422, "invalid_request")
    assert field in [each["field"] for each in reply.json()["errors"]]
    assert max(listed) < 200


async def test_a_step_goes_ahead_of_long_bodies_that_came_before_it(clinic, site):
    tablet, body = await clinic.start(), compact(UNKNOWN_KEYS)
    flood = [
        asyncio.create_task(site.browser().post("/pupil/join", content=body, headers=JSON))
        for _ in range(20)
    ]
    await asyncio.sleep(0)
    ok(await tablet.put(1, {"elapsed_ms": 900, "event": "pause"}))

    assert sum(each.done() for each in flood) < 10
    assert {reply.status_code for reply in await asyncio.gather(*flood)} == {422}


async def test_past_the_limits_a_body_is_refused_unread(clinic, site):
    values = await clinic.http.post("/norms", json=[0] * (bodies.MAX_VALUES + 1))
    form = await site.browser().post("/auth/token", data=UNKNOWN_KEYS)
    assert refusal(values) == refusal(form) == (413, "body_too_large")


async def test_a_long_body_that_is_valid_is_served(clinic, monkeypatch):
    monkeypatch.setattr(bodies, "_FEW_VALUES", 0)
    assert (await clinic.add_test_taker(code="P-1"))["code"] == "P-1"
