"""Attempts that are running: watching them, changing their time and ending them."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import ColumnElement, RowMapping, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.base.uptime import Reading
from halfsplit_api.catalogue.banks import offers
from halfsplit_api.delivery.classes import assignments, marks, roster
from halfsplit_api.delivery.classes.result_schemas import Live, LivePupil
from halfsplit_api.delivery.classes.tables import quiz_attempts
from halfsplit_api.delivery.classes.terms import Terms
from halfsplit_api.sessions import adjusting, steps
from halfsplit_api.sessions.stored import COLUMNS, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.instruments.quiz.bank import NO_TIME_LIMIT
from halfsplit_engine.contract.instruments.quiz.items import QuizItem

# A device that shows an exam asks every 15 seconds whether it is still running.
LOST_AFTER = timedelta(seconds=40)

_BEFORE = quiz_attempts.alias()
_IS_REOPENED = select(_BEFORE.c.reopened).where(
    _BEFORE.c.assignment_id == quiz_attempts.c.assignment_id,
    _BEFORE.c.pupil_id == quiz_attempts.c.pupil_id,
    _BEFORE.c.number == quiz_attempts.c.number - 1,
)


async def _running(context: Context, assignment_id: UUID) -> dict[UUID, StoredSession]:
    """By pupil."""
    rows = await context.database.all(
        select(*COLUMNS, quiz_attempts.c.heard_at, _IS_REOPENED.label("is_reopened"))
        .join_from(quiz_attempts, sessions)
        .where(quiz_attempts.c.assignment_id == assignment_id, sessions.c.status == "running")
    )
    found = readable(rows, lambda row: StoredSession.open(context, row))
    return {session.row["test_taker_id"]: session for session in found}


def accommodations(row: RowMapping, terms: Terms) -> dict[str, Any]:
    """For a session's `Adjusted`."""
    language = offers.outline(row).language if terms.read_aloud else None
    return {"extra_seconds": terms.extra_seconds, "read_aloud": language}


async def follow_terms(
    context: Context, caller: Actor, class_id: UUID, *which: ColumnElement[bool]
) -> None:
    """After a change to these assignments, or to what their pupils are allowed."""
    query = assignments.of_class(context, caller, class_id).where(*which)
    for row in await context.database.all(query):
        if not (running := await _running(context, row["id"])):
            continue
        members = [it for it in await roster.members(context, caller, class_id) if it.id in running]
        every = await assignments.terms_of(context, row, members)
        now = await context.uptime.read(context)
        async with context.database.write() as connection:
            for terms in sorted(every, key=lambda it: running[it.pupil.id].id):
                session = running[terms.pupil.id]
                seconds = terms.seconds_from(session.row["created_at"], session.row["is_reopened"])
                await adjusting.change_limit(connection, session, seconds, now)
                await adjusting.adjust(
                    context, connection, session.id, **accommodations(row, terms)
                )


async def end(context: Context, caller: Actor, assignment_id: UUID) -> None:
    for session in (await _running(context, assignment_id)).values():
        try:
            await steps.stop(context, caller, session.id, "out_of_time")
        except ApiError as error:
            if error.problem.code != "session_ended":  # the pupil finished just now
                raise


def _open_question(session: StoredSession) -> QuizItem | None:
    return session.state.pending.item.body(QuizItem) if session.state.pending else None


async def note_heard(session: StoredSession) -> None:
    context, question = session.context, _open_question(session)
    if question and question.mode == "exam" and session.row["created_by"] is None:
        async with context.database.write_aside() as connection:
            this_one = quiz_attempts.update().filter_by(session_id=session.id)
            await connection.execute(this_one.values(heard_at=context.now()))


def _progress(session: StoredSession, now: Reading) -> dict[str, Any]:
    question, row, state = _open_question(session), session.row, session.state
    assert question
    answered = sum(question.sheet.answered) if question.sheet else question.number - 1
    found: dict[str, Any] = {"answered": answered, "length": question.max_length}
    if (timer := session.timer) and timer.seconds < NO_TIME_LIMIT:
        found["seconds_left"] = max(timer.seconds - (now.at - timer.began.at).total_seconds(), 0)
    stepped_at = row["created_at"] + timedelta(
        seconds=state.server_ms / 1000 + state.credited_seconds
    )
    silence = session.context.now() - max(stepped_at, row["heard_at"] or stepped_at)
    if question.mode == "exam" and silence >= LOST_AFTER:
        found["silent_seconds"] = silence.total_seconds()
    return found


async def watch(context: Context, caller: Actor, class_id: UUID, assignment_id: UUID) -> Live:
    row = await assignments.find_row(context, caller, class_id, assignment_id)
    every = await assignments.terms_of(
        context, row, await roster.members(context, caller, class_id)
    )
    book = await marks.read(context, [assignment_id])
    running, now = await _running(context, assignment_id), await context.uptime.read(context)
    await record_alone(context, caller, "assignment.watch", assignment_id)

    def line(terms: Terms) -> LivePupil:
        attempts = book.of(assignment_id, terms.pupil.id).attempts
        session, latest = running.get(terms.pupil.id), attempts[-1] if attempts else None
        return LivePupil(
            pupil=terms.pupil,
            standing="running" if session else marks.standing_of(latest),
            is_admitted=terms.is_admitted or bool(attempts),
            extra_seconds=terms.extra_seconds,
            **(_progress(session, now) if session else {}),
        )

    return Live(pupils=list(map(line, every)))
