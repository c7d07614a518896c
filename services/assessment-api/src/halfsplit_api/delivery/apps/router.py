from uuid import UUID

from halfsplit_api.access.api_keys import service
from halfsplit_api.access.api_keys.schemas import (
    ApiKey,
    CreatedApiKey,
    NewApiKey,
)
from halfsplit_api.access.api_keys.service import AppCaller
from halfsplit_api.access.auth.callers import Administrator
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.addresses import Origin
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.apps import keys, minting
from halfsplit_api.delivery.apps.schemas import AppSession, NewAppSession

router = make_router("apps")


@router.post("/api-keys", status_code=201)
async def add_api_key(context: AppContext, caller: Administrator, body: NewApiKey) -> CreatedApiKey:
    """Refusal: `unknown_instrument` (422)."""
    return await keys.add(context, caller, body)


@router.get("/api-keys")
async def list_api_keys(context: AppContext, caller: Administrator) -> list[ApiKey]:
    """Newest first, with the revoked ones."""
    return await service.list_all(context, caller)


@router.delete("/api-keys/{key_id}", status_code=204)
async def revoke_api_key(context: AppContext, caller: Administrator, key_id: UUID) -> None:
    """The session tokens that it minted stop working too."""
    await keys.revoke(context, caller, key_id)


@router.post("/app-sessions")
async def open_app_session(
    context: AppContext, caller: AppCaller, body: NewAppSession, origin: Origin
) -> AppSession:
    """The one route that an API key reaches. Pass the token on to the user's device.

    Safe to repeat while the session runs; after it ends, the same request starts another.
    Refusals: `forbidden` (403) for an instrument that the key does not name, and those of
    `POST /sessions`.
    """
    return await minting.open_session(context, caller, body, origin)
