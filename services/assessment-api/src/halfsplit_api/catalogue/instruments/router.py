from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.catalogue import in_use
from halfsplit_engine.contract.definitions import InstrumentInfo

router = make_router("instruments")


@router.get("/instruments")
async def list_instruments(context: AppContext, caller: Examiner) -> list[InstrumentInfo]:
    """The built-in ones, then the organisation's published quizzes."""
    return await in_use.instruments(context, caller)
