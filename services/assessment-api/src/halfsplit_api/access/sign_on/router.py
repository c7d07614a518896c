from uuid import UUID

from halfsplit_api.access.auth.callers import Administrator, Examiner
from halfsplit_api.access.auth.schemas import Tokens
from halfsplit_api.access.sign_on import flow, providers
from halfsplit_api.access.sign_on.schemas import (
    NewProvider,
    SignOnChoice,
    SignOnReturn,
    SignOnSetup,
    SignOnStart,
)
from halfsplit_api.access.users.schemas import CurrentPassword
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.handshakes import Departure
from halfsplit_api.base.web.addresses import Origin
from halfsplit_api.base.web.routing import make_router

router = make_router("users", creates=False)
public_router = make_router("auth", max_body=32 * 1024, creates=False)


@public_router.get("/auth/sign-on")
async def list_sign_on_choices(context: AppContext) -> list[SignOnChoice]:
    return await providers.choices(context)


@public_router.post("/auth/sign-on")
async def begin_sign_on(context: AppContext, body: SignOnStart, origin: Origin) -> Departure:
    """Refusals (422), if the provider cannot be reached: `call_failed`, `address_refused`."""
    return await flow.begin(context, body, origin)


@public_router.post("/auth/sign-on/return")
async def finish_sign_on(context: AppContext, body: SignOnReturn) -> Tokens:
    """With what the provider sent back. Each `state` works once.

    Refusals: `invalid_state`, `invalid_id_token`, `wrong_issuer`, `not_linked` (401);
    `identity_taken`, `totp_enabled` (409); `call_failed` (422).
    """
    return await flow.finish(context, body)


@router.post("/me/sign-on")
async def link_own_account(
    context: AppContext, caller: Examiner, body: CurrentPassword, origin: Origin
) -> Departure:
    """It ends as a sign-on does. Refusal: `wrong_password` (403)."""
    return await flow.begin_linking(context, caller, body.current_password, origin)


@router.get("/sign-on")
async def get_sign_on(context: AppContext, caller: Administrator, origin: Origin) -> SignOnSetup:
    return await providers.get(context, caller, origin)


@router.put("/sign-on")
async def set_sign_on(
    context: AppContext, caller: Administrator, body: NewProvider, origin: Origin
) -> SignOnSetup:
    """Another issuer unlinks every account.

    Refusals: `wrong_issuer`, `call_failed`, `address_refused` (422); `own_account_unlinked` (409).
    """
    await providers.put(context, caller, body)
    return await providers.get(context, caller, origin)


@router.delete("/sign-on", status_code=204)
async def delete_sign_on(context: AppContext, caller: Administrator) -> None:
    """Unlinks every account. Passwords work again."""
    await providers.delete(context, caller)


@router.delete("/users/{user_id}/sign-on", status_code=204)
async def unlink_user(context: AppContext, caller: Administrator, user_id: UUID) -> None:
    await providers.unlink(context, caller, user_id)
