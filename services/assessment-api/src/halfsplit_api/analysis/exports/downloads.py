"""Downloads for browsers, which save a file as it comes only if they follow a plain link.

A link can carry no header. So the right to it is a cookie for that one address and one minute,
and the address itself, which lingers in histories and logs, opens nothing.
"""

from datetime import timedelta
from uuid import UUID, uuid4

from fastapi import Request, Response

from halfsplit_api.access.auth.callers import Staff, signed_in_staff
from halfsplit_api.analysis.exports.schemas import Download, ExportRequest
from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import NotSignedIn

COOKIE = "halfsplit_download"
_LASTS = timedelta(minutes=1)


def offer(
    context: Context, caller: Staff, wanted: ExportRequest, request: Request, response: Response
) -> Download:
    download_id = uuid4()
    address = f"{request.url.path}/{download_id}"
    claims = {"download": download_id.hex, "wanted": wanted.model_dump(mode="json")}
    response.set_cookie(
        COOKIE,
        tokens.sign(context, "download", caller.sign_in_id.hex, context.now() + _LASTS, **claims),
        max_age=_LASTS.seconds,
        path=address,
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="strict",
    )
    return Download(address=address)


async def redeem(
    context: Context, download_id: UUID, cookie: str | None
) -> tuple[Staff, ExportRequest]:
    if not cookie:
        raise NotSignedIn("not_signed_in", "This download has expired. Ask for the export again.")
    claims = tokens.verify(context, cookie, "download")
    if claims["download"] != download_id.hex:
        raise tokens.invalid_token()
    return await signed_in_staff(context, claims), ExportRequest.model_validate(claims["wanted"])
