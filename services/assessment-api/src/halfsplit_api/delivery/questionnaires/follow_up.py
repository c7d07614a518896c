"""The UAS that follows a test."""

from contextlib import suppress
from uuid import UUID, uuid5

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Actor, Staff, TokenHolder
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, Forbidden, NotFound
from halfsplit_api.catalogue.wordings import service as wording
from halfsplit_api.delivery.questionnaires.schemas import QUESTIONNAIRES, FollowUp
from halfsplit_api.sessions import creation, links, listing, steps
from halfsplit_api.sessions.schemas import SessionChoices, SessionTicket
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.instruments.questionnaire import Subject


def _id_after(test_id: UUID) -> UUID:
    """Derived, so that the primary key allows a test only one, whoever asks and however often."""
    return uuid5(test_id, "uas")


async def find(context: Context, caller: Staff, test_id: UUID) -> FollowUp:
    await steps.read(context, caller, test_id)
    try:
        return FollowUp(session=await listing.get(context, caller, _id_after(test_id)))
    except NotFound:
        return FollowUp(session=None)


async def begin(
    context: Context, caller: Staff | TokenHolder, test_id: UUID, origin: str
) -> SessionTicket:
    test, session_id = await steps.read(context, caller, test_id), _id_after(test_id)
    if isinstance(caller, Staff):
        actor: Actor = caller
    elif test.offers_questionnaire(test.state):
        actor = Actor("session_token", None, test.row["organisation_id"])
    else:
        raise Forbidden("This session offers no questionnaire now. The examiner can start one.")
    if test.row["instrument"] in QUESTIONNAIRES:
        raise ApiError(409, "not_a_test", "A questionnaire has no questionnaire about it.")
    if test.state.status == "running":
        raise ApiError(409, "test_running", "The questionnaire comes after the test has ended.")

    if (generation := await _token_generation(context, session_id)) is None:
        await _create(context, actor, test, session_id)
    if generation and isinstance(caller, TokenHolder):
        raise Forbidden("The examiner has revoked this device's access to the questionnaire.")
    await record_alone(context, actor, "session.token", session_id, after=str(test_id))
    token = links.mint(context, session_id, origin, generation or 0)
    return SessionTicket(id=session_id, language=test.pinned.setup.language, **dict(token))


async def _token_generation(context: Context, session_id: UUID) -> int | None:
    query = select(sessions.c.token_generation).where(sessions.c.id == session_id)
    row = await context.database.first(query)
    return row["token_generation"] if row else None


async def _create(context: Context, actor: Actor, test: StoredSession, session_id: UUID) -> None:
    row, pinned, language = test.row, test.pinned, test.pinned.setup.language
    taker = await test_takers.find(context, actor, row["test_taker_id"])
    taker = taker.model_copy(update={"age_years": pinned.age_years})
    subject = Subject(about=row["instrument"], about_form=row["form"], about_title=pinned.title)
    choices = SessionChoices(instrument="uas", language=language, options=subject.model_dump())
    offer = await wording.offer(context, actor, "uas", language)
    prepared = await creation.prepare(context, taker, offer, choices)
    with suppress(IntegrityError):  # another request made it first
        async with context.database.write() as connection:
            await creation.store(context, connection, actor, prepared, session_id)
