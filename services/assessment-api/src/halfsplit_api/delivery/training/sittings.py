"""The session that comes next in a plan: the one left unfinished, or else a new one."""

from uuid import UUID

from sqlalchemy import RowMapping, select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.delivery.training import plans
from halfsplit_api.delivery.training.access import LinkHolder, plan_closed
from halfsplit_api.delivery.training.tables import training_plans, training_sessions
from halfsplit_api.sessions import creation, links
from halfsplit_api.sessions.schemas import SessionChoices, SessionTicket
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.instruments.training import TRAINING

# Over a year of daily sessions. It bounds what the holder of a link can store.
MAX_SESSIONS = 500


async def start_or_resume(
    context: Context, actor: Actor, plan_id: UUID, origin: str
) -> SessionTicket:
    while True:
        plan = await plans.find(context, actor, plan_id)
        if isinstance(actor, LinkHolder) and actor.generation != plan["link_generation"]:
            raise tokens.invalid_token()
        if plan["closed_at"]:
            raise plan_closed()
        if ticket := await _ticket(context, actor, plan, origin):
            return ticket


async def _prepare(
    context: Context, actor: Actor, plan: RowMapping, latest: StoredSession | None
) -> creation.Prepared:
    standing = await plans.standing(context, plan, latest)
    if not standing.having("ready"):
        raise ApiError(409, "plan_finished", "Every item of this plan has been learned.")
    if plan["session_count"] >= MAX_SESSIONS:
        detail = f"A plan takes {MAX_SESSIONS} sessions. Assess again, and build a new one."
        raise ApiError(409, "plan_full", detail)
    taker = await test_takers.find(context, actor, plan["test_taker_id"])
    choices = SessionChoices(instrument=TRAINING, language=plan["language"])
    # Not validated, since a plan's progress may outgrow the limit on a caller's options.
    choices = choices.model_copy(update={"options": standing.progress.model_dump()})
    offer = Offer(plan["definition_hash"], standing.trained, plans.POLICY)
    return await creation.prepare(context, taker, offer, choices)


async def _ticket(
    context: Context, actor: Actor, plan: RowMapping, origin: str
) -> SessionTicket | None:
    """None if another request began a session, or revoked the link, since `plan` was read."""
    latest = await plans.latest_session(context, plan)
    unfinished = latest if latest and latest.state.status == "running" else None
    session = unfinished or await _prepare(context, actor, plan, latest)
    number = plan["session_count"] + (unfinished is None)
    as_read = (
        training_plans.c[it] == plan[it] for it in ("id", "link_generation", "session_count")
    )
    async with context.database.write() as connection:
        claim = training_plans.update().where(*as_read).values(session_count=number)
        if (await connection.execute(claim)).rowcount == 0:
            return None
        if isinstance(session, StoredSession):
            session_id = session.id
        else:
            session_id = await creation.store(context, connection, actor, session)
            member = {"plan_id": plan["id"], "number": number, "session_id": session_id}
            await connection.execute(training_sessions.insert(), member)
        query = select(sessions.c.token_generation).where(sessions.c.id == session_id)
        generation = (await connection.execute(query)).scalar_one()
        await record(context, connection, actor, "session.token", session_id, plan=str(plan["id"]))
    token = links.mint(context, session_id, origin, generation)
    return SessionTicket(id=session_id, language=plan["language"], **dict(token))
