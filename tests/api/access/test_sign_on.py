"""Against a provider that can be told to lie. The browser's test has a real one."""

import base64
import hashlib
import time
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
from jwcrypto.jwk import JWK

from halfsplit_api.access.users.passwords import set_from_command_line
from halfsplit_api.base.problems import ApiError
from tests.api.access.accounts.phone import Phone
from tests.api.clinic import new_email, ok, refusal
from tests.counterparts.lms import key_pair
from tests.counterparts.stub import Stub
from tests.servers import PASSWORD


class Provider(Stub):
    def answer(self, asked):
        public, private = key_pair("provider")
        if asked.path == "/keys":
            return 200, {"keys": [JWK.from_pem(public.encode()).export(False, True)]}
        if asked.path == "/token":
            digest = hashlib.sha256(asked.form["code_verifier"].encode()).digest()
            if base64.urlsafe_b64encode(digest).decode().rstrip("=") != self.challenge:
                return (400,)
            return 200, {"id_token": jwt.encode(self.claims, private, "RS256")}
        ends = {f"{it}_endpoint": f"{self.url}/{it}" for it in ("authorization", "token")}
        return 200, {"issuer": self.url, "jwks_uri": f"{self.url}/keys", **ends}

    def visit(self, departure, subject, **lies):
        """What the browser then sends."""
        asked, now = dict(parse_qsl(urlsplit(ok(departure)["url"]).query)), int(time.time())
        self.challenge = asked["code_challenge"]
        self.claims = {"iss": self.url, "aud": "us", "sub": subject, "iat": now, "exp": now + 60}
        self.claims |= {"nonce": asked["nonce"], **lies}
        return {"code": "c", "state": asked["state"], "proof": ok(departure)["proof"]}

    async def back(self, departure, subject, **lies):
        return await self.site.browser().post(
            "/auth/sign-on/return", json=self.visit(departure, subject, **lies)
        )

    async def begin(self, **start):
        return await self.site.browser().post(
            "/auth/sign-on", json=start or {"provider_id": self.id}
        )

    async def sign_on(self, subject, **lies):
        return await self.back(await self.begin(), subject, **lies)

    async def link(self, http, subject):
        return await self.back(
            await http.post("/me/sign-on", json={"current_password": PASSWORD}), subject
        )

    async def use(self, made, subject):
        return await self.back(
            await self.begin(token=ok(made)["link"].partition("#token=")[2]), subject
        )

    def signed_in(self, reply):
        return self.site.browser(ok(reply)["access_token"])


@pytest.fixture
async def provider(site, clinic):
    site.allow_loopback()
    with Provider() as provider:
        provider.settings = {"label": "Hospital", "issuer": provider.url + "/", "client_id": "us"}
        made = ok(
            await clinic.http.put("/sign-on", json=provider.settings | {"client_secret": "s"})
        )
        provider.site, provider.id = site, made["provider"]["id"]
        yield provider


async def test_an_account_is_found_by_its_link_and_never_by_email(clinic, provider):
    (user, theirs), (_, others) = await clinic.add_user(), await clinic.add_user()
    assert refusal(await provider.sign_on("s1", email=user["email"])) == (401, "not_linked")
    assert refusal(await theirs.post("/me/sign-on", json={"current_password": "guess"})) == (
        403,
        "wrong_password",
    )
    ok(await provider.link(theirs, "s1"))
    assert refusal(await provider.link(others, "s1")) == (409, "identity_taken")
    assert ok(await provider.signed_in(await provider.sign_on("s1")).get("/me"))["id"] == user["id"]
    await clinic.reset_password(user, PASSWORD)
    assert refusal(await provider.sign_on("s1")) == (401, "not_linked")
    ok(await provider.use(await clinic.http.post(f"/users/{user['id']}/reset-link"), "s2"))
    ok(await clinic.http.patch(f"/users/{user['id']}", json={"active": False}))
    assert refusal(await provider.sign_on("s2")) == (401, "not_linked")


async def test_a_wrong_expired_or_replayed_answer_signs_nobody_in(site, clinic, provider):
    async def refused(body):
        return refusal(await site.browser().post("/auth/sign-on/return", json=body))[1]

    ok(await provider.link(clinic.http, "s1"))
    for lie in (
        {"iss": "https://b.invalid"},
        {"aud": "them"},
        {"aud": ["us", "them"]},
        {"exp": 1},
        {"iat": 2**40},
        {"nonce": "old"},
    ):
        assert refusal(await provider.sign_on("s1", **lie)) == (401, "invalid_id_token"), lie
    assert (
        await refused(provider.visit(await provider.begin(), "s1") | {"iss": "x"}) == "wrong_issuer"
    )
    body = provider.visit(await provider.begin(), "s1")
    assert await refused(body | {"proof": ""}) == "invalid_state"
    ok(await site.browser().post("/auth/sign-on/return", json=body))
    assert await refused(body) == "invalid_state"


async def test_once_it_is_required_one_administrator_keeps_a_password(site, clinic, provider):
    required = provider.settings | {"required": True}
    (user, theirs), (deputy, _) = await clinic.add_user(), await clinic.add_user("admin")
    assert refusal(await clinic.http.put("/sign-on", json=required)) == (
        409,
        "own_account_unlinked",
    )
    office = provider.signed_in(await provider.link(clinic.http, "boss"))
    assert (
        ok(await office.put("/sign-on", json=required))["provider"]["password_kept_by"]
        == clinic.email
    )
    assert (await theirs.get("/me")).status_code == 401
    for each in (user, deputy):
        assert refusal(await site.sign_in(each["email"])) == (403, "sign_on_required")
    ok(await site.sign_in(clinic.email))

    invited = await office.post("/invitations", json={"email": new_email(), "role": "admin"})
    assert refusal(await site.use_link("invitation", ok(invited), password=PASSWORD)) == (
        403,
        "sign_on_required",
    )
    newcomer = provider.signed_in(await provider.use(invited, "new"))
    ok(await newcomer.patch(f"/users/{ok(await office.get('/me'))['id']}", json={"active": False}))
    ok(await site.sign_in(deputy["email"]))
    ok(await newcomer.delete("/sign-on"))
    ok(await site.sign_in(user["email"]))


async def test_a_link_is_no_way_round_a_second_step_and_a_secret_stays_with_its_issuer(
    site, clinic, provider
):
    user, theirs = await clinic.add_user()
    await Phone.enrol(site, theirs)
    link = await clinic.http.post(f"/users/{user['id']}/reset-link")
    assert refusal(await provider.use(link, "s1")) == (409, "totp_enabled")
    assert "authorization" in next(it for it in provider.asked if it.path == "/token").headers
    with Provider() as other:
        other.site, other.id = site, provider.id
        tenants = await clinic.http.put(
            "/sign-on", json=provider.settings | {"issuer": f"{other.url}/common"}
        )
        assert refusal(tenants) == (422, "wrong_issuer")
        ok(await clinic.http.put("/sign-on", json=provider.settings | {"issuer": other.url}))
        assert refusal(await other.sign_on("s1")) == (401, "not_linked")
    [asked] = [it for it in other.asked if it.path == "/token"]
    assert "authorization" not in asked.headers and "client_secret" not in asked.form


async def test_the_operator_can_let_any_administrator_back_in_and_strands_nobody(
    site, clinic, provider
):
    (user, theirs), (deputy, deputys) = await clinic.add_user(), await clinic.add_user("admin")
    ok(await provider.link(theirs, "user"))
    ok(await provider.link(deputys, "intruder"))
    office = provider.signed_in(await provider.link(clinic.http, "boss"))
    ok(await office.put("/sign-on", json=provider.settings | {"required": True}))

    link = ok(await office.post(f"/users/{user['id']}/reset-link"))
    assert refusal(await site.use_link("reset", link, password=PASSWORD)) == (
        403,
        "sign_on_required",
    )
    with pytest.raises(ApiError) as refused:
        await set_from_command_line(site.context, user["email"], PASSWORD)
    assert refused.value.problem.code == "sign_on_required"
    ok(await provider.sign_on("user"))

    await set_from_command_line(site.context, deputy["email"], PASSWORD)
    assert refusal(await provider.sign_on("intruder")) == (401, "not_linked")
    assert refusal(await site.sign_in(clinic.email)) == (403, "sign_on_required")
    ok(await provider.signed_in(await site.sign_in(deputy["email"])).delete("/sign-on"))
