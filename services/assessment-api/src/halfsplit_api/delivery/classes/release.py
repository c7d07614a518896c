"""What a pupil may see of their own attempt, and when."""

from uuid import UUID

from sqlalchemy import RowMapping, select

from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.delivery.classes import schedule
from halfsplit_api.delivery.classes.joining import Member
from halfsplit_api.delivery.classes.pupil_schemas import ReviewedAnswer
from halfsplit_api.delivery.classes.tables import assignments, quiz_attempts
from halfsplit_api.sessions import quizzes, revisions, steps
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.bank import QuizMode
from halfsplit_engine.contract.instruments.quiz.items import QuizItem, QuizOutcome
from halfsplit_engine.contract.instruments.quiz.keys import whole_key
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.results import QuestionRecord, QuizSummary
from halfsplit_engine.contract.steps import Outcome


def shows_answers(row: RowMapping) -> bool:
    """Of an assignment, with `has_exam_to_sit` for one pupil."""
    return bool(row["answers_released"] and not (row["waits_for_exam"] or row["has_exam_to_sit"]))


async def _assignment_of(session: StoredSession) -> RowMapping | None:
    if session.row["created_by"]:
        return None
    now = session.context.now()
    own = schedule.has_exam_to_sit(session.row["test_taker_id"], ending=session.id)
    query = select(
        *assignments.c["mode", "title"], schedule.waits_for_exam(now), *schedule.releases(now), own
    )
    query = query.join_from(quiz_attempts, assignments)
    return await session.context.database.first(
        query.where(quiz_attempts.c.session_id == session.id)
    )


def _released(row: RowMapping, summary: QuizSummary) -> QuizSummary | None:
    summary = summary.model_copy(update={"title": row["title"] or summary.title})
    if row["mode"] == "practice" or shows_answers(row):
        return summary
    return summary.without_detail() if row["marks_released"] else None


def _with_summary(outcome: Outcome, detail: QuizOutcome, summary: QuizSummary | None) -> Outcome:
    return outcome.model_copy(update={"quiz": detail.model_copy(update={"summary": summary})})


async def of_step(session: StoredSession, outcome: Outcome) -> Outcome:
    detail: QuizOutcome | None = getattr(outcome, "quiz")  # noqa: B009 - a plug-in's field
    if not (detail and (detail.feedback or detail.summary)):
        return outcome
    if (row := await _assignment_of(session)) is None:
        assert session.state.pending, "a step answers an item"
        mode = session.state.pending.item.body(QuizItem).mode
        summary = detail.summary and await quizzes.outside_a_class(session, detail.summary, mode)
        return _with_summary(outcome, detail, summary)
    # Practice that was left open in another tab would show an exam's keys.
    if detail.feedback and not shows_answers(row):
        raise tokens.invalid_token()
    final = None if session.adjusted.correction else detail.summary
    return _with_summary(outcome, detail, final and _released(row, final))


async def of_result(session: StoredSession, summary: QuizSummary, mode: QuizMode) -> QuizSummary:
    if (row := await _assignment_of(session)) is None:
        return await quizzes.outside_a_class(session, summary, mode)
    if (released := _released(row, summary)) is None:
        raise ApiError(409, "marks_held", "Your teacher has not released the marks yet.")
    return released


async def own_result(context: Context, pupil: Member, session_id: UUID) -> QuizSummary:
    theirs = select(quiz_attempts).filter_by(pupil_id=pupil.id, session_id=session_id)
    attempt = await context.database.first(theirs)
    if attempt is None or pupil.only not in (None, attempt["assignment_id"]):
        raise NotFound("attempt")
    return await quizzes.own_result(context, pupil, session_id)


def _reviewed(
    question: Question, record: QuestionRecord | None, language: Language
) -> ReviewedAnswer:
    return ReviewedAnswer(
        text=question.text,
        answer=record.answer if record else [],
        verdict=record.verdict if record else "unanswered",
        credit=record.credit if record else None,
        counts=not (record and (record.dropped or question.unscored)),
        key=whole_key(question, language),
        feedback=question.feedback,
    )


async def own_answers(context: Context, pupil: Member, session_id: UUID) -> list[ReviewedAnswer]:
    await own_result(context, pupil, session_id)
    session = await steps.read(context, pupil, session_id)
    if not ((row := await _assignment_of(session)) and shows_answers(row)):
        raise ApiError(409, "answers_held", "Your teacher has not released the answers yet.")
    records = {it.id: it for it in quizzes.quiz_result(await session.outcome()).records}
    keyed = (await revisions.latest_rules(session)).definition_hash
    content = (await instruments.load(context, keyed)).content
    questions = {each["id"]: each for each in content["questions"]}
    left_out = set(content.get("dropped", ())) - records.keys()
    seen = [it for it in questions if it not in left_out] if content.get("is_paper") else records
    language = session.pinned.setup.language
    return [_reviewed(Question(**questions[name]), records.get(name), language) for name in seen]
