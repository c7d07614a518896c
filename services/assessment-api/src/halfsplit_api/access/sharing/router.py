from uuid import UUID

from halfsplit_api.access.auth.callers import Administrator, Examiner
from halfsplit_api.access.sharing import ownership, service
from halfsplit_api.access.sharing.schemas import HandOver, Holdings, Sharing, SharingChange
from halfsplit_api.access.sharing.tables import SHAREABLE, TEST_TAKER
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router

router = make_router("sharing")


@router.get("/test-takers/{test_taker_id}/sharing")
async def get_test_taker_sharing(
    context: AppContext, caller: Examiner, test_taker_id: UUID
) -> Sharing:
    return await service.get(context, caller, TEST_TAKER, test_taker_id)


@router.patch("/test-takers/{test_taker_id}/sharing")
async def share_test_taker(
    context: AppContext, caller: Examiner, test_taker_id: UUID, body: SharingChange
) -> Sharing:
    """For the owner or an administrator.

    Refusals: `owner_needed`, `owned_by_group`, `user_deactivated` (409).
    """
    return await service.change(context, caller, TEST_TAKER, test_taker_id, body)


@router.get("/classes/{class_id}/sharing")
async def get_class_sharing(context: AppContext, caller: Examiner, class_id: UUID) -> Sharing:
    return await service.get(context, caller, SHAREABLE["class"], class_id)


@router.patch("/classes/{class_id}/sharing")
async def share_class(
    context: AppContext, caller: Examiner, class_id: UUID, body: SharingChange
) -> Sharing:
    """With its pupils. Refusals: `owner_needed`, `user_deactivated` (409)."""
    return await service.change(context, caller, SHAREABLE["class"], class_id, body)


@router.get("/studies/{study_id}/sharing")
async def get_study_sharing(context: AppContext, caller: Examiner, study_id: UUID) -> Sharing:
    return await service.get(context, caller, SHAREABLE["study"], study_id)


@router.patch("/studies/{study_id}/sharing")
async def share_study(
    context: AppContext, caller: Examiner, study_id: UUID, body: SharingChange
) -> Sharing:
    """With its participants. Refusals: `owner_needed`, `user_deactivated` (409)."""
    return await service.change(context, caller, SHAREABLE["study"], study_id, body)


@router.get("/users/{user_id}/holdings")
async def get_holdings(context: AppContext, caller: Administrator, user_id: UUID) -> Holdings:
    return await ownership.holdings(context, caller, user_id)


@router.post("/users/{user_id}/hand-over")
async def hand_over_holdings(
    context: AppContext, caller: Administrator, user_id: UUID, body: HandOver
) -> Holdings:
    """Gives all that a user owns to another. Refusals: `user_deactivated`, `same_user` (409)."""
    return await ownership.hand_over(context, caller, user_id, body.to_user_id)
