from halfsplit_api.access.auth.schemas import Tokens
from halfsplit_api.access.first_run import service
from halfsplit_api.access.first_run.schemas import FirstAdministrator, SetupStatus
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router

router = make_router("setup")


@router.get("/setup")
async def get_setup_status(context: AppContext) -> SetupStatus:
    return SetupStatus(needed=await service.is_needed(context))


@router.post("/setup", status_code=201)
async def create_first_administrator(context: AppContext, body: FirstAdministrator) -> Tokens:
    """Signs them in too. Refusals: `invalid_token`, `token_expired` (401), `setup_done` (409)."""
    return await service.create_first_administrator(context, body)
