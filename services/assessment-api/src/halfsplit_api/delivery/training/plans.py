"""Building a plan from an assessment, and reading where it stands."""

from contextlib import suppress
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import RowMapping, Select, func, select
from sqlalchemy.exc import IntegrityError

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers import codes
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.base.storage.readable import readable_page
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.delivery.training.schemas import (
    NewTrainingPlan,
    Obstacle,
    TrainingOffer,
    TrainingPlan,
    TrainingPlanDetail,
    TrainingPlanPage,
    TrainingPlanQuery,
    TrainingSession,
)
from halfsplit_api.delivery.training.tables import training_plans as plans
from halfsplit_api.delivery.training.tables import training_sessions
from halfsplit_api.sessions import renewal, steps
from halfsplit_api.sessions.creation import Unbegun
from halfsplit_api.sessions.stored import COLUMNS, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.instruments.training import (
    PlanProgress,
    PlanStanding,
    TrainingContent,
)
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.service import SessionRequest

POLICY = "default"

_OBSTACLES: dict[Obstacle, str] = {
    "not_trainable": "Only a tower, matrices or knowledge-space quiz result has a plan.",
    "result_incomplete": "A plan needs a test that was completed.",
    "result_invalid": "This result is flagged as not valid, so no plan can rest on it.",
    "nothing_to_learn": "Every item of this form is mastered.",
}


def _visible(actor: Actor) -> Select[Any]:
    count = select(func.count()).where(training_sessions.c.plan_id == plans.c.id)
    columns = plans, test_takers.c.code, count.label("session_count")
    return select(*columns).join_from(plans, test_takers).where(actor.sees(plans))


async def find(context: Context, actor: Actor, plan_id: UUID) -> RowMapping:
    row = await context.database.first(_visible(actor).where(plans.c.id == plan_id))
    if row is None:
        raise NotFound("training plan")
    return row


async def _assessment(context: Context, actor: Actor, session_id: UUID) -> StoredSession:
    return await renewal.renewed(await steps.read(context, actor, session_id))


def _obstacle(outcome: SessionResult) -> Obstacle | None:
    if outcome.result.get("ready_to_learn") is None:
        return "not_trainable"
    if not outcome.complete:
        return "result_incomplete"
    if any(flag.severity == "invalid" for flag in outcome.flags):
        return "result_invalid"
    is_all_secure = len(outcome.result["secure"]) == len(outcome.result["mastery"])
    return "nothing_to_learn" if is_all_secure else None


async def _built_from(context: Context, assessment_id: UUID) -> UUID | None:
    query = select(plans.c.id).where(plans.c.assessment_id == assessment_id)
    row = await context.database.first(query)
    return row["id"] if row else None


async def offer(context: Context, actor: Actor, session_id: UUID) -> TrainingOffer:
    outcome = await (await _assessment(context, actor, session_id)).outcome()
    await record_alone(context, actor, "session.read", session_id)
    return TrainingOffer(
        plan_id=await _built_from(context, session_id), obstacle=_obstacle(outcome)
    )


async def build(
    context: Context, actor: Actor, session_id: UUID, new: NewTrainingPlan
) -> TrainingPlanDetail:
    assessment = await _assessment(context, actor, session_id)
    outcome = await assessment.outcome()
    if obstacle := _obstacle(outcome):
        raise ApiError(409, obstacle, _OBSTACLES[obstacle])
    assessed = await instruments.load(context, assessment.scoring.definition_hash)
    definition = TrainingContent(assessed=assessed).definition()
    stored = instruments.sealed_row(context, definition)
    progress = PlanProgress(length=new.length, known=outcome.result["secure"])
    setup = Setup(seed=0, policy=POLICY, options=progress.model_dump())
    start = await context.engine.result(
        SessionRequest(definition_hash=stored["hash"], setup=setup, log_digest=None),
        Unbegun(context, Offer(stored["hash"], definition.form, POLICY, unstored=definition)),
    )
    plan_id = uuid4()
    row = {
        "id": plan_id,
        "organisation_id": actor.organisation_id,
        "test_taker_id": assessment.row["test_taker_id"],
        "assessment_id": session_id,
        "instrument": assessment.row["instrument"],
        "definition_hash": stored["hash"],
        "language": new.language or assessment.pinned.setup.language,
        "created_at": context.now(),
        "start": context.keys.seal(plans.c.start, plan_id, PlanStanding(**start.result)),
    }
    with suppress(IntegrityError):  # the result has its plan already
        async with context.database.write() as connection:
            await instruments.keep(context, connection, stored)
            await connection.execute(plans.insert(), row)
            await record(context, connection, actor, "training_plan.create", plan_id)
    return await get(context, actor, await _built_from(context, session_id) or plan_id)


def _start(context: Context, plan: RowMapping) -> PlanStanding:
    return context.keys.open(plans.c.start, plan["id"], plan["start"], PlanStanding)


def _opened(context: Context, plan: RowMapping) -> TrainingPlan:
    sealed = {
        "test_taker_code": codes.read(context.keys, plan["test_taker_id"], plan["code"]),
        "title": _start(context, plan).title,
    }
    return TrainingPlan.model_validate({**plan, **sealed}, extra="ignore")


def _sessions_of(plan: RowMapping, *columns: Any) -> Select[Any]:
    return (
        select(*columns)
        .join_from(training_sessions, sessions)
        .where(training_sessions.c.plan_id == plan["id"])
        .where(training_sessions.c.number <= plan["session_count"])
        .order_by(training_sessions.c.number.desc())
    )


async def latest_session(context: Context, plan: RowMapping) -> StoredSession | None:
    row = await context.database.first(_sessions_of(plan, *COLUMNS).limit(1))
    return StoredSession.open(context, row) if row else None


async def standing(
    context: Context, plan: RowMapping, latest: StoredSession | None
) -> PlanStanding:
    """Each session's result holds the whole plan's progress, so no other copy can fall behind."""
    return PlanStanding(**(await latest.outcome()).result) if latest else _start(context, plan)


async def get(context: Context, actor: Actor, plan_id: UUID) -> TrainingPlanDetail:
    plan = await find(context, actor, plan_id)
    columns = sessions.c["id", "status", "created_at", "started_at"]
    rows = await context.database.all(_sessions_of(plan, training_sessions.c.number, *columns))
    detail = TrainingPlanDetail(
        **dict(_opened(context, plan)),
        standing=await standing(context, plan, await latest_session(context, plan)),
        sessions=[TrainingSession(**row) for row in rows],
    )
    await record_alone(context, actor, "training_plan.read", plan_id)
    return detail


async def list_page(context: Context, actor: Actor, query: TrainingPlanQuery) -> TrainingPlanPage:
    matching = _visible(actor).order_by(plans.c.created_at.desc(), plans.c.id)
    if query.test_taker_id:
        matching = matching.where(plans.c.test_taker_id == query.test_taker_id)
    rows, total = await context.database.page(matching, query)
    await record_alone(context, actor, "training_plan.list", query.test_taker_id, shown=len(rows))
    return TrainingPlanPage(**readable_page(rows, total, lambda row: _opened(context, row)))
