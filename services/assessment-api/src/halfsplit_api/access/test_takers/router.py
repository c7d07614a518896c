from typing import Annotated
from uuid import UUID

from fastapi import Query

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.access.test_takers import service
from halfsplit_api.access.test_takers.schemas import (
    NewTestTaker,
    TestTaker,
    TestTakerChange,
    TestTakerPage,
    TestTakerQuery,
)
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router

router = make_router("test-takers")


@router.post("/test-takers", status_code=201)
async def add_test_taker(context: AppContext, caller: Examiner, body: NewTestTaker) -> TestTaker:
    """Refusal: `code_taken` (409)."""
    return await service.add(context, caller, body)


@router.get("/test-takers")
async def list_test_takers(
    context: AppContext, caller: Examiner, query: Annotated[TestTakerQuery, Query()]
) -> TestTakerPage:
    """Newest first, after a code that matches the search exactly."""
    return await service.list_page(context, caller, query)


@router.get("/test-takers/{test_taker_id}")
async def get_test_taker(context: AppContext, caller: Examiner, test_taker_id: UUID) -> TestTaker:
    return await service.get(context, caller, test_taker_id)


@router.patch("/test-takers/{test_taker_id}")
async def change_test_taker(
    context: AppContext, caller: Examiner, test_taker_id: UUID, body: TestTakerChange
) -> TestTaker:
    """Earlier sessions keep their age and schooling. Refusal: `code_taken` (409)."""
    return await service.change(context, caller, test_taker_id, body)
