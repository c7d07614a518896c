import asyncio

from halfsplit_api.access.first_run.service import link
from tests.api.clinic import new_email, ok, refusal
from tests.servers import PASSWORD


async def test_the_set_up_link_works_once_on_any_replica(open_site, database_url):
    async with open_site(database_url) as printer:
        token = link(printer.context, "").removeprefix("/setup#token=")
    async with open_site(database_url) as site:
        browser = site.browser()

        def set_up(token):
            body = {"email": new_email(), "password": PASSWORD, "organisation": "Clinic"}
            return browser.post("/setup", json={**body, "token": token})

        assert ok(await browser.get("/setup")) == {"needed": True}
        assert refusal(await set_up("a guess")) == (401, "invalid_token")
        replies = await asyncio.gather(*(set_up(token) for _ in range(3)))
        first, *late = sorted(replies, key=lambda reply: reply.status_code)

        assert [refusal(reply) for reply in late] == [(409, "setup_done")] * 2
        me = ok(await site.browser(ok(first)["access_token"]).get("/me"))
        assert (me["role"], me["organisation"]) == ("admin", "Clinic")
        assert ok(await browser.get("/setup")) == {"needed": False}


async def test_a_change_of_role_or_a_deactivation_holds_at_once(clinic, site):
    user, theirs = await clinic.add_user("admin")
    path = f"/users/{user['id']}"

    ok(await clinic.http.patch(path, json={"role": "examiner"}))
    assert refusal(await theirs.get("/users")) == (403, "forbidden")
    ok(await clinic.http.patch(path, json={"active": False}))
    assert refusal(await site.sign_in(user["email"])) == (401, "wrong_credentials")
    ok(await clinic.http.patch(path, json={"active": True}))
    assert refusal(await theirs.get("/me")) == (401, "invalid_token")
    ok(await site.sign_in(user["email"]))


async def test_a_new_password_ends_the_users_sign_ins(clinic, site):
    user, theirs = await clinic.add_user()
    await clinic.reset_password(user, "caffè e tè 123")

    assert refusal(await theirs.get("/me")) == (401, "invalid_token")
    assert refusal(await site.sign_in(user["email"])) == (401, "wrong_credentials")
    ok(await site.sign_in(user["email"], "caffe\u0300 e te\u0300 123"))


async def test_the_last_administrator_stays_even_if_two_step_down_together(clinic):
    own = f"/users/{ok(await clinic.http.get('/me'))['id']}"
    for change in ({"role": "examiner"}, {"active": False}):
        assert refusal(await clinic.http.patch(own, json=change)) == (409, "last_administrator")

    second, theirs = await clinic.add_user("admin")
    replies = await asyncio.gather(
        clinic.http.patch(own, json={"role": "examiner"}),
        theirs.patch(f"/users/{second['id']}", json={"role": "examiner"}),
    )
    assert sorted(reply.status_code for reply in replies) == [200, 409]


async def test_a_taken_address_or_a_short_password_is_refused(clinic):
    taken = await clinic.http.post(
        "/users", json={"email": clinic.email.upper(), "password": PASSWORD}
    )
    short = await clinic.http.post("/users", json={"email": new_email(), "password": "tiny one"})

    assert refusal(taken) == (409, "email_taken")
    assert refusal(short) == (422, "invalid_request")
    assert "tiny one" not in short.text
