"""The authorization code flow, with PKCE."""

import base64
import hashlib
from urllib.parse import quote_plus

import httpx
from pydantic import BaseModel, Field

from halfsplit_api.base import id_tokens, outbound
from halfsplit_api.base.context import Context
from halfsplit_api.base.handshakes import new_secret
from halfsplit_api.base.outbound import WebAddress
from halfsplit_api.base.problems import ApiError
from halfsplit_engine.contract.base import Schema


class Client(Schema):
    issuer: str
    id: str
    secret: str = Field(repr=False)


class Challenge(Schema):
    redirect_uri: str
    nonce: str = Field(default_factory=new_secret)
    verifier: str = Field(default_factory=new_secret)


class Discovery(BaseModel):
    issuer: str = Field(max_length=2000)
    authorization_endpoint: WebAddress
    token_endpoint: WebAddress
    jwks_uri: WebAddress
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]


class _Granted(BaseModel):
    id_token: str


async def discover(context: Context, issuer: str) -> Discovery:
    address = f"{issuer.rstrip('/')}/.well-known/openid-configuration"
    found = await outbound.fetch(context, Discovery, "GET", address)
    if found.issuer.rstrip("/") != issuer.rstrip("/"):
        detail = f"That address describes the issuer {found.issuer}. Give one tenant's own issuer."
        raise ApiError(422, "wrong_issuer", detail)
    return found


def authorization_url(found: Discovery, client: Client, challenge: Challenge, state: str) -> str:
    digest = hashlib.sha256(challenge.verifier.encode()).digest()
    asked = {
        "response_type": "code",
        "scope": "openid",
        # A tablet is handed to test-takers, who must not get in on the provider's own session.
        "prompt": "login",
        "client_id": client.id,
        "redirect_uri": challenge.redirect_uri,
        "state": state,
        "nonce": challenge.nonce,
        "code_challenge": base64.urlsafe_b64encode(digest).decode().rstrip("="),
        "code_challenge_method": "S256",
    }
    return str(httpx.URL(found.authorization_endpoint).copy_merge_params(asked))


async def subject_for(context: Context, client: Client, challenge: Challenge, code: str) -> str:
    found, headers = await discover(context, client.issuer), {}
    form = {
        "grant_type": "authorization_code",
        "code": code,
        "redirect_uri": challenge.redirect_uri,
        "code_verifier": challenge.verifier,
    }
    if client.secret and "client_secret_post" not in found.token_endpoint_auth_methods_supported:
        pair = f"{quote_plus(client.id)}:{quote_plus(client.secret)}"
        headers["authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
    else:
        form |= {"client_id": client.id} | (
            {"client_secret": client.secret} if client.secret else {}
        )
    granted = await outbound.fetch(
        context, _Granted, "POST", found.token_endpoint, data=form, headers=headers
    )
    expected = id_tokens.Expected(found.jwks_uri, client.issuer, client.id, challenge.nonce)
    return (await id_tokens.verify(context, granted.id_token, id_tokens.IdClaims, expected)).sub
