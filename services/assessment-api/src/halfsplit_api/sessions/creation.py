"""A new session: `prepare` asks the engine, and `store` joins the caller's transaction."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self
from uuid import UUID, uuid4

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import TestTaker
from halfsplit_api.access.test_takers.tables import test_takers as people
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, FieldProblem, NotFound
from halfsplit_api.base.storage.brevity import briefly
from halfsplit_api.catalogue import in_use
from halfsplit_api.catalogue.instruments import renewal
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_api.catalogue.names import engine_instrument
from halfsplit_api.sessions import deadlines, links, listing, passes
from halfsplit_api.sessions.schemas import CreatedSession, NewSession, SessionChoices
from halfsplit_api.sessions.stored import Pinned, State, Timer
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.contract.service import LoggedStep, SessionRequest

# Waits for an erasure that is under way, and then finds nobody.
_HOLD = select(people.c.id).filter_by(id=bindparam("id")).with_for_update(read=True, key_share=True)
_RULES_FORMAT = select(definitions.c.format).filter_by(hash=bindparam("rules_of")).scalar_subquery()
_ADD = sessions.insert().values(seq=1, token_generation=0, rules_format=_RULES_FORMAT)


@dataclass(frozen=True)
class Prepared:
    test_taker_id: UUID | None
    instrument: str
    offer: Offer
    pinned: Pinned
    state: State
    examiner_id: UUID | None = None  # who gives it, if a link of theirs starts it
    began_at: datetime | None = None  # on a tablet, before the server heard of it

    def pinning(self, **facts: Any) -> Self:
        return replace(self, pinned=self.pinned.model_copy(update=facts))


@dataclass(frozen=True)
class Unbegun:
    """The engine client's `Source` for a session that has no row yet."""

    context: Context
    offer: Offer

    async def definition(self) -> Definition:
        return await instruments.definition_of(self.context, self.offer)

    async def history(self) -> list[LoggedStep]:
        return []


async def _as_chosen(
    context: Context, taker: TestTaker | None, choices: SessionChoices
) -> SessionChoices:
    return choices


@dataclass(frozen=True)
class StartRules:
    """What one instrument does differently when a session is started."""

    settle: Callable[[Context, TestTaker | None, SessionChoices], Awaitable[SessionChoices]] = (
        _as_chosen
    )
    needs_test_taker: bool = True
    may_be_rated: bool = True


# By the engine's name for the instrument.
START_RULES: dict[str, StartRules] = {}


def _rules(instrument: str) -> StartRules:
    return START_RULES.get(engine_instrument(instrument), StartRules())


async def _taker(context: Context, caller: Staff, new: NewSession) -> TestTaker | None:
    if new.test_taker_id is not None:
        taker = await test_takers.find(context, caller, new.test_taker_id)
        return taker.aged(new.age_years, new.age_months)
    if _rules(new.instrument).needs_test_taker:
        missing = FieldProblem(field="test_taker_id", code="missing", message="Field required")
        raise ApiError(422, "invalid_request", "test_taker_id: Field required", errors=[missing])
    return None


async def create(
    context: Context, caller: Staff, new: NewSession, origin: str = ""
) -> CreatedSession:
    with briefly():
        taker = await _taker(context, caller, new)
        choices = new.model_copy(update={"language": new.language or caller.language})
        followed = new.offer_questionnaire and _rules(new.instrument).may_be_rated
        prepared = await plan(context, caller, taker, choices, offer_questionnaire=followed)
        prepared = prepared.pinning(accommodations=new.accommodations)
        holder = prepared.test_taker_id
        async with context.database.write() as connection:
            await passes.take_turn(connection, [holder] if holder else [])
            session_id = await store(context, connection, caller, prepared)
            # They may have lost sight of the person while they waited for that turn.
            seen = await connection.execute(listing.one(caller), {"wanted": session_id})
            if (row := seen.mappings().first()) is None:
                raise NotFound("test-taker")
            link = await links.give(context, connection, caller, session_id, holder, origin)
    return CreatedSession(**vars(listing.opened(context, row)), **vars(link))


async def plan(
    context: Context,
    actor: Actor,
    taker: TestTaker | None,
    choices: SessionChoices,
    offer_questionnaire: bool = False,
    made_from_it: str | None = None,
) -> Prepared:
    """Prepare the version that `choices` names, or the stored definition `made_from_it`."""
    offer = await in_use.offer(
        context,
        actor,
        choices.instrument,
        choices.form,
        age_years=taker.age_years if taker else None,
        language=choices.language,
    )
    if made_from_it:
        offer = replace(offer, definition_hash=await renewal.current_hash(context, made_from_it))
    choices = await _rules(choices.instrument).settle(context, taker, choices)
    return await prepare(context, taker, offer, choices, offer_questionnaire)


async def prepare(
    context: Context,
    taker: TestTaker | None,
    offer: Offer,
    choices: SessionChoices,
    offer_questionnaire: bool = False,
) -> Prepared:
    """Draw the secret seed and get the first item."""
    defaults = offer.default_options.items()
    setup = Setup(
        seed=secrets.randbits(128),
        policy=choices.policy or offer.default_policy,
        options=choices.options
        | {name: it for name, it in defaults if not choices.options.get(name)},
        **choices.model_dump(include={"tutorial", "language"}, exclude_none=True),
    )
    state, timer = await first_state(context, offer, setup), None
    if limit := setup.options.get("time_limit_seconds") or offer.time_limit_seconds:
        timer = Timer(began=await context.uptime.read(context), seconds=limit)
    pinned = Pinned(
        setup=setup,
        age_years=taker.age_years if taker else None,
        age_months=taker.age_months if taker else None,
        years_of_schooling=taker.years_of_schooling if taker else None,
        form_suits_age=offer.suits_age,
        title=offer.title,
        version=offer.version,
        calibration=offer.calibration,
        offer_questionnaire=offer_questionnaire,
        timer=timer,
    )
    return Prepared(taker.id if taker else None, choices.instrument, offer, pinned, state)


async def first_state(context: Context, offer: Offer, setup: Setup) -> State:
    request = SessionRequest(definition_hash=offer.definition_hash, setup=setup, log_digest=None)
    return State.at(await context.engine.next_item(request, Unbegun(context, offer)))


async def store(
    context: Context,
    connection: AsyncConnection,
    actor: Actor,
    prepared: Prepared,
    session_id: UUID | None = None,
) -> UUID:
    session_id, offer = session_id or uuid4(), prepared.offer
    if (person := prepared.test_taker_id) and not await connection.scalar(_HOLD, {"id": person}):
        raise NotFound("test-taker")
    await instruments.keep_offered(context, connection, offer)
    row = {
        "id": session_id,
        "organisation_id": actor.organisation_id,
        "test_taker_id": person,
        "created_by": prepared.examiner_id or actor.user_id,
        "created_at": prepared.began_at or context.now(),
        "instrument": prepared.instrument,
        "form": offer.form,
        "definition_hash": offer.definition_hash,
        "status": prepared.state.status,
        "pinned": context.keys.seal(sessions.c.pinned, session_id, prepared.pinned),
        "state": context.keys.seal(sessions.c.state, session_id, prepared.state),
    }
    await connection.execute(_ADD, row | {"rules_of": offer.definition_hash})
    if timer := prepared.pinned.timer:
        await deadlines.set_deadline(context, connection, session_id, timer)
    await record(context, connection, actor, "session.create", session_id)
    return session_id
