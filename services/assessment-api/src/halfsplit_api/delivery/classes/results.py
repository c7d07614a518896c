"""A class's results on one quiz: by pupil, by topic and by question."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import chain
from uuid import UUID

from sqlalchemy import RowMapping, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.delivery.classes import assignments, marks, regrade_trail, roster
from halfsplit_api.delivery.classes.assignment_schemas import CountedAttempt
from halfsplit_api.delivery.classes.by_question import by_question
from halfsplit_api.delivery.classes.keyed import Keyed
from halfsplit_api.delivery.classes.result_schemas import ClassResults, ClassTopic, PupilResult
from halfsplit_api.delivery.classes.terms import Terms
from halfsplit_api.sessions.quizzes import quiz_result
from halfsplit_api.sessions.stored import WITH_RESULT, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.instruments.quiz.results import QuizResult

Taken = tuple[StoredSession, QuizResult | None]


def _taken(context: Context, row: RowMapping) -> Taken:
    session = StoredSession.open(context, row)
    result = quiz_result(ended) if (ended := session.result()) else None
    return session, result if result and (result.answered or result.unreached) else None


async def get(
    context: Context,
    caller: Staff,
    class_id: UUID,
    assignment_id: UUID,
    rule: CountedAttempt | None,
) -> ClassResults:
    await assignments.find_row(context, caller, class_id, assignment_id)
    book = await marks.read(context, [assignment_id])
    # Read again, since attempts that have just been closed may release the answers.
    row = await assignments.find_row(context, caller, class_id, assignment_id)
    every = await assignments.terms_of(
        context, row, await roster.members(context, caller, class_id)
    )
    entries = [book.of(assignment_id, terms.pupil.id) for terms in every]
    counted = [entry.counted(rule or row["counted"]) for entry in entries]
    chosen = sessions.c.id.in_([attempt.session_id for attempt in counted if attempt])
    begun = await context.database.all(select(*WITH_RESULT).where(chosen))
    opened = await in_background(lambda: readable(begun, lambda each: _taken(context, each)))
    keyed = await Keyed.load(context, row, [session for session, _ in opened])
    trail = await regrade_trail.read(context, assignment_id)
    await record_alone(context, caller, "assignment.results", assignment_id)

    def summarise() -> ClassResults:
        by_id = {session.id: (session, result) for session, result in opened}
        taken = [by_id.get(attempt.session_id) if attempt else None for attempt in counted]
        results = [each[1] for each in taken if each and each[1]]
        now = context.now()
        return ClassResults(
            assignment=assignments.opened(context, row),
            pupils=[
                _of_pupil(now, *theirs)
                for theirs in zip(every, entries, counted, taken, strict=True)
            ],
            topics=by_topic(counted),
            questions=by_question(results, keyed, caller.language),
            unreadable=max(len(begun) - len(opened), book.unreadable),
            regrades=trail,
        )

    return await in_background(summarise)


def _may_retake(last: marks.Attempt, terms: Terms, now: datetime) -> bool:
    """A retake that was allowed while the quiz was open ends when it closes."""
    return last.retake_allowed and (last.reopened or terms.phase(now) != "closed")


def _of_pupil(
    now: datetime,
    terms: Terms,
    entry: marks.Entry,
    counted: marks.Attempt | None,
    taken: Taken | None,
) -> PupilResult:
    session, result = taken or (None, None)
    summary, attempts = result.summary() if result else None, entry.attempts
    return PupilResult(
        pupil=terms.pupil,
        attempts=len(attempts),
        in_progress=any(attempt.status == "running" for attempt in attempts),
        retake_allowed=bool(attempts) and _may_retake(attempts[-1], terms, now),
        counted=counted.past() if counted else None,
        result=summary,
        expected_percent=summary.expected_percent if summary else None,
        credited_seconds=session.state.credited_seconds if session else 0,
        standing=marks.standing_of(counted),
        mark=entry.mark(counted),
        overrides=entry.overrides,
        allowance=terms.allowance,
        extra_seconds=terms.extra_seconds,
        read_aloud=terms.read_aloud,
        is_admitted=terms.is_admitted or bool(attempts),
    )


def by_topic(counted: Sequence[marks.Attempt | None]) -> list[ClassTopic]:
    briefs = [attempt.brief for attempt in counted if attempt and attempt.brief]
    parts_of = defaultdict(list)
    for part in chain.from_iterable(brief.topics for brief in briefs):
        parts_of[part[0]].append(part)
    to_study = Counter(chain.from_iterable(brief.topics_to_study for brief in briefs))
    topics = []
    for topic, parts in parts_of.items():
        _, asked, right, expected_right = zip(*parts, strict=True)
        sums = {"asked": sum(asked), "right": sum(right), "expected_right": sum(expected_right)}
        topics.append(
            ClassTopic(topic=topic, pupils=len(parts), pupils_to_study=to_study[topic], **sums)
        )
    return sorted(topics, key=lambda t: (-t.pupils_to_study, t.right - t.expected_right))
