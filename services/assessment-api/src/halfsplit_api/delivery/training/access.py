"""A plan's link, and the ways to shut it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.auth.callers import Actor, BearerToken, Staff, signed_in_examiner
from halfsplit_api.base import tokens
from halfsplit_api.base.context import AppContext, Context
from halfsplit_api.base.problems import ApiError, NotSignedIn
from halfsplit_api.delivery.training import plans
from halfsplit_api.delivery.training.schemas import TrainingLink, TrainingPlanDetail
from halfsplit_api.delivery.training.tables import training_plans, training_sessions
from halfsplit_api.sessions import steps
from halfsplit_api.sessions.tables import sessions

# Every token must expire. It is closing or revoking that ends this one.
_LINK_LIFE = timedelta(days=3650)

_link_scheme = HTTPBearer(scheme_name="trainingToken", auto_error=False)


@dataclass(frozen=True)
class LinkHolder(Actor):
    generation: int


async def _trainer(
    context: AppContext,
    plan_id: UUID,
    token: BearerToken,
    request: Request,
    _same_header: Annotated[Any, Depends(_link_scheme)],  # lists both schemes in the spec
) -> Actor:
    claims = None
    with suppress(NotSignedIn):
        claims = tokens.verify(context, token or "", "training")
    if claims is None:
        return await signed_in_examiner(context, token, request)
    if claims["sub"] != plan_id.hex:
        raise tokens.invalid_token()
    return LinkHolder("training_link", None, UUID(claims["org"]), claims["gen"])


Trainer = Annotated[Actor, Depends(_trainer)]


def plan_closed() -> ApiError:
    return ApiError(409, "plan_closed", "This plan is closed. The examiner can reopen it.")


async def _revoke(connection: AsyncConnection, plan_id: UUID, **changes: Any) -> None:
    """The session tokens that the link gave out go with it."""
    await connection.execute(
        training_plans.update()
        .where(training_plans.c.id == plan_id)
        .values(link_generation=training_plans.c.link_generation + 1, **changes)
    )
    its_own = select(training_sessions.c.session_id).where(training_sessions.c.plan_id == plan_id)
    await connection.execute(
        sessions.update()
        .where(sessions.c.id.in_(its_own))
        .values(token_generation=sessions.c.token_generation + 1)
    )


async def link(
    context: Context, caller: Staff, plan_id: UUID, revoke_earlier: bool, origin: str
) -> TrainingLink:
    """The same link every time, until it is revoked."""
    plan = await plans.find(context, caller, plan_id)
    if plan["closed_at"]:
        raise plan_closed()
    if revoke_earlier:
        async with context.database.write() as connection:
            await _revoke(connection, plan_id)
            await record(context, connection, caller, "training_plan.revoke", plan_id)
        plan = await plans.find(context, caller, plan_id)
    await record_alone(context, caller, "training_plan.link", plan_id)
    claims = {"gen": plan["link_generation"], "org": caller.organisation_id.hex}
    token = tokens.sign(context, "training", plan_id.hex, plan["created_at"] + _LINK_LIFE, **claims)
    fragment = f"plan={plan_id}&token={token}&lang={plan['language']}"
    return TrainingLink(token=token, link=f"{origin}/run#{fragment}")


async def set_closed(
    context: Context, caller: Staff, plan_id: UUID, closed: bool
) -> TrainingPlanDetail:
    plan = await plans.find(context, caller, plan_id)
    async with context.database.write() as connection:
        if closed != bool(plan["closed_at"]):
            await _revoke(connection, plan_id, closed_at=context.now() if closed else None)
        await record(context, connection, caller, "training_plan.change", plan_id, closed=closed)
    if closed:
        latest = await plans.latest_session(context, await plans.find(context, caller, plan_id))
        if latest and latest.state.status == "running":
            await steps.stop(context, caller, latest.id, "other")
    return await plans.get(context, caller, plan_id)
