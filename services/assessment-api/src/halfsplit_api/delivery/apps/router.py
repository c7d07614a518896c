from typing import Annotated
from uuid import UUID

from fastapi import Query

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
from halfsplit_api.delivery.apps import changes, keys, minting
from halfsplit_api.delivery.apps.own_records import ReadingApp
from halfsplit_api.delivery.apps.schemas import (
    AppSession,
    AppUser,
    ChangeQuery,
    NewAppSession,
    SessionChanges,
    UserLookup,
)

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
    """Pass the token on to the user's device.

    Safe to repeat while the session runs; after it ends, the same request starts another.
    Refusals: `forbidden` (403) for an instrument that the key does not name, and those of
    `POST /sessions`.
    """
    return await minting.open_session(context, caller, body, origin)


@router.get("/app-sessions")
async def list_app_sessions(
    context: AppContext, caller: ReadingApp, query: Annotated[ChangeQuery, Query()]
) -> SessionChanges:
    """Those that have begun, ended or been rescored since the cursor. Needs `reads_results`."""
    return await changes.since(context, caller, query)


@router.post("/app-user-preview")
async def find_app_user(context: AppContext, caller: AppCaller, body: UserLookup) -> AppUser:
    """It changes nothing. It is a POST so that the id stays out of addresses and logs."""
    return await minting.look_up(context, caller, body.user_id)
