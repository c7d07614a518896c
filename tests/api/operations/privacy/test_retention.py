import asyncio
from datetime import UTC, datetime

import pytest

from halfsplit_api.operations.privacy import sweeping
from halfsplit_api.operations.privacy.expiry import months_before
from halfsplit_api.operations.privacy.tables import retention_rules
from tests.api.clinic import SKIP, bearer, ok, refusal
from tests.api.delivery.studies.lab import new_lab
from tests.api.school import Classroom

OFF = dict.fromkeys(("added", "participant", "pupil", "app_user"))


@pytest.fixture(autouse=True)
async def _no_earlier_rules(site):
    """Other tests share the database."""
    async with site.context.database.write() as connection:
        await connection.execute(retention_rules.delete())


async def wait(clinic, **interval):
    clinic.site.context.now.advance(**interval)
    clinic.http.headers.update(bearer(ok(await clinic.site.sign_in(clinic.email))["access_token"]))


async def codes(clinic, **query):
    return {it["code"] for it in ok(await clinic.http.get("/test-takers", params=query))["items"]}


async def keep(clinic, **months):
    return ok(await clinic.http.put("/retention", json=OFF | months))["rules"]


@pytest.mark.parametrize(
    ("day", "months", "earlier"),
    [
        ("2024-03-31", 1, "2024-02-29"),
        ("2025-01-15", 1, "2024-12-15"),
        ("2028-02-29", 120, "2018-02-28"),
    ],
)
def test_periods_are_calendar_months(day, months, earlier):
    moment = datetime.fromisoformat(day).replace(tzinfo=UTC)
    assert months_before(moment, months).date().isoformat() == earlier


async def test_what_the_preview_shows_is_what_goes(clinic, site, monkeypatch):
    monkeypatch.setattr(sweeping, "_BATCH", 2)
    elsewhere = await site.add_clinic()
    await elsewhere.add_test_taker(code="ELSEWHERE")
    takers = {
        code: await clinic.add_test_taker(code=code)
        for code in ("IDLE", "UNTESTED", "RETESTED", "RESUMED", "JUST IN TIME")
    }
    await (await clinic.start(takers["IDLE"])).send([SKIP])
    unfinished = await clinic.start(takers["RESUMED"])
    await (await Classroom.add(clinic)).join()
    lab = await new_lab(clinic)
    _, expected = await lab.enrol("DONE"), await lab.enrol("EXPECTED")
    await wait(clinic, days=400)
    await clinic.start(takers["RETESTED"])
    await clinic.add_test_taker(code="NEW")
    ok(await clinic.http.post(f"{unfinished.path}/token", json={}))
    window = {"opens_at": "2090-01-01T00:00:00Z", "closes_at": "2090-02-01T00:00:00Z"}
    ok(await lab.ask("PUT", f"{expected}/visits/2/window", json=window))
    everyone = await codes(clinic)

    await sweeping.sweep(site.context)
    assert ok(await clinic.http.get("/retention")) == {"rules": []}
    periods = {"added": 12, "participant": 12}
    previews = ok(await clinic.http.post("/retention/preview", json=OFF | periods))["rules"]
    assert [(it["people"], it["sessions"], it["kept"]) for it in previews] == [(3, 1, 3), (1, 0, 1)]
    named = {person["code"] for it in previews for person in it["newest"]}
    assert named == {"IDLE", "UNTESTED", "JUST IN TIME", "DONE"}

    await keep(clinic, **periods)
    await wait(clinic, days=6)
    await sweeping.sweep(site.context)
    assert await codes(clinic) == everyone
    await clinic.start(takers["JUST IN TIME"])
    await wait(clinic, days=2)
    await asyncio.gather(*(sweeping.sweep(site.context) for _ in range(3)))
    assert everyone - await codes(clinic) == named - {"JUST IN TIME"}
    assert len(await codes(clinic, origin="pupil")) == 1
    await wait(elsewhere, days=0)
    assert await codes(elsewhere) == {"ELSEWHERE"}
    entries = ok(await clinic.http.get("/audit", params={"limit": 200}))["items"]
    erased = [(e["actor_kind"], e["detail"]) for e in entries if e["action"] == "test_taker.erase"]
    assert erased == [("server", {"reason": "retention"})] * 3
    assert (await lab.get())["enrolled"] == 1


async def test_only_a_shorter_period_or_a_jump_of_the_clock_waits_again(clinic, site):
    await clinic.add_test_taker(code="KEPT")
    [first] = await keep(clinic, added=12)
    await wait(clinic, days=10)
    assert (await keep(clinic, added=24))[0]["starts_at"] == first["starts_at"]
    assert (await keep(clinic, added=6))[0]["starts_at"] > first["starts_at"]

    await wait(clinic, days=3650)
    await sweeping.sweep(site.context)
    assert await keep(clinic) == []
    await wait(clinic, days=8)
    await sweeping.sweep(site.context)
    assert await codes(clinic) == {"KEPT"}
    for wrong in (0, -1, 1201, 1.5, "12"):
        reply = await clinic.http.put("/retention", json=OFF | {"added": wrong})
        assert refusal(reply) == (422, "invalid_request")


async def test_a_change_leaves_the_periods_that_it_does_not_name(clinic):
    [pupils] = await keep(clinic, pupil=12)
    added, kept = ok(await clinic.http.patch("/retention", json={"added": 120}))["rules"]
    assert (added["months"], kept) == (120, pupils)
    assert ok(await clinic.http.patch("/retention", json={"added": None}))["rules"] == [pupils]
