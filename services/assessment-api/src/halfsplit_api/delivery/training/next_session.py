"""The session that comes next in a plan: the one left unfinished, or else a new one."""

from uuid import UUID

from sqlalchemy import RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.delivery.training import plans
from halfsplit_api.delivery.training.access import check_open
from halfsplit_api.delivery.training.schemas import NextTraining
from halfsplit_api.delivery.training.tables import training_sessions
from halfsplit_api.sessions import creation
from halfsplit_api.sessions.schemas import Presentation, SessionChoices, SessionTicket
from halfsplit_api.sessions.slots import Series, Slot
from halfsplit_engine.contract.instruments.training import TRAINING, PlanStanding

# Over a year of daily sessions. It bounds what the holder of a link can store.
MAX_SESSIONS = 500


class _Sessions(Series):
    table = training_sessions

    def __init__(self, context: Context, actor: Actor, plan: RowMapping) -> None:
        super().__init__(context, actor, plan["test_taker_id"], plan_id=plan["id"])
        self.plan = plan

    async def check(self, connection: AsyncConnection, latest: Slot | None) -> None:
        await check_open(connection, self.plan["id"])

    async def standing_after(self, latest: Slot | None) -> PlanStanding:
        """Refuses if no further session may begin."""
        standing = await plans.standing(self.context, self.plan, latest.session if latest else None)
        if not standing.having("ready"):
            raise ApiError(409, "plan_finished", "Every item of this plan has been learned.")
        if latest and latest.number >= MAX_SESSIONS:
            detail = f"A plan takes {MAX_SESSIONS} sessions. Assess again, and build a new one."
            raise ApiError(409, "plan_full", detail)
        return standing

    async def prepare(self, latest: Slot | None) -> creation.Prepared:
        plan, standing = self.plan, await self.standing_after(latest)
        taker = await test_takers.find(self.context, self.actor, self.holder)
        choices = SessionChoices(instrument=TRAINING, language=plan["language"])
        # Not validated, since a plan's progress may outgrow the limit on a caller's options.
        choices = choices.model_copy(update={"options": standing.progress.model_dump()})
        offer = Offer(plan["definition_hash"], standing.trained, plans.POLICY)
        return await creation.prepare(self.context, taker, offer, choices)


async def start_or_resume(
    context: Context, actor: Actor, plan_id: UUID, origin: str
) -> SessionTicket:
    series = _Sessions(context, actor, await plans.find(context, actor, plan_id))
    return (await series.start_or_resume(origin)).ticket


async def look_ahead(context: Context, actor: Actor, plan_id: UUID) -> NextTraining:
    """Refuses as `start_or_resume` would, and changes nothing."""
    series = _Sessions(context, actor, await plans.find(context, actor, plan_id))
    async with context.database.read() as connection:
        await series.check(connection, latest := await series.latest(connection))
    resuming = latest is not None and latest.is_open
    if not resuming:
        await series.standing_after(latest)
    taker = await test_takers.find(context, actor, series.holder)
    return NextTraining(resuming=resuming, presentation=Presentation.of(taker.age_years, []))
