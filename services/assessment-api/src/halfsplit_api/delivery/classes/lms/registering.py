"""Dynamic registration: the platform opens a secret address, and the two exchange settings."""

from typing import Any
from uuid import UUID

import httpx
from pydantic import BaseModel, Field, ValidationError

from halfsplit_api.access.audit.service import record
from halfsplit_api.base import outbound, tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.outbound import WebAddress, origin_of
from halfsplit_api.base.problems import ApiError
from halfsplit_api.delivery.classes.lms.claims import SCORE_SCOPE
from halfsplit_api.delivery.classes.lms.platforms import as_columns
from halfsplit_api.delivery.classes.lms.schemas import Registration, RegistrationQuery
from halfsplit_api.delivery.classes.lms.stored import StoredPlatform
from halfsplit_api.delivery.classes.lms.tables import platforms

_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"


class _Configuration(BaseModel):
    issuer: WebAddress
    authorization_endpoint: WebAddress
    token_endpoint: WebAddress
    jwks_uri: WebAddress
    registration_endpoint: WebAddress


class _Deployed(BaseModel):
    deployment_id: str | None = None


class _Registered(BaseModel):
    client_id: str
    tool: _Deployed = Field(default=_Deployed(), alias=_TOOL)


def _request(platform: StoredPlatform, origin: str) -> dict[str, Any]:
    launch = platform.address(origin, "launch")
    placements = ["ContentArea", "assignment_selection", "link_selection"]
    choosing = {
        "type": "LtiDeepLinkingRequest",
        "target_link_uri": launch,
        "placements": placements,
    }
    return {
        "application_type": "web",
        "client_name": "Halfsplit",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "initiate_login_uri": platform.address(origin, "login"),
        "redirect_uris": [launch],
        "jwks_uri": platform.address(origin, "keys"),
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": SCORE_SCOPE,
        _TOOL: {
            "domain": httpx.URL(origin).netloc.decode(),
            "target_link_uri": launch,
            "claims": ["iss", "sub"],
            "messages": [choosing],
        },
    }


def _used() -> ApiError:
    return ApiError(409, "already_registered", "This registration address has been used.")


async def register(
    context: Context, platform_id: UUID, secret: str, query: RegistrationQuery, origin: str
) -> None:
    """Canvas sites share an issuer, so the secret vouches for the platform, and not its host."""
    if tokens.verify(context, secret, "lms")["sub"] != platform_id.hex:
        raise tokens.invalid_token()
    platform = await StoredPlatform.calling(context, platform_id)
    if platform.registration:
        raise _used()
    token, address = query.registration_token, query.openid_configuration
    headers = {"authorization": f"Bearer {token}"} if token else {}
    found = await outbound.fetch(context, _Configuration, "GET", address, headers=headers)
    request, endpoint = _request(platform, origin), found.registration_endpoint
    made = await outbound.fetch(
        context, _Registered, "POST", endpoint, json=request, headers=headers
    )
    try:
        registration = Registration(
            issuer=found.issuer,
            client_id=made.client_id,
            deployment_ids=[made.tool.deployment_id] if made.tool.deployment_id else [],
            authorization_url=found.authorization_endpoint,
            token_url=found.token_endpoint,
            keys_url=found.jwks_uri,
            sites=list(dict.fromkeys(map(origin_of, (address, endpoint)))),
        )
    except ValidationError as error:
        detail = f"The platform gave no valid {error.errors()[0]['loc'][0]}."
        raise outbound.CallFailed("bad_reply", detail) from None
    unused = platforms.update().filter_by(id=platform_id, registration=None)
    async with context.database.write() as connection:
        if not (
            await connection.execute(unused.values(as_columns(platform, registration)))
        ).rowcount:
            raise _used()
        await record(context, connection, platform.actor, "lms.register", platform_id)
