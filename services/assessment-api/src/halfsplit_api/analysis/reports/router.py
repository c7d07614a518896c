from typing import Annotated
from uuid import UUID

from fastapi import Query

from halfsplit_api.analysis.reports import service
from halfsplit_api.analysis.reports.schemas import RevisionQuery
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.apps.own_records import Reader
from halfsplit_reporting.schemas import Report

router = make_router("reports")


@router.get("/sessions/{session_id}/report")
async def get_report(
    context: AppContext,
    caller: Reader,
    session_id: UUID,
    query: Annotated[RevisionQuery, Query()],
) -> Report:
    """Marked partial for a session that was stopped or is still running."""
    request = await service.prepare(
        context, caller, session_id, query, "report.read", query.revision
    )
    return await context.reporting.report(request)
