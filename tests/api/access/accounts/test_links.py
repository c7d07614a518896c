import asyncio

from halfsplit_api.access.auth.attempts import NARROW_LIMIT
from tests.api.clinic import new_email, ok, refusal
from tests.servers import PASSWORD

DEAD = (401, "invalid_token")
NEW = "another long password"


async def invite(http, email=None, **more):
    return ok(await http.post("/invitations", json={"email": email or new_email(), **more}))


async def test_an_invitation_makes_one_account_with_the_role_it_names(clinic, site, replica):
    made = await invite(clinic.http, role="admin")
    listed = await clinic.http.get("/invitations")
    assert [each["email"] for each in ok(listed)] == [made["email"]]
    assert "token" not in listed.text
    organisation = ok(await clinic.http.get("/me"))["organisation"]
    preview = ok(await site.use_link("link-preview", made))
    assert preview == {"email": made["email"], "organisation": organisation, "sign_on": None}
    assert (await site.use_link("invitation", made, password="short")).status_code == 422
    assert refusal(await site.use_link("reset", made, password=NEW)) == DEAD

    race = (each.use_link("invitation", made, password=NEW, name="Ada") for each in (site, replica))
    first, late = sorted(await asyncio.gather(*race), key=lambda reply: reply.status_code)

    assert refusal(late) == DEAD
    me = ok(await site.browser(ok(first)["access_token"]).get("/me"))
    assert (me["name"], me["role"], me["organisation"]) == ("Ada", "admin", organisation)
    assert ok(await clinic.http.get("/invitations")) == []
    taken = await clinic.http.post("/invitations", json={"email": made["email"].upper()})
    assert refusal(taken) == (409, "email_taken")


async def test_an_invitation_ends_when_replaced_withdrawn_or_old(clinic, site, clock):
    replaced = await invite(clinic.http)
    latest, withdrawn = await invite(clinic.http, replaced["email"]), await invite(clinic.http)
    ok(await clinic.http.delete(f"/invitations/{withdrawn['id']}"))

    for made in (replaced, withdrawn):
        assert refusal(await site.use_link("invitation", made, password=NEW)) == DEAD
    clock.advance(days=6)
    ok(await site.use_link("link-preview", latest))
    clock.advance(days=1)
    late = await site.use_link("invitation", latest, password=NEW)
    assert refusal(late) == (401, "token_expired")


async def test_a_former_administrators_links_die_with_the_role(clinic, site):
    (leaver, theirs), (colleague, _) = await clinic.add_user("admin"), await clinic.add_user()
    links = await invite(theirs), ok(await theirs.post(f"/users/{colleague['id']}/reset-link"))
    kept = await invite(clinic.http)

    ok(await clinic.http.patch(f"/users/{leaver['id']}", json={"role": "examiner"}))

    for made in links:
        assert refusal(await site.use_link("link-preview", made)) == DEAD
    ok(await site.use_link("link-preview", kept))


async def test_only_the_latest_reset_link_works_and_only_once(clinic, site, clock):
    user, theirs = await clinic.add_user()
    path = f"/users/{user['id']}/reset-link"
    earlier, made = ok(await clinic.http.post(path)), ok(await clinic.http.post(path))
    ok(await theirs.get("/me"))

    assert refusal(await site.use_link("reset", earlier, password=NEW)) == DEAD
    assert refusal(await site.use_link("invitation", made, password=NEW)) == DEAD
    ok(await site.use_link("reset", made, password=NEW))
    assert refusal(await site.use_link("reset", made, password=PASSWORD)) == DEAD
    ok(await site.sign_in(user["email"], NEW))

    own = f"/users/{ok(await clinic.http.get('/me'))['id']}/reset-link"
    assert refusal(await clinic.http.post(own)) == (409, "own_account")
    unused = ok(await clinic.http.post(path))
    clock.advance(hours=24)
    assert refusal(await site.use_link("reset", unused, password=NEW)) == (401, "token_expired")


async def test_changing_a_password_takes_the_old_one_and_ends_other_ways_in(clinic, site):
    user, theirs = await clinic.add_user()
    elsewhere = site.browser(ok(await site.sign_in(user["email"]))["access_token"])
    link = ok(await clinic.http.post(f"/users/{user['id']}/reset-link"))

    def change(current):
        return theirs.post("/me/password", json={"current_password": current, "password": NEW})

    ok(await change(PASSWORD))

    ok(await theirs.get("/me"))
    assert refusal(await elsewhere.get("/me")) == DEAD
    assert refusal(await site.use_link("reset", link, password=PASSWORD)) == DEAD
    ok(await site.sign_in(user["email"], NEW))
    for _ in range(NARROW_LIMIT):
        assert refusal(await change(PASSWORD)) == (403, "wrong_password")
    assert refusal(await change(NEW)) == (429, "too_many_attempts")
