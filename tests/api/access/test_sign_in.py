import asyncio
from collections import Counter

from halfsplit_api.access.auth import attempts
from halfsplit_api.access.auth.attempts import NARROW_LIMIT
from tests.api.clinic import new_email, ok, refusal
from tests.servers import PASSWORD


async def refresh(site, tokens):
    body = {"refresh_token": tokens["refresh_token"]}
    return await site.browser().post("/auth/refresh", json=body)


async def me(site, tokens):
    return await site.browser(tokens["access_token"]).get("/me")


async def test_an_email_address_works_in_any_letter_case(clinic, site):
    tokens = ok(await site.sign_in(f" {clinic.email.upper()} "))

    assert ok(await me(site, tokens))["email"] == clinic.email


async def test_an_access_token_expires_and_a_sign_in_ends(clinic, site, clock):
    clock.advance(minutes=11)
    assert refusal(await me(site, clinic.tokens)) == (401, "token_expired")
    renewed = ok(await refresh(site, clinic.tokens))
    ok(await me(site, renewed))

    clock.advance(hours=12)
    assert refusal(await refresh(site, renewed)) == (401, "token_expired")


async def test_reusing_a_refresh_token_ends_that_sign_in_alone(clinic, site, clock):
    elsewhere = ok(await site.sign_in(clinic.email))
    renewed = ok(await refresh(site, clinic.tokens))
    clock.advance(seconds=11)

    assert refusal(await refresh(site, clinic.tokens)) == (401, "invalid_token")
    assert refusal(await me(site, renewed)) == (401, "invalid_token")
    assert refusal(await refresh(site, renewed)) == (401, "invalid_token")
    ok(await me(site, elsewhere))


async def test_two_tabs_may_refresh_together(clinic, site):
    first, second = map(ok, await asyncio.gather(*(refresh(site, clinic.tokens) for _ in range(2))))

    assert first["refresh_token"] == second["refresh_token"] != clinic.tokens["refresh_token"]
    ok(await refresh(site, second))


async def test_signing_out_with_either_token_revokes_both_at_once(clinic, site):
    second = ok(await site.sign_in(clinic.email))
    ok(await clinic.http.post("/auth/logout"))
    ok(await site.browser().post("/auth/logout", json={"refresh_token": second["refresh_token"]}))

    for tokens in (clinic.tokens, second):
        assert refusal(await me(site, tokens)) == (401, "invalid_token")
        assert refusal(await refresh(site, tokens)) == (401, "invalid_token")


async def test_guessing_is_throttled_alike_for_real_and_unknown_accounts(clinic, site, clock):
    stranger, seen = site.browser(), []
    for email in (clinic.email, new_email()):
        guesses = (site.sign_in(email, "a guess", stranger) for _ in range(NARROW_LIMIT + 3))
        seen.append(Counter(map(refusal, await asyncio.gather(*guesses))))
    expected = {(401, "wrong_credentials"): NARROW_LIMIT, (429, "too_many_attempts"): 3}
    assert seen == [expected, expected]

    right_but_late = await site.sign_in(clinic.email, PASSWORD, stranger)
    assert 0 < int(right_but_late.headers["retry-after"]) <= 900
    ok(await site.sign_in(clinic.email))  # from another address
    clock.advance(minutes=15)
    ok(await site.sign_in(clinic.email, PASSWORD, stranger))


async def test_no_stranger_locks_out_a_browser_that_signed_in_before(clinic, site, monkeypatch):
    monkeypatch.setattr(attempts, "WIDE_LIMIT", 3)
    ward = f"ward of {clinic.email}"
    known = site.browser(address=ward)
    ok(await site.sign_in(clinic.email, PASSWORD, known))
    for _ in range(3):
        await site.sign_in(clinic.email, "a guess", site.browser(address=ward))

    assert (await site.sign_in(clinic.email)).status_code == 429  # the account, from anywhere
    assert (await site.sign_in(new_email(), browser=site.browser(address=ward))).status_code == 429
    ok(await site.sign_in(clinic.email, PASSWORD, known))


async def test_a_known_browser_is_throttled_too_until_the_password_is_reset(clinic, site):
    (user, _), known = await clinic.add_user(), site.browser()
    for _ in range(NARROW_LIMIT + 1):
        ok(await site.sign_in(user["email"], PASSWORD, known))
    for _ in range(NARROW_LIMIT):
        await site.sign_in(user["email"], "a guess", known)
    assert (await site.sign_in(user["email"], PASSWORD, known)).status_code == 429

    await clinic.reset_password(user, PASSWORD * 2)
    ok(await site.sign_in(user["email"], PASSWORD * 2, known))
