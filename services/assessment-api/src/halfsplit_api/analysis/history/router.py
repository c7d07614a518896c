from typing import Annotated
from uuid import UUID

from fastapi import Query

from halfsplit_api.analysis.history import service
from halfsplit_api.analysis.history.schemas import History
from halfsplit_api.analysis.reports.schemas import ReportQuery
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.apps.own_records import Reader

router = make_router("reports")


@router.get("/test-takers/{test_taker_id}/history")
async def get_history(
    context: AppContext,
    caller: Reader,
    test_taker_id: UUID,
    query: Annotated[ReportQuery, Query()],
) -> History:
    """Each instrument's main score over time, and whether its changes exceed their error."""
    return await service.history(context, caller, test_taker_id, query)
