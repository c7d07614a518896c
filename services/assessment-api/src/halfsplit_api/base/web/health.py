from typing import Literal

from sqlalchemy import select

from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router
from halfsplit_engine.contract.base import Schema

router = make_router("health", prefix="")


class Health(Schema):
    status: Literal["ok"]


@router.get("/healthz")
async def check_alive() -> Health:
    return Health(status="ok")


@router.get("/readyz")
async def check_ready(context: AppContext) -> Health:
    """The database and the engine answer. Reporting is left out, since tests go on without it."""
    async with context.database.read() as connection:
        await connection.execute(select(1))
    await context.engine.instruments()
    return Health(status="ok")
