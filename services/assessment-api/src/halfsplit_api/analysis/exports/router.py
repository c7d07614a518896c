from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import Annotated
from uuid import UUID

from fastapi import Cookie, Depends, Query, Request, Response

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.analysis.exports import downloads, service
from halfsplit_api.analysis.exports.schemas import Download, ExportPreview, ExportRequest, Selection
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.files import MEDIA_TYPES, gives_file
from halfsplit_api.base.web.routing import make_router

router = make_router("exports")

_FILE = gives_file(service.ZIP, MEDIA_TYPES["xlsx"], "text/csv")


async def _until_sent() -> AsyncIterator[AsyncExitStack]:
    """It closes after the reply's last byte, or when the request fails or is abandoned."""
    async with AsyncExitStack() as stack:
        yield stack


UntilSent = Annotated[AsyncExitStack, Depends(_until_sent)]


@router.get("/export", **_FILE)
async def export_sessions(
    context: AppContext,
    caller: Examiner,
    query: Annotated[ExportRequest, Query()],
    until_sent: UntilSent,
) -> Response:
    """Scores, trials, moves and a codebook, sent as they are written. A failure on the way
    breaks the connection. Refusals: `too_many_exports` (429), and
    `not_a_questionnaire`, `no_sessions`, `redcap_events`, `redcap_repeats` and
    `redcap_unreadable` (422).
    """
    return await service.export(context, caller, query, until_sent)


@router.get("/export/preview")
async def preview_export(
    context: AppContext, caller: Examiner, query: Annotated[Selection, Query()]
) -> ExportPreview:
    return await service.preview(context, caller, query)


@router.post("/export/downloads", status_code=201)
async def offer_download(
    context: AppContext, caller: Examiner, body: ExportRequest, request: Request, response: Response
) -> Download:
    """The same export as a link for a browser, with the same refusals."""
    await service.rehearse(context, caller, body)
    return downloads.offer(context, caller, body, request, response)


@router.get("/export/downloads/{download_id}", **_FILE)
async def download_export(
    context: AppContext,
    download_id: UUID,
    until_sent: UntilSent,
    cookie: Annotated[str | None, Cookie(alias=downloads.COOKIE, include_in_schema=False)] = None,
) -> Response:
    """Needs the cookie that came with the address."""
    caller, wanted = await downloads.redeem(context, download_id, cookie)
    return await service.export(context, caller, wanted, until_sent)
