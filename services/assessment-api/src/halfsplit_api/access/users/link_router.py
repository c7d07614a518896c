from uuid import UUID

from halfsplit_api.access.auth.callers import Administrator
from halfsplit_api.access.auth.schemas import Tokens
from halfsplit_api.access.users import links
from halfsplit_api.access.users.schemas import (
    Acceptance,
    AccountLink,
    CreatedInvitation,
    Invitation,
    LinkPreview,
    LinkToken,
    NewInvitation,
    PasswordReset,
)
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.addresses import Origin
from halfsplit_api.base.web.routing import make_router

router = make_router("users")


@router.post("/invitations", status_code=201)
async def invite_user(
    context: AppContext, caller: Administrator, body: NewInvitation, origin: Origin
) -> CreatedInvitation:
    """No mail is sent, and the link is shown only here. Refusal: `email_taken` (409)."""
    return await links.invite(context, caller, body, origin)


@router.get("/invitations")
async def list_invitations(context: AppContext, caller: Administrator) -> list[Invitation]:
    """Those that can still be accepted."""
    return await links.list_invitations(context, caller)


@router.delete("/invitations/{invitation_id}", status_code=204)
async def withdraw_invitation(
    context: AppContext, caller: Administrator, invitation_id: UUID
) -> None:
    await links.withdraw_invitation(context, caller, invitation_id)


@router.post("/users/{user_id}/reset-link", status_code=201)
async def make_reset_link(
    context: AppContext, caller: Administrator, user_id: UUID, origin: Origin
) -> AccountLink:
    """The old password works until the link is used. Refusal: `own_account` (409)."""
    return await links.offer_reset(context, caller, user_id, origin)


@router.post("/auth/link-preview")
async def preview_account_link(context: AppContext, body: LinkToken) -> LinkPreview:
    """Whom an invitation or a reset link is for. This does not use it up."""
    return await links.preview(context, body.token)


@router.post("/auth/invitation", status_code=201)
async def accept_invitation(context: AppContext, body: Acceptance) -> Tokens:
    """Signs them in too. Refusals: `invalid_token`, `token_expired` (401), `email_taken` (409)."""
    return await links.accept_invitation(context, body)


@router.post("/auth/reset", status_code=204)
async def reset_password(context: AppContext, body: PasswordReset) -> None:
    """Ends the user's sign-ins. Refusals: `invalid_token`, `token_expired` (401)."""
    await links.reset_password(context, body)
