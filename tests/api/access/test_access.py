from datetime import timedelta

from jose import jwt

from halfsplit_api.base import tokens
from tests.api.clinic import SKIP, ok, refusal


async def test_an_examiner_gives_tests_but_does_not_administer(clinic):
    user, theirs = await clinic.add_examiner()
    examiner, tablet = theirs.http, await theirs.start()

    ok(await examiner.put(f"{tablet.path}/steps/1", json=SKIP))
    own = f"/users/{user['id']}"
    for route in ("GET /users", "POST /users", f"PATCH {own}", "GET /audit"):
        assert refusal(await examiner.request(*route.split())) == (403, "forbidden"), route
    assert refusal(await examiner.patch("/me", json={"role": "admin"})) == (422, "invalid_request")


async def test_only_an_access_token_that_we_signed_is_one(clinic, site):
    context, genuine = site.context, clinic.tokens["access_token"]
    claims = jwt.get_unverified_claims(genuine)
    later = context.now() + timedelta(hours=1)
    wrong = [
        "not a token",
        genuine.rpartition(".")[0] + ".",
        "eyJhbGciOiJub25lIn0." + genuine.split(".")[1] + ".",  # {"alg":"none"}
        jwt.encode(claims, "another key"),
        jwt.encode(claims, context.keys.signing, "HS512"),
        *(
            jwt.encode({k: v for k, v in claims.items() if k != left_out}, context.keys.signing)
            for left_out in ("exp", "aud", "sub")
        ),
        clinic.tokens["refresh_token"],
        *(tokens.sign(context, purpose, claims["sub"], later) for purpose in ("setup", "device")),
    ]
    for token in wrong:
        assert refusal(await site.browser(token).get("/me")) == (401, "invalid_token"), token
    as_refresh = await clinic.http.post("/auth/refresh", json={"refresh_token": genuine})
    assert refusal(as_refresh) == (401, "invalid_token")
