from typing import Annotated
from uuid import UUID

from fastapi import Query, Response

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.analysis.reports import service
from halfsplit_api.analysis.reports.schemas import RevisionQuery
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router
from halfsplit_reporting.schemas import Report

router = make_router("reports")

_PDF = {"application/pdf": {"schema": {"type": "string", "format": "binary"}}}


@router.get("/sessions/{session_id}/report")
async def get_report(
    context: AppContext,
    caller: Examiner,
    session_id: UUID,
    query: Annotated[RevisionQuery, Query()],
) -> Report:
    """Marked partial for a session that was stopped or is still running."""
    request = await service.prepare(
        context, caller, session_id, query, "report.read", query.revision
    )
    return await context.reporting.report(request)


@router.get(
    "/sessions/{session_id}/report.pdf", response_class=Response, responses={200: {"content": _PDF}}
)
async def get_report_pdf(
    context: AppContext,
    caller: Examiner,
    session_id: UUID,
    query: Annotated[RevisionQuery, Query()],
) -> Response:
    request = await service.prepare(
        context, caller, session_id, query, "report.download", query.revision
    )
    disposition = f'attachment; filename="{service.file_name(request)}"'
    return Response(
        await context.reporting.pdf(request),
        media_type="application/pdf",
        headers={"Content-Disposition": disposition},
    )
