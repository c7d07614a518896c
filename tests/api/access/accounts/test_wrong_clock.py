"""The server's clock is a year ahead for a while, and is then put right."""

from halfsplit_api.access.auth.attempts import NARROW_LIMIT
from tests.api.access.accounts.phone import WRONG, Phone, sign_in
from tests.api.clinic import new_email, ok, refusal
from tests.servers import PASSWORD


async def test_failed_attempts_lock_nobody_out_for_a_year(clinic, site, clock):
    browser = site.browser()
    clock.advance(days=365)
    for _ in range(NARROW_LIMIT + 1):
        last = await site.sign_in(clinic.email, "a guess", browser)
    assert refusal(last) == (429, "too_many_attempts")
    clock.advance(days=-365)
    ok(await site.sign_in(clinic.email, PASSWORD, browser))


async def test_a_code_from_next_year_does_not_use_up_todays(clinic, site, clock):
    phone = await Phone.enrol(site, clinic.http)
    clock.advance(days=365)
    ok(await sign_in(site, clinic.email, phone.code()))
    clock.advance(days=-365, seconds=60)
    ok(await sign_in(site, clinic.email, code := phone.code()))
    assert refusal(await sign_in(site, clinic.email, code)) == WRONG


async def test_no_sign_in_or_link_lasts_a_year(clinic, site, clock):
    clock.advance(days=365)
    tokens = ok(await site.sign_in(clinic.email))
    http = site.browser(tokens["access_token"])
    link = ok(await http.post("/invitations", json={"email": new_email()}))
    clock.advance(days=-365)

    refresh = {"refresh_token": tokens["refresh_token"]}
    assert (await http.get("/me")).status_code == 401
    assert (await http.post("/auth/refresh", json=refresh)).status_code == 401
    assert refusal(await site.use_link("link-preview", link)) == (401, "invalid_token")
