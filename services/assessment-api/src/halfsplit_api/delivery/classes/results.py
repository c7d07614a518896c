"""A class's results on one quiz: by pupil, by topic and by question."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Self
from uuid import UUID

from sqlalchemy import RowMapping, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.delivery.classes import assignments, roster
from halfsplit_api.delivery.classes.attempts import past_attempt
from halfsplit_api.delivery.classes.schemas import (
    Assignment,
    ClassQuestion,
    ClassResults,
    ClassTopic,
    CountedAttempt,
    GivenAnswer,
    Pupil,
    PupilResult,
)
from halfsplit_api.delivery.classes.tables import quiz_attempts
from halfsplit_api.sessions import deadlines
from halfsplit_api.sessions.quizzes import quiz_result
from halfsplit_api.sessions.stored import WITH_RESULT, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.instruments.quiz.results import (
    QuestionRecord,
    QuizResult,
    TopicResult,
)
from halfsplit_engine.kit.rounding import whole_percent

WRONG_ANSWERS_SHOWN = 5


@dataclass(frozen=True)
class _Sitting:
    result: QuizResult | None = None
    credited_seconds: float = 0

    @classmethod
    def of(cls, context: Context, row: RowMapping) -> Self:
        session = StoredSession.open(context, row)
        ended = session.result()
        return cls(quiz_result(ended) if ended else None, session.state.credited_seconds)


async def get(
    context: Context, caller: Actor, class_id: UUID, assignment_id: UUID, counted: CountedAttempt
) -> ClassResults:
    assignment = await assignments.get(context, caller, class_id, assignment_id)
    members = await roster.members(context, caller, class_id)
    results = await gather(context, assignment, members, counted)
    await record_alone(context, caller, "assignment.results", assignment_id)
    return results


async def gather(
    context: Context, assignment: Assignment, members: Sequence[Pupil], counted: CountedAttempt
) -> ClassResults:
    these = quiz_attempts.c.assignment_id == assignment.id
    attempted = select(quiz_attempts.c.session_id).where(these)
    await deadlines.close_overdue(context, sessions.c.id.in_(attempted))
    by_pupil = defaultdict(list)
    for row in await context.database.all(assignments.attempts(these)):
        by_pupil[row["pupil_id"]].append(row)
    begun = await context.database.all(select(*WITH_RESULT).where(sessions.c.id.in_(attempted)))

    def summarise() -> ClassResults:
        opened = dict(readable(begun, lambda row: (row["id"], _Sitting.of(context, row))))
        found = [_of_pupil(pupil, by_pupil[pupil.id], opened, counted) for pupil in members]
        results = [result for _, result in found if result]
        return ClassResults(
            assignment=assignment,
            pupils=[line for line, _ in found],
            topics=_by_topic(results),
            questions=_by_question(results),
            unreadable=len(begun) - len(opened),
        )

    return await in_background(summarise)


def _of_pupil(
    pupil: Pupil,
    attempts: Sequence[RowMapping],
    next_session: Mapping[UUID, _Sitting],
    counted: CountedAttempt,
) -> tuple[PupilResult, QuizResult | None]:
    in_turn = attempts if counted == "first" else reversed(attempts)
    ended = ((row, next_session.get(row["session_id"], _Sitting()).result) for row in in_turn)
    answered = ((row, result) for row, result in ended if result and result.answered)
    if counted == "best":  # an attempt stopped after two lucky answers is nobody's best
        chosen = max(answered, key=lambda attempt: _merit(*attempt), default=None)
    else:
        chosen = next(answered, None)
    row, result = chosen or (attempts[-1] if attempts else None, None)
    sitting = next_session.get(row["session_id"], _Sitting()) if row else _Sitting()
    line = PupilResult(
        pupil=pupil,
        attempts=len(attempts),
        in_progress=any(attempt["status"] == "running" for attempt in attempts),
        retake_allowed=bool(attempts) and attempts[-1]["retake_allowed"],
        counted=past_attempt(row) if row else None,
        result=result.summary() if result else None,
        expected_percent=whole_percent(result.expected_score) if result else None,
        credited_seconds=sitting.credited_seconds,
    )
    return line, result


def _merit(row: RowMapping, result: QuizResult) -> tuple[bool, bool, float]:
    """Attempts at a quiz that has since changed its model are not on one scale."""
    score = result.expected_score if result.knowledge else result.estimate
    return row["status"] == "completed", result.knowledge is not None, score


def _by_topic(results: Sequence[QuizResult]) -> list[ClassTopic]:
    by_topic: dict[str, list[TopicResult]] = defaultdict(list)
    for part in (part for result in results for part in result.topics if part.asked):
        by_topic[part.topic].append(part)
    to_study = Counter(topic for result in results for topic in result.topics_to_study)
    topics = [
        ClassTopic(
            topic=topic,
            pupils=len(parts),
            asked=sum(part.asked for part in parts),
            right=sum(part.right for part in parts),
            expected_right=sum(part.expected_right for part in parts),
            pupils_to_study=to_study[topic],
        )
        for topic, parts in by_topic.items()
    ]
    return sorted(topics, key=lambda t: (-t.pupils_to_study, t.right - t.expected_right))


def _by_question(results: Sequence[QuizResult]) -> list[ClassQuestion]:
    """A question that was reworded between versions has a line for each wording."""
    by_question: dict[tuple[str, str], list[QuestionRecord]] = defaultdict(list)
    for answer in (a for result in results for a in result.records if a.score is not None):
        by_question[answer.id, answer.text].append(answer)
    questions = [_question(answers) for answers in by_question.values()]
    return sorted(questions, key=lambda question: (question.right - question.asked, question.right))


def _question(answers: Sequence[QuestionRecord]) -> ClassQuestion:
    given = (
        sorted(a.answer) if a.kind == "multiple" else a.answer
        for a in answers
        if a.verdict != "correct"
    )
    wrong = Counter(map(tuple, given))
    return ClassQuestion(
        **answers[0].model_dump(include={"id", "text", "topic", "level"}),
        asked=len(answers),
        right=len(answers) - wrong.total(),
        mean_seconds=fmean(answer.elapsed_ms for answer in answers) / 1000,
        wrong_answers=[
            GivenAnswer(answer=list(answer), pupils=count)
            for answer, count in wrong.most_common(WRONG_ANSWERS_SHOWN)
        ],
    )
