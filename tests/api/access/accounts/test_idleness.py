from halfsplit_api.access.auth.idleness import HEADER
from tests.api.clinic import SKIP, bearer, ok, refusal

IDLE = (401, "idle_too_long")


async def refresh(clinic):
    body = {"refresh_token": clinic.tokens["refresh_token"]}
    reply = await clinic.site.browser().post("/auth/refresh", json=body)
    if reply.is_success:
        clinic.tokens = reply.json()
        clinic.http.headers.update(bearer(clinic.tokens["access_token"]))
    return reply


async def test_polling_keeps_nobody_signed_in_and_the_test_goes_on(clinic, site, replica, clock):
    tablet = await clinic.start()
    for minutes in (10, 20, 30):
        clock.advance(minutes=10)
        ok(await refresh(clinic))
        ok(await clinic.http.get(tablet.path, headers={HEADER: str(minutes * 60)}))
    clock.advance(seconds=61)

    assert refusal(await replica.browser(clinic.tokens["access_token"]).get("/me")) == IDLE
    assert refusal(await clinic.http.put(f"{tablet.path}/steps/1", json=SKIP)) == IDLE
    assert refusal(await refresh(clinic)) == IDLE
    ok(await tablet.put(1, SKIP))
    examiner = site.browser(ok(await site.sign_in(clinic.email))["access_token"])
    assert ok(await examiner.get(tablet.path))["seq"] == 2
    assert ok(await examiner.get("/audit?action=user.idle_sign_out"))["total"] == 1


async def test_a_scripts_requests_and_a_persons_taps_count_as_use(clinic, clock):
    for headers in ({}, {HEADER: "60"}, {}):
        clock.advance(minutes=25)
        ok(await refresh(clinic))
        ok(await clinic.http.get("/me", headers=headers))
    ok(await clinic.http.get("/me", headers={HEADER: "9999"}))  # a sleeping tab takes nothing back
    ok(await clinic.http.get("/me"))
    assert refusal(await clinic.http.get("/me", headers={HEADER: "-9"})) == (422, "invalid_request")


async def test_it_can_be_turned_off(clinic, site, clock):
    site.context.settings.idle_minutes = 0
    clock.advance(hours=11)

    ok(await refresh(clinic))
    assert ok(await clinic.http.get("/me"))["idle_minutes"] == 0
