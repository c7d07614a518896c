from typing import Annotated
from uuid import UUID

from fastapi import Query

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.addresses import Origin
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.training import access, next_session, plans
from halfsplit_api.delivery.training.access import Trainer
from halfsplit_api.delivery.training.schemas import (
    NewTrainingPlan,
    NextTraining,
    TrainingLink,
    TrainingOffer,
    TrainingPlanChange,
    TrainingPlanDetail,
    TrainingPlanPage,
    TrainingPlanQuery,
)
from halfsplit_api.sessions.schemas import SessionTicket, TokenRequest

router = make_router("training")


@router.get("/sessions/{session_id}/training-plan")
async def get_training_offer(
    context: AppContext, caller: Examiner, session_id: UUID
) -> TrainingOffer:
    return await plans.offer(context, caller, session_id)


@router.post("/sessions/{session_id}/training-plan", status_code=201)
async def build_training_plan(
    context: AppContext, caller: Examiner, session_id: UUID, body: NewTrainingPlan | None = None
) -> TrainingPlanDetail:
    """A result has one plan, and asking again gives that one unchanged.

    Refusals (409): `not_trainable`, `result_incomplete`, `result_invalid`, `nothing_to_learn`.
    """
    return await plans.build(context, caller, session_id, body or NewTrainingPlan())


@router.get("/training-plans")
async def list_training_plans(
    context: AppContext, caller: Examiner, query: Annotated[TrainingPlanQuery, Query()]
) -> TrainingPlanPage:
    """Newest first."""
    return await plans.list_page(context, caller, query)


@router.get("/training-plans/{plan_id}")
async def get_training_plan(
    context: AppContext, caller: Examiner, plan_id: UUID
) -> TrainingPlanDetail:
    return await plans.get(context, caller, plan_id)


@router.patch("/training-plans/{plan_id}")
async def change_training_plan(
    context: AppContext, caller: Examiner, plan_id: UUID, body: TrainingPlanChange
) -> TrainingPlanDetail:
    return await access.set_closed(context, caller, plan_id, body.closed)


@router.post("/training-plans/{plan_id}/link")
async def get_training_link(
    context: AppContext,
    caller: Examiner,
    plan_id: UUID,
    origin: Origin,
    body: TokenRequest | None = None,
) -> TrainingLink:
    """The caller's own link, which lasts 180 days. `revoke_earlier` ends everyone's.

    Refusal: `plan_closed` (409).
    """
    return await access.link(context, caller, plan_id, bool(body and body.revoke_earlier), origin)


@router.get("/training-plans/{plan_id}/next-session")
async def get_next_training(context: AppContext, caller: Trainer, plan_id: UUID) -> NextTraining:
    """Whether a session could be opened now. It has the same callers and refusals as that."""
    return await next_session.look_ahead(context, caller, plan_id)


@router.post("/training-plans/{plan_id}/sessions")
async def start_training_session(
    context: AppContext, caller: Trainer, plan_id: UUID, origin: Origin
) -> SessionTicket:
    """The unfinished session, or else the next. Takes the link's token or an examiner's.

    Refusals (409): `plan_finished`, `plan_closed`, `plan_full`.
    """
    return await next_session.start_or_resume(context, caller, plan_id, origin)
