from halfsplit_api.access.auth.callers import Administrator
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.operations.restores import service
from halfsplit_api.operations.restores.schemas import FinishedReview, RestoreReview

router = make_router("restores")


@router.get("/restore-review")
async def get_restore_review(context: AppContext, caller: Administrator) -> RestoreReview:
    """During a hold everyone but the reviewer gets `restore_under_review` (503) from every route.

    The reviewer gets `review_unfinished` (409) for testing, exporting and fitting.
    """
    return await service.get(context, caller)


@router.put("/restore-review", status_code=204)
async def finish_restore_review(
    context: AppContext, caller: Administrator, review: FinishedReview
) -> None:
    """Puts the organisation back in use. First revoke and erase again what the backup undid.

    Refusal: `nothing_to_review` (409).
    """
    await service.finish(context, caller, review)
