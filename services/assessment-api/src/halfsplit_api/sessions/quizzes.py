"""What is particular to a quiz's session. Nothing else in this layer knows of it."""

from collections.abc import Awaitable, Callable
from uuid import UUID

from sqlalchemy import RowMapping, select

from halfsplit_api.access.api_keys.tables import api_keys
from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Account, Actor
from halfsplit_api.access.test_takers.schemas import TestTaker
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.catalogue.banks import pictures
from halfsplit_api.catalogue.banks.images import Raster
from halfsplit_api.sessions import deadlines, log, renewal, revisions, steps
from halfsplit_api.sessions.creation import StartRules
from halfsplit_api.sessions.schemas import SessionChoices
from halfsplit_api.sessions.stored import HAS_RESULT, WITH_RESULT, StoredSession
from halfsplit_api.sessions.tables import admissions, passes, sessions
from halfsplit_engine.contract.instruments.quiz.bank import QuizMode
from halfsplit_engine.contract.instruments.quiz.results import QuizResult, QuizSummary
from halfsplit_engine.contract.instruments.quiz.rich import media_in
from halfsplit_engine.contract.results import SessionResult

_STEPS_OF_FEEDBACK = 5

# Each may take from what a quiz's own device sees of its result, or refuse it.
RELEASES: list[Callable[[StoredSession, QuizSummary, QuizMode], Awaitable[QuizSummary]]] = []


def quiz_result(ended: SessionResult | None) -> QuizResult:
    assert ended
    return QuizResult.of(ended)


def result_in(context: Context, row: RowMapping) -> QuizResult:
    """Of a row `WITH_RESULT`."""
    return quiz_result(StoredSession.open(context, row).result())


async def _from_earlier_results(
    context: Context, taker: TestTaker | None, choices: SessionChoices
) -> SessionChoices:
    """The quiz starts where this person last ended it, unless `choices` say where."""
    assert taker
    rows = await context.database.all(
        select(*WITH_RESULT)
        .where(sessions.c.test_taker_id == taker.id)
        .where(sessions.c.instrument == choices.instrument, HAS_RESULT)
        .order_by(sessions.c.ended_at.desc())
        .limit(3)
    )
    for result in readable(rows, lambda row: result_in(context, row)):
        if result.answered:
            options = {"earlier_estimate": result.estimate, **choices.options}
            return choices.model_copy(update={"options": options})
    return choices


START_RULES = StartRules(settle=_from_earlier_results)


async def own_result(context: Context, caller: steps.Caller, session_id: UUID) -> QuizSummary:
    session = await steps.read(context, caller, session_id)
    if session.kind != "quiz":
        raise NotFound("quiz session")
    await deadlines.close_overdue(context, sessions.c.id == session_id)
    session = await renewal.renewed(await revisions.read_again(session))
    if session.row["status"] == "running":
        raise ApiError(409, "session_running", "The result is shown when the quiz has ended.")
    holder = Actor("session_token", None, session.row["organisation_id"])
    await record_alone(
        context, caller if isinstance(caller, Actor) else holder, "quiz_result.read", session_id
    )
    result = quiz_result(await session.outcome())
    summary = result.summary()
    for release in () if isinstance(caller, Account) else RELEASES:
        summary = await release(session, summary, result.mode)
    return summary


async def outside_a_class(
    session: StoredSession, summary: QuizSummary, mode: QuizMode
) -> QuizSummary:
    """What the device sees where no teacher releases anything. An exam's detail hints at its keys.

    The server of an app whose key reads no results has only the device's token, so that token
    reads all of it, as it did in release 0.1.
    """
    if mode != "exam":
        return summary
    let_in_by = select(api_keys.c.id).select_from(admissions.join(passes).join(api_keys))
    token_only = let_in_by.where(admissions.c.session_id == session.id, ~api_keys.c.reads_results)
    return summary if await session.context.database.first(token_only) else summary.without_detail()


def _holds(shown: object, picture_id: str) -> bool:
    return any(each.id == picture_id for each in media_in(shown))


async def _has_come_to(session: StoredSession, picture_id: str) -> bool:
    """Feedback is shown for the last answer, though a pause or reload may have followed it."""
    if _holds(session.state.pending, picture_id):
        return True
    history = await session.history()
    for seq in range(len(history), 0, -1)[:_STEPS_OF_FEEDBACK]:
        if _holds((await log.find(session, seq))[1].outcome, picture_id):
            return True
    return any(_holds(entry.shown, picture_id) for entry in history)


async def shown_picture(
    context: Context, caller: steps.Caller, session_id: UUID, picture_id: str
) -> Raster:
    """Only a picture or recording that this session has come to."""
    session = await steps.read(context, caller, session_id)
    if not await _has_come_to(session, picture_id):
        raise NotFound("picture")
    owner = Actor("session_token", None, session.row["organisation_id"])
    return await pictures.get(context, owner, picture_id)
