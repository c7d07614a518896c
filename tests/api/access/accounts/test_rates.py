from datetime import timedelta
from itertools import cycle, islice

import pytest

from halfsplit_api.base import throttle
from halfsplit_api.base.problems import Unavailable
from halfsplit_api.sessions.steps import MAX_STEPS
from tests.api.clinic import PAUSE, SKIP, ok, refusal
from tests.servers import PASSWORD

TOO_MANY = (429, "too_many_requests")
MINUTE = timedelta(minutes=1)


@pytest.fixture
def limit(site, clock):
    """Sets limits and stops the clock, 20 s into a fresh minute."""

    def limit(**limits):
        for name, value in limits.items():
            setattr(site.context.settings, f"rate_per_{name}", value)
        moment = clock().replace(second=20, microsecond=0) + MINUTE
        site.context.now = lambda: moment

    return limit


async def admitted(browsers, path, tries):
    replies = [await browser.get(path) for browser in islice(cycle(browsers), tries)]
    return sum(reply.status_code != 429 for reply in replies)


async def test_two_replicas_share_a_limit_to_within_a_hundredth_each(clinic, site, replica, limit):
    limit(sign_in=300)
    replica.context.now = site.context.now
    token = clinic.tokens["access_token"]
    browsers = [site.browser(token), replica.browser(token)]

    # A malformed id is refused without much work, and counts all the same.
    assert 300 <= await admitted(browsers, "/sessions/none", 320) <= 306
    for browser in browsers:
        reply = await browser.get("/me")
        assert (refusal(reply), reply.headers["retry-after"]) == (TOO_MANY, "40")
    ok(await site.browser(ok(await site.sign_in(clinic.email))["access_token"]).get("/me"))


async def test_a_refused_step_is_not_stored_and_passes_in_the_next_minute(clinic, site, limit):
    tablet = await clinic.start()
    limit(test_taker=1)
    ok(await tablet.put(1, SKIP))

    assert refusal(await tablet.put(2, PAUSE)) == TOO_MANY
    fresh = ok(await clinic.http.post(f"{tablet.path}/token", json={}))["token"]
    assert refusal(await site.browser(fresh).get(f"{tablet.path}/next-item")) == TOO_MANY
    next_minute = site.context.now() + MINUTE
    site.context.now = lambda: next_minute
    assert ok(await tablet.put(2, SKIP))["next"]["seq"] == 3


async def test_a_flood_from_a_classroom_stops_nobody_there_who_has_a_credential(
    clinic, site, limit
):
    school = f"school of {clinic.email}"
    tablets, teacher = [await clinic.start() for _ in range(3)], site.browser(address=school)
    ok(await site.sign_in(clinic.email, PASSWORD, teacher))
    key = ok(await clinic.http.post("/api-keys", json={"app": "Quiz", "instruments": ["tower"]}))
    app, asked = site.browser(key["key"], school), {"user_id": "u", "instrument": "tower"}
    ok(await app.post("/app-sessions", json={**asked, "age_years": 9}))
    limit(address=5)

    made_up = [site.browser(f"{kind}{n}", school) for n in range(4) for kind in ("a.b.", "hsk_")]
    assert await admitted(made_up, "/me", 8) == 5
    assert refusal(await site.browser(address=school).get("/setup")) == TOO_MANY

    for tablet in tablets:
        there = site.browser(tablet.created["token"], school)
        ok(await there.put(f"{tablet.path}/steps/1", json=SKIP))
    ok(await site.sign_in(clinic.email, PASSWORD, teacher))
    ok(await app.post("/app-sessions", json=asked))
    ok(await site.browser(address=school).get("http://halfsplit.example.org/healthz"))
    ok(await site.browser().get("/setup"))


async def test_counting_costs_a_test_no_query_and_outlasts_the_database(
    clinic, site, limit, monkeypatch
):
    asked = []

    async def unavailable(*arguments):
        asked.append(arguments)
        raise Unavailable("database")

    monkeypatch.setattr(throttle, "add", unavailable)
    tablet = await clinic.start()
    await tablet.send((await tablet.plan())[:100])
    assert asked == []
    assert site.context.settings.rate_per_test_taker > MAX_STEPS

    limit(address=2)
    assert await admitted([site.browser()], "/setup", 3) == len(asked) == 2
