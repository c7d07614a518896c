"""Marks that go back to a platform. A change only says that a mark is due, and a job sends it."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

import httpx
from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, RowMapping, Select, Update, bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.base import outbound
from halfsplit_api.base.context import Context
from halfsplit_api.base.events import Event
from halfsplit_api.base.handshakes import new_secret
from halfsplit_api.base.jobs.retries import next_try
from halfsplit_api.base.jobs.running import Attempt
from halfsplit_api.base.storage.columns import UtcDateTime
from halfsplit_api.base.storage.database import Change
from halfsplit_api.catalogue.names import is_bank
from halfsplit_api.delivery.classes import marks as class_marks
from halfsplit_api.delivery.classes import schedule
from halfsplit_api.delivery.classes.lms.claims import SCORE_SCOPE
from halfsplit_api.delivery.classes.lms.stored import StoredPlatform
from halfsplit_api.delivery.classes.lms.tables import links, marks, platforms
from halfsplit_api.delivery.classes.tables import assignments, quiz_attempts
from halfsplit_engine.contract.base import Schema

JOB = "lms_marks"
_WHILE_HELD = timedelta(minutes=5)
_WITH_ONE_TOKEN = 100
_FINAL = {"http_400", "http_422"}  # Moodle's and Canvas's word for someone who is no student
_SCORE_JSON = "application/vnd.ims.lis.v1.score+json"
_HAS_COLUMN = (links.c.assignment_id == marks.c.assignment_id) & links.c.line_item.is_not(None)


class _Sent(Schema):
    user_id: str  # the platform's own, which a score must name
    percent: int | None = None
    is_confirmed: bool = True  # If not, the platform may hold this one or the one before.
    at: datetime | None = None


class _Access(BaseModel):
    access_token: str = Field(pattern=r"^[!-~]+$")


def _made_due(at: Any) -> Update:
    return marks.update().values(due_at=at, queued_at=at, tries=0, changes=marks.c.changes + 1)


_OF_SESSION = _made_due(bindparam("now", type_=UtcDateTime)).where(
    marks.c.pupil_id == bindparam("pupil"),
    marks.c.assignment_id.in_(
        select(quiz_attempts.c.assignment_id).filter_by(session_id=bindparam("session"))
    ),
)


def note(event: Event) -> list[Change]:
    whose = {"now": event.at, "pupil": event.test_taker_id, "session": event.session_id}
    return [(_OF_SESSION, whose)] if is_bank(str(event.more.get("instrument"))) else []


async def note_change(context: Context, connection: AsyncConnection, **whose: UUID) -> None:
    await connection.execute(_made_due(context.now()).filter_by(**whose))


def of_platform(platform_id: UUID) -> ColumnElement[bool]:
    return marks.c.assignment_id.in_(
        select(links.c.assignment_id).filter_by(platform_id=platform_id)
    )


def has_column(platform_id: UUID) -> ColumnElement[bool]:
    """A link that is not graded has nowhere to send its marks."""
    return select(links).filter_by(platform_id=platform_id).where(_HAS_COLUMN).exists()


async def retry_failed(
    context: Context, connection: AsyncConnection, which: ColumnElement[bool]
) -> int:
    failed = _made_due(context.now()).where(which, marks.c.failure.is_not(None))
    return (await connection.execute(failed)).rowcount


def _place(row: RowMapping | dict[str, UUID]) -> str:
    return f"{row['assignment_id']}/{row['pupil_id']}"


async def follow(
    context: Context, connection: AsyncConnection, assignment_id: UUID, pupil_id: UUID, user_id: str
) -> None:
    """It is due at once, since the teacher may have given a mark before the first launch."""
    key, now = {"assignment_id": assignment_id, "pupil_id": pupil_id}, context.now()
    sent = context.keys.seal(marks.c.sent, _place(key), _Sent(user_id=user_id))
    row = {**key, "sent": sent, "changes": 0, "tries": 0, "queued_at": now, "due_at": now}
    await connection.execute(context.database.upsert(marks).values(row).on_conflict_do_nothing())


def waiting(context: Context) -> Select[Any]:
    query = select(platforms.c.id).join(links).join(marks, _HAS_COLUMN)
    return query.where(marks.c.due_at <= context.now())


class _Sender:
    def __init__(self, platform: StoredPlatform) -> None:
        self.platform, self.context = platform, platform.context
        self._access: _Access | outbound.CallFailed | None = None

    async def _token(self) -> str:
        """A platform that refuses one is not asked again for each mark."""
        registered = self.platform.registered
        if self._access is None:
            who = {"sub": registered.client_id, "aud": registered.token_url, "jti": new_secret()}
            form = {
                "grant_type": "client_credentials",
                "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
                "client_assertion": self.platform.sign(who),
                "scope": SCORE_SCOPE,
            }
            try:
                self._access = await outbound.fetch(
                    self.context, _Access, "POST", registered.token_url, data=form
                )
            except outbound.CallFailed as error:
                self._access = outbound.CallFailed(f"token_{error.cause}", error.problem.detail)
        if isinstance(self._access, outbound.CallFailed):
            raise self._access
        return self._access.access_token

    async def _post(self, line_item: str, sent: _Sent) -> None:
        has_mark, url = sent.percent is not None, httpx.URL(line_item)
        score = {
            "userId": sent.user_id,
            "timestamp": sent.at and sent.at.isoformat(timespec="milliseconds"),
            "activityProgress": "Completed" if has_mark else "Initialized",
            "gradingProgress": "FullyGraded" if has_mark else "NotReady",
            **({"scoreGiven": sent.percent, "scoreMaximum": 100} if has_mark else {}),
            # Or a regrade would spend one of the attempts that Canvas allows.
            "https://canvas.instructure.com/lti/submission": {"new_submission": False},
        }
        path, mark, query = url.raw_path.partition(b"?")
        address = str(url.copy_with(raw_path=path.rstrip(b"/") + b"/scores" + mark + query))
        headers = {"authorization": f"Bearer {await self._token()}", "content-type": _SCORE_JSON}
        await outbound.call(self.context, "POST", address, json=score, headers=headers)

    async def _store(self, row: RowMapping, sent: _Sent, **outcome: Any) -> None:
        ours = marks.update().filter_by(
            assignment_id=row["assignment_id"], pupil_id=row["pupil_id"]
        )
        sealed = self.context.keys.seal(marks.c.sent, _place(row), sent)
        async with self.context.database.write() as connection:
            await connection.execute(ours.values(sent=sealed))
            if outcome:
                await connection.execute(ours.filter_by(changes=row["changes"]).values(outcome))

    async def send(self, row: RowMapping) -> None:
        context, now = self.context, self.context.now()
        assignment_id, pupil_id = row["assignment_id"], row["pupil_id"]
        last = context.keys.open(marks.c.sent, _place(row), row["sent"], _Sent)
        book = await class_marks.read(context, [assignment_id], pupil_id)
        if book.unreadable:  # It must not pass for a mark that was taken away.
            return await self._store(row, last, due_at=None, failure="unreadable")
        entry = book.of(assignment_id, pupil_id)
        percent = mark.percent if (mark := entry.mark(entry.counted(row["counted"]))) else None
        if last.is_confirmed and percent == last.percent:
            return await self._store(row, last, due_at=None, failure=None)
        if not row["marks_released"]:
            later = now + _WHILE_HELD
            return await self._store(row, last, due_at=later, queued_at=later)
        # Moodle takes a score only if it is a whole second later than the one before.
        at = max(now, last.at + timedelta(seconds=1)) if last.at else now
        sent = _Sent(user_id=last.user_id, percent=percent, is_confirmed=False, at=at)
        await self._store(row, sent)
        try:
            await self._post(row["line_item"], sent)
        except outbound.CallFailed as error:
            tries = row["tries"] + 1
            due_at = None if error.cause in _FINAL else next_try(now, row["queued_at"], tries)
            return await self._store(row, sent, due_at=due_at, tries=tries, failure=error.cause)
        confirmed = sent.model_copy(update={"is_confirmed": True})
        return await self._store(row, confirmed, due_at=None, failure=None)


async def work(job: Attempt) -> None:
    context = job.context
    platform = await StoredPlatform.find(context, job.id)
    while rows := await context.database.all(
        select(marks, links.c.line_item, assignments.c.counted, *schedule.releases(context.now()))
        .join_from(marks, assignments)
        .join(links, _HAS_COLUMN)
        .where(links.c.platform_id == job.id, marks.c.due_at <= context.now())
        .order_by(marks.c.due_at)
        .limit(_WITH_ONE_TOKEN)
    ):
        sender = _Sender(platform)
        for row in rows:
            await sender.send(row)
