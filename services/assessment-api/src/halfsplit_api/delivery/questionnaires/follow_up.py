"""The UAS that follows a test."""

from uuid import UUID

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import Actor, Staff, TokenHolder
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, Forbidden
from halfsplit_api.catalogue import in_use
from halfsplit_api.delivery.questionnaires.schemas import QUESTIONNAIRES, FollowUp
from halfsplit_api.delivery.questionnaires.tables import follow_ups
from halfsplit_api.sessions import creation, listing, steps
from halfsplit_api.sessions.passes import PassHolder
from halfsplit_api.sessions.schemas import SessionChoices, SessionTicket
from halfsplit_api.sessions.slots import Series, Slot
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_api.sessions.tables import admissions, passes
from halfsplit_engine.contract.instruments.opinions import Subject


class _FollowUp(Series):
    table = follow_ups

    def __init__(self, context: Context, actor: Actor, test: StoredSession) -> None:
        super().__init__(context, actor, test.row["test_taker_id"], test_id=test.id)
        self.test = test

    async def check(self, connection: AsyncConnection, latest: Slot | None) -> None:
        if latest and latest.session.row["token_generation"] and self.actor.kind != "user":
            raise Forbidden("The examiner has revoked this device's access to the questionnaire.")

    def resumes(self, latest: Slot) -> bool:
        """A test has only one, whoever asks and however often."""
        return True

    async def prepare(self, latest: Slot | None) -> creation.Prepared:
        context, actor, test = self.context, self.actor, self.test
        row, pinned, language = test.row, test.pinned, test.pinned.setup.language
        taker = await test_takers.find(context, actor, row["test_taker_id"])
        taker = taker.aged(pinned.age_years, pinned.age_months)
        subject = Subject(about=row["instrument"], about_form=row["form"], about_title=pinned.title)
        choices = SessionChoices(instrument="uas", language=language, options=subject.model_dump())
        offer = await in_use.offer(context, actor, "uas", language=language)
        prepared = await creation.prepare(context, taker, offer, choices)
        return prepared.pinning(accommodations=pinned.accommodations)


async def find(context: Context, caller: Staff, test_id: UUID) -> FollowUp:
    await steps.read(context, caller, test_id)
    slot = await context.database.first(select(follow_ups).filter_by(test_id=test_id))
    return FollowUp(
        session=await listing.get(context, caller, slot["session_id"]) if slot else None
    )


async def _device(context: Context, test: StoredSession) -> Actor:
    """It goes on under the pass that let it in to the test, and so loses both together."""
    if not test.offers_questionnaire(test.state):
        raise Forbidden("This session offers no questionnaire now. The examiner can start one.")
    let_in_by = select(passes.c.id).join(admissions).where(admissions.c.session_id == test.id)
    if (
        row := await context.database.first(let_in_by.order_by(passes.c.created_at.desc()))
    ) is None:
        raise tokens.invalid_token()
    return PassHolder("session_token", None, test.row["organisation_id"], pass_id=row["id"])


async def begin(
    context: Context, caller: Staff | TokenHolder, test_id: UUID, origin: str
) -> SessionTicket:
    test = await steps.read(context, caller, test_id)
    actor = caller if isinstance(caller, Staff) else await _device(context, test)
    if test.row["instrument"] in QUESTIONNAIRES:
        raise ApiError(409, "not_a_test", "A questionnaire has no questionnaire about it.")
    if test.state.status == "running":
        raise ApiError(409, "test_running", "The questionnaire comes after the test has ended.")
    return (await _FollowUp(context, actor, test).start_or_resume(origin)).ticket
