"""A plan's link, and the ways to shut it."""

from datetime import timedelta
from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, BearerToken, Staff, signed_in_examiner
from halfsplit_api.base import tokens
from halfsplit_api.base.context import AppContext, Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.delivery.training import plans
from halfsplit_api.delivery.training.schemas import TrainingLink, TrainingPlanDetail
from halfsplit_api.delivery.training.tables import training_plans, training_sessions
from halfsplit_api.sessions import passes, steps
from halfsplit_api.sessions.passes import PassHolder, Subject

LINK_LIFE = timedelta(days=180)

_link_scheme = HTTPBearer(scheme_name="trainingToken", auto_error=False)


async def _trainer(
    context: AppContext,
    plan_id: UUID,
    token: BearerToken,
    request: Request,
    _same_header: Annotated[Any, Depends(_link_scheme)],  # lists both schemes in the spec
) -> Actor:
    claims = tokens.verify(context, token, "training", "access", "session") if token else None
    if claims is None or claims["aud"] != "training":
        return await signed_in_examiner(context, token, request)
    if claims["sub"] != plan_id.hex:
        raise tokens.invalid_token()
    held = await passes.admit(context, claims)
    return PassHolder("training_link", None, held.organisation_id, pass_id=held.id)


Trainer = Annotated[Actor, Depends(_trainer)]


async def check_open(connection: AsyncConnection, plan_id: UUID) -> None:
    closed_at = select(training_plans.c.closed_at).where(training_plans.c.id == plan_id)
    if await connection.scalar(closed_at):
        raise ApiError(409, "plan_closed", "This plan is closed. The examiner can reopen it.")


async def _take_turn(connection: AsyncConnection, plan: RowMapping) -> None:
    if not await passes.take_turn(connection, [plan["test_taker_id"]]):
        raise NotFound("training plan")


async def _revoke(connection: AsyncConnection, plan_id: UUID) -> None:
    """Everyone's links, and every device that is in one of the plan's sessions."""
    await passes.revoke(connection, Subject("training", plan_id).passes)
    its_own = select(training_sessions.c.session_id).where(training_sessions.c.plan_id == plan_id)
    await passes.shut_out(connection, its_own)


async def link(
    context: Context, caller: Staff, plan_id: UUID, revoke_earlier: bool, origin: str
) -> TrainingLink:
    plan = await plans.find(context, caller, plan_id)
    async with context.database.write() as connection:
        await _take_turn(connection, plan)
        await check_open(connection, plan_id)
        if revoke_earlier:
            await _revoke(connection, plan_id)
            await record(context, connection, caller, "training_plan.revoke", plan_id)
        subject, holder = Subject("training", plan_id), plan["test_taker_id"]
        issued = await passes.issue(context, connection, caller, subject, holder, LINK_LIFE)
        await record(context, connection, caller, "training_plan.link", plan_id)
    token = issued.token(context)
    fragment = f"plan={plan_id}&token={token}&lang={plan['language']}"
    return TrainingLink(token=token, link=f"{origin}/run#{fragment}", expires_at=issued.expires_at)


async def set_closed(
    context: Context, caller: Staff, plan_id: UUID, closed: bool
) -> TrainingPlanDetail:
    plan = await plans.find(context, caller, plan_id)
    closed_at = (plan["closed_at"] or context.now()) if closed else None
    async with context.database.write() as connection:
        await _take_turn(connection, plan)
        update = training_plans.update().where(training_plans.c.id == plan_id)
        await connection.execute(update.values(closed_at=closed_at))
        if closed:
            await _revoke(connection, plan_id)
        await record(context, connection, caller, "training_plan.change", plan_id, closed=closed)
    if closed:
        latest = await plans.latest_session(context, await plans.find(context, caller, plan_id))
        if latest and latest.state.status == "running":
            await steps.stop(context, caller, latest.id, "other")
    return await plans.get(context, caller, plan_id)
