from typing import Annotated
from uuid import UUID

from fastapi import Query

from halfsplit_api.access.auth.callers import Administrator, Enrolling, Examiner
from halfsplit_api.access.users import authenticators, passwords, service
from halfsplit_api.access.users.schemas import (
    CurrentPassword,
    Me,
    NewUser,
    PasswordChange,
    ProfileChange,
    RecoveryCodes,
    SignInRules,
    TotpCode,
    TotpRemoval,
    TotpSecret,
    User,
    UserChange,
    UserPage,
)
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.fields import Paging
from halfsplit_api.base.web.routing import make_router

router = make_router("users")


@router.get("/me")
async def get_me(context: AppContext, caller: Enrolling) -> Me:
    return await service.get_me(context, caller)


@router.patch("/me")
async def change_me(context: AppContext, caller: Enrolling, body: ProfileChange) -> Me:
    await service.change(context, caller, caller.id, body)
    return await service.get_me(context, caller)


@router.post("/me/password", status_code=204)
async def change_password(context: AppContext, caller: Examiner, body: PasswordChange) -> None:
    """Ends the user's other sign-ins. Refusal: `wrong_password` (403)."""
    await passwords.change(context, caller, body)


@router.post("/me/totp", status_code=201)
async def begin_totp(context: AppContext, caller: Enrolling, body: CurrentPassword) -> TotpSecret:
    """A secret for an authenticator app. Refusals: `wrong_password` (403), `totp_enabled` (409)."""
    return await authenticators.begin(context, caller, body.current_password)


@router.post("/me/totp/confirmation", status_code=204)
async def confirm_totp(context: AppContext, caller: Enrolling, body: TotpCode) -> None:
    """Turns two-step sign-in on and ends the user's other sign-ins. Refusal: `wrong_otp` (403)."""
    await authenticators.confirm(context, caller, body.otp)


@router.post("/me/totp/removal", status_code=204)
async def remove_totp(context: AppContext, caller: Examiner, body: TotpRemoval) -> None:
    """Refusals: `wrong_password`, `wrong_otp` (403)."""
    await authenticators.remove_own(context, caller, body)


@router.post("/me/recovery-codes", status_code=201)
async def renew_recovery_codes(
    context: AppContext, caller: Examiner, body: TotpRemoval
) -> RecoveryCodes:
    """The earlier ones stop working. Refusals: `wrong_password`, `wrong_otp` (403)."""
    return await authenticators.renew_codes(context, caller, body)


@router.put("/sign-in-rules")
async def set_sign_in_rules(
    context: AppContext, caller: Administrator, body: SignInRules
) -> SignInRules:
    """Users without two-step sign-in then get `totp_required` (403) until they have turned it on.

    `GET /me` shows the rule. Refusal: `own_totp_off` (409).
    """
    return await authenticators.set_rules(context, caller, body)


@router.get("/users")
async def list_users(
    context: AppContext, caller: Administrator, paging: Annotated[Paging, Query()]
) -> UserPage:
    return await service.list_page(context, caller, paging)


@router.post("/users", status_code=201)
async def add_user(context: AppContext, caller: Administrator, body: NewUser) -> User:
    """Refusal: `email_taken` (409)."""
    return await service.add(context, caller, body)


@router.patch("/users/{user_id}")
async def change_user(
    context: AppContext, caller: Administrator, user_id: UUID, body: UserChange
) -> User:
    """Takes effect at once. Refusal: `last_administrator` (409)."""
    return await service.change(context, caller, user_id, body)


@router.delete("/users/{user_id}/totp", status_code=204)
async def reset_user_totp(context: AppContext, caller: Administrator, user_id: UUID) -> None:
    """Turns two-step sign-in off, and ends the user's sign-ins and the links for or by them.

    Refusal: `own_account` (409).
    """
    await authenticators.reset(context, caller, user_id)
