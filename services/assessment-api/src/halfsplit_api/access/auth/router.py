from typing import Annotated

from fastapi import Form, Request, Response

from halfsplit_api.access.auth import service
from halfsplit_api.access.auth.callers import BearerToken
from halfsplit_api.access.auth.schemas import Credentials, RefreshToken, Tokens
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router

router = make_router("auth", max_body=32 * 1024, creates=False)


@router.post("/auth/token")
async def sign_in(
    context: AppContext,
    credentials: Annotated[Credentials, Form()],
    request: Request,
    response: Response,
) -> Tokens:
    """Refusals (401): `wrong_credentials`, `otp_required`, `wrong_otp`. Too many give 429.

    `sign_on_required` (403) if the organisation takes no passwords.
    """
    return await service.sign_in(context, credentials, request, response)


@router.post("/auth/refresh")
async def refresh_tokens(context: AppContext, body: RefreshToken) -> Tokens:
    """Swap a refresh token for a new pair. This does not put off an idle sign-out."""
    return await service.refresh(context, body.refresh_token)


@router.post("/auth/logout", status_code=204)
async def sign_out(
    context: AppContext, access_token: BearerToken, body: RefreshToken | None = None
) -> None:
    """Revoke a sign-in's tokens at once. Send its refresh token, or else its access token."""
    await service.sign_out(context, access_token, body.refresh_token if body else None)
