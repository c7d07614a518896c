from typing import Annotated

from fastapi import Query

from halfsplit_api.access.audit import service
from halfsplit_api.access.audit.schemas import AuditPage, AuditQuery
from halfsplit_api.access.auth.callers import Administrator
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router

router = make_router("audit")


@router.get("/audit")
async def list_audit_entries(
    context: AppContext, caller: Administrator, query: Annotated[AuditQuery, Query()]
) -> AuditPage:
    """Who read or changed what, newest first."""
    return await service.list_page(context, caller, query)
