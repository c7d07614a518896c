"""Recovery codes, required two-step sign-in, and what a lost phone leaves behind."""

import asyncio

from sqlalchemy import select

from halfsplit_api.access.users.tables import users
from tests.api.access.accounts.phone import WRONG, Phone, sign_in
from tests.api.clinic import new_email, ok, refusal
from tests.api.spec_routes import filled, guarded_routes
from tests.servers import PASSWORD

REQUIRED = {"totp_required": True}


async def test_a_recovery_code_signs_in_once_however_it_is_typed(clinic, site, replica):
    first, second, *_ = (await Phone.enrol(site, clinic.http)).recovery_codes

    both = await asyncio.gather(*(sign_in(it, clinic.email, first) for it in (site, replica)))
    assert sorted(reply.status_code for reply in both) == [200, 401]
    no_password = await sign_in(site, clinic.email, second, "a guess")
    assert refusal(no_password) == (401, "wrong_credentials")
    assert second not in str(await site.context.database.all(select(users)))
    ok(await sign_in(site, clinic.email, second.upper().replace("-", " ")))

    assert ok(await clinic.http.get("/me"))["recovery_codes_left"] == 8
    log = ok(await clinic.http.get("/audit", params={"action": "user.recovery_code_used"}))
    assert [entry["detail"] for entry in log["items"]] == [{"left": 8}, {"left": 9}]


async def test_a_recovery_code_does_not_show_that_the_app_has_the_secret(clinic):
    made = ok(await clinic.http.post("/me/totp", json={"current_password": PASSWORD}))
    reply = await clinic.http.post("/me/totp/confirmation", json={"otp": made["recovery_codes"][0]})
    assert refusal(reply) == (403, "wrong_otp")


async def test_new_codes_take_a_password_and_a_code_and_end_the_old_ones(clinic, site):
    old = (await Phone.enrol(site, clinic.http)).recovery_codes

    async def renew(code, password=PASSWORD):
        proof = {"current_password": password, "otp": code}
        return await clinic.http.post("/me/recovery-codes", json=proof)

    assert refusal(await renew("")) == (403, "wrong_otp")
    assert refusal(await renew(old[0], "a guess")) == (403, "wrong_password")
    new = ok(await renew(old[0]))["recovery_codes"]
    assert refusal(await sign_in(site, clinic.email, old[1])) == WRONG

    proof = {"current_password": PASSWORD, "otp": new[0]}
    ok(await clinic.http.post("/me/totp/removal", json=proof))
    await Phone.enrol(site, clinic.http)
    assert refusal(await sign_in(site, clinic.email, new[1])) == WRONG


async def test_where_it_is_required_a_user_without_it_can_only_turn_it_on(clinic, site):
    (_, theirs), elsewhere = await clinic.add_user("admin"), await site.add_clinic()
    tablet = await clinic.start()
    assert refusal(await clinic.http.put("/sign-in-rules", json=REQUIRED)) == (409, "own_totp_off")
    await Phone.enrol(site, clinic.http)
    ok(await clinic.http.put("/sign-in-rules", json=REQUIRED))

    let_in = set()
    for name, method, path in guarded_routes(site.app):
        reply = await theirs.request(method, filled(path))
        if reply.status_code not in (401, 403):
            let_in.add(name)
    assert let_in == {"get_me", "change_me", "begin_totp", "confirm_totp"}
    assert refusal(await theirs.get("/test-takers")) == (403, "totp_required")
    assert ok(await theirs.get("/me"))["totp_required"]
    ok(await elsewhere.http.get("/test-takers"))
    await tablet.next_item()

    await Phone.enrol(site, theirs)
    ok(await theirs.get("/test-takers"))


async def test_no_link_for_or_by_a_user_outlives_their_lost_phone(clinic, site):
    user, theirs = await clinic.add_user("admin")
    await Phone.enrol(site, theirs)
    links = [
        ok(await clinic.http.post(f"/users/{user['id']}/reset-link")),
        ok(await theirs.post("/invitations", json={"email": new_email()})),
    ]
    ok(await clinic.http.delete(f"/users/{user['id']}/totp"))
    for link in links:
        assert refusal(await site.use_link("link-preview", link)) == (401, "invalid_token")
