"""A new session: `prepare` asks the engine, and `store` joins the caller's transaction."""

import secrets
from dataclasses import dataclass
from uuid import UUID, uuid4

from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import TestTaker
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, FieldProblem
from halfsplit_api.catalogue.banks import offers as quizzes
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.instruments import versions
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.delivery.questionnaires import starting as questionnaires
from halfsplit_api.delivery.questionnaires.schemas import ANSWERED_BY_EXAMINERS, QUESTIONNAIRES
from halfsplit_api.sessions import deadlines as sittings
from halfsplit_api.sessions import listing
from halfsplit_api.sessions.schemas import NewSession, Session, SessionChoices
from halfsplit_api.sessions.stored import Pinned, State
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.contract.service import LoggedStep, SessionRequest


@dataclass(frozen=True)
class Prepared:
    test_taker_id: UUID | None
    instrument: str
    offer: Offer
    pinned: Pinned
    state: State


@dataclass(frozen=True)
class Unbegun:
    """The engine client's `Source` for a session that has no row yet."""

    context: Context
    offer: Offer

    async def definition(self) -> Definition:
        offer = self.offer
        return offer.unstored or await instruments.load(self.context, offer.definition_hash)

    async def history(self) -> list[LoggedStep]:
        return []


async def _taker(context: Context, caller: Staff, new: NewSession) -> TestTaker | None:
    if new.test_taker_id is not None:
        taker = await test_takers.find(context, caller, new.test_taker_id)
        return taker.model_copy(update={"age_years": new.age_years or taker.age_years})
    if new.instrument not in ANSWERED_BY_EXAMINERS:
        missing = FieldProblem(field="test_taker_id", code="missing", message="Field required")
        raise ApiError(422, "invalid_request", "test_taker_id: Field required", errors=[missing])
    return None


async def create(context: Context, caller: Staff, new: NewSession) -> Session:
    taker = await _taker(context, caller, new)
    choices = new.model_copy(update={"language": new.language or caller.language})
    followed = new.offer_questionnaire and new.instrument not in QUESTIONNAIRES
    prepared = await plan(context, caller, taker, choices, offer_questionnaire=followed)
    async with context.database.write() as connection:
        session_id = await store(context, connection, caller, prepared)
    return await listing.find(context, caller, session_id)


async def plan(
    context: Context,
    actor: Actor,
    taker: TestTaker | None,
    choices: SessionChoices,
    offer_questionnaire: bool = False,
) -> Prepared:
    """Prepare the built-in instrument or published quiz that `choices` names."""
    if taker and quizzes.is_quiz(choices.instrument):
        offer = await quizzes.offer(context, actor, choices)
        choices = await quizzes.from_earlier_results(context, taker.id, choices)
    else:
        age_years = taker.age_years if taker else None
        offer = await instruments.built_in(context, choices.instrument, choices.form, age_years)
        offer = await versions.current_offer(context, actor, choices.instrument, offer)
    if choices.instrument in QUESTIONNAIRES:
        offer = await questionnaires.offer(context, actor, choices)
    return await prepare(context, taker, offer, choices, offer_questionnaire)


async def prepare(
    context: Context,
    taker: TestTaker | None,
    offer: Offer,
    choices: SessionChoices,
    offer_questionnaire: bool = False,
) -> Prepared:
    """Draw the secret seed and get the first item."""
    setup = Setup(
        seed=secrets.randbits(128),
        policy=choices.policy or offer.default_policy,
        **choices.model_dump(include={"tutorial", "language", "options"}, exclude_none=True),
    )
    request = SessionRequest(definition_hash=offer.definition_hash, setup=setup, log_digest=None)
    progress = await context.engine.next_item(request, Unbegun(context, offer))
    pinned = Pinned(
        setup=setup,
        age_years=taker.age_years if taker else None,
        years_of_schooling=taker.years_of_schooling if taker else None,
        form_suits_age=offer.suits_age,
        title=offer.title,
        version=offer.version,
        calibration=offer.calibration,
        offer_questionnaire=offer_questionnaire,
    )
    return Prepared(
        taker.id if taker else None, choices.instrument, offer, pinned, State.at(progress)
    )


async def store(
    context: Context,
    connection: AsyncConnection,
    actor: Actor,
    prepared: Prepared,
    session_id: UUID | None = None,
) -> UUID:
    session_id, offer = session_id or uuid4(), prepared.offer
    if offer.unstored:
        await instruments.keep(context, connection, instruments.sealed_row(context, offer.unstored))
    await connection.execute(
        sessions.insert().values(
            id=session_id,
            organisation_id=actor.organisation_id,
            test_taker_id=prepared.test_taker_id,
            created_by=actor.user_id,
            created_at=context.now(),
            instrument=prepared.instrument,
            form=offer.form,
            definition_hash=offer.definition_hash,
            status=prepared.state.status,
            seq=1,
            token_generation=0,
            pinned=context.keys.seal(sessions.c.pinned, session_id, prepared.pinned),
            state=context.keys.seal(sessions.c.state, session_id, prepared.state),
        )
    )
    limit = prepared.pinned.setup.options.get("time_limit_seconds") or offer.time_limit_seconds
    if limit and quizzes.is_quiz(prepared.instrument):
        await sittings.set_deadline(context, connection, session_id, float(limit))
    await record(context, connection, actor, "session.create", session_id)
    return session_id
