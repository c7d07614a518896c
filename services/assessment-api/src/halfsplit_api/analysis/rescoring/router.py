from uuid import UUID

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.analysis.rescoring import service
from halfsplit_api.analysis.rescoring.schemas import NewRescoring, Rescoring
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router

router = make_router("calibrations")


@router.post("/rescorings", status_code=202)
async def rescore_sessions(context: AppContext, caller: Examiner, new: NewRescoring) -> Rescoring:
    """Queues a job that gives each session a revision. Their first results stay.

    Refusals: `cannot_rescore`, `unknown_version` or `unknown_form` (422), and
    `too_many_rescorings` (409).
    """
    return await service.start(context, caller, new)


@router.get("/rescorings/{rescoring_id}")
async def get_rescoring(context: AppContext, caller: Examiner, rescoring_id: UUID) -> Rescoring:
    """For whoever started it, and administrators."""
    return await service.get(context, caller, rescoring_id)
