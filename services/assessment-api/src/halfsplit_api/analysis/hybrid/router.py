from uuid import UUID

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.analysis.hybrid import service
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.catalogue.banks.schemas import Training

router = make_router("banks")


@router.post("/banks/{bank_id}/training")
async def train_hybrid(context: AppContext, caller: Examiner, bank_id: UUID) -> Training:
    """May take minutes, and goes on if the caller leaves. Publish afterwards to use it."""
    return await service.train(context, caller, bank_id)
