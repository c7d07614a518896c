import asyncio
import base64
from collections import Counter
from uuid import UUID

import pytest
from sqlalchemy import select

from halfsplit_api.access.auth import totp
from halfsplit_api.access.auth.attempts import NARROW_LIMIT
from halfsplit_api.access.users.tables import users
from tests.api.access.accounts.phone import WRONG, Phone, code_at, sign_in
from tests.api.clinic import ok, refusal
from tests.servers import PASSWORD


@pytest.fixture(autouse=True)
def _early_in_a_step(clock):
    clock.advance(seconds=31 - clock().timestamp() % 30)


async def test_it_is_on_only_once_confirmed_and_then_a_password_is_not_enough(clinic, site, clock):
    assert code_at(base64.b32encode(b"12345678901234567890"), 59) == "287082"  # RFC 6238, B
    guess = await clinic.http.post("/me/totp", json={"current_password": "a guess"})
    assert refusal(guess) == (403, "wrong_password")
    made = ok(await clinic.http.post("/me/totp", json={"current_password": PASSWORD}))
    assert made["uri"].startswith("otpauth://totp/Halfsplit:") and made["secret"] in made["uri"]
    typo = await clinic.http.post("/me/totp/confirmation", json={"otp": "12345"})
    assert refusal(typo) == (403, "wrong_otp")
    elsewhere = site.browser(ok(await site.sign_in(clinic.email))["access_token"])

    phone = await Phone.enrol(site, clinic.http)

    me = ok(await clinic.http.get("/me"))
    assert me["totp_enabled"]
    assert refusal(await elsewhere.get("/me")) == (401, "invalid_token")
    again = await clinic.http.post("/me/totp", json={"current_password": PASSWORD})
    assert refusal(again) == (409, "totp_enabled")
    row = await site.context.database.first(select(users).where(users.c.id == UUID(me["id"])))
    assert phone.secret not in str(dict(row))
    browser = site.browser()
    for _ in range(NARROW_LIMIT + 1):  # A right password uses up no attempt.
        reply = await site.sign_in(clinic.email, PASSWORD, browser)
        assert refusal(reply) == (401, "otp_required")
    clock.advance(seconds=30)
    no_password = await sign_in(site, clinic.email, phone.code(), "a guess")
    assert refusal(no_password) == (401, "wrong_credentials")
    ok(await sign_in(site, clinic.email, f"{phone.code()[:3]} {phone.code()[3:]}"))


async def test_a_code_works_once_on_all_replicas_and_only_near_its_time(
    clinic, site, replica, clock
):
    phone = await Phone.enrol(site, clinic.http)
    assert refusal(await sign_in(replica, clinic.email, phone.code())) == WRONG  # it confirmed

    clock.advance(minutes=5)
    for ahead in (-60, 60):
        assert refusal(await sign_in(site, clinic.email, phone.code(ahead))) == WRONG
    ok(await sign_in(site, clinic.email, phone.code(-30)))
    race = (sign_in(each, clinic.email, phone.code(30)) for each in (site, replica) * 2)
    replies = await asyncio.gather(*race)
    assert Counter(reply.status_code for reply in replies) == {200: 1, 401: 3}
    assert refusal(await sign_in(site, clinic.email, phone.code())) == WRONG  # an older one


async def test_guesses_from_any_address_or_replica_count_together(
    clinic, site, replica, clock, monkeypatch
):
    monkeypatch.setattr(totp, "DAILY_LIMIT", NARROW_LIMIT + 1)
    phone = await Phone.enrol(site, clinic.http)
    guesses = (sign_in(each, clinic.email, "0") for each in (site, replica) * NARROW_LIMIT)
    seen = Counter(map(refusal, await asyncio.gather(*guesses)))
    assert seen == {WRONG: NARROW_LIMIT, (429, "too_many_attempts"): NARROW_LIMIT}

    clock.advance(minutes=16)
    assert refusal(await sign_in(site, clinic.email, "0")) == WRONG
    assert int((await sign_in(site, clinic.email, phone.code())).headers["retry-after"]) > 80_000
    clock.advance(days=1)
    ok(await sign_in(site, clinic.email, phone.code()))


async def test_turning_it_off_takes_the_password_and_a_code(clinic, site):
    phone = await Phone.enrol(site, clinic.http)
    own = f"/users/{ok(await clinic.http.get('/me'))['id']}"

    def remove(password, code):
        body = {"current_password": password, "otp": code}
        return clinic.http.post("/me/totp/removal", json=body)

    assert refusal(await clinic.http.delete(f"{own}/totp")) == (409, "own_account")
    assert refusal(await remove("a guess", phone.code(30))) == (403, "wrong_password")
    assert refusal(await remove(PASSWORD, "0")) == (403, "wrong_otp")
    ok(await remove(PASSWORD, phone.code(30)))
    ok(await site.sign_in(clinic.email))


async def test_a_reset_link_leaves_it_on_and_an_administrator_turns_it_off(clinic, site):
    user, theirs = await clinic.add_user()
    phone = await Phone.enrol(site, theirs)
    await clinic.reset_password(user, PASSWORD * 2)
    assert refusal(await site.sign_in(user["email"], PASSWORD * 2)) == (401, "otp_required")
    lost = ok(await sign_in(site, user["email"], phone.code(30), PASSWORD * 2))

    ok(await clinic.http.delete(f"/users/{user['id']}/totp"))

    assert refusal(await site.browser(lost["access_token"]).get("/me")) == (401, "invalid_token")
    ok(await site.sign_in(user["email"], PASSWORD * 2))
