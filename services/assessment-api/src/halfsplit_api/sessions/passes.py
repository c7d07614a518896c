"""Passes: every link that a test-taker gets, and the one way to end it.

A pass has a holder, a subject that it opens, and a maker. Its token names the subject and the
pass's number, and works while the pass's row exists. A pass lets devices in to sessions with
session tokens, and ending it shuts those devices out too.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar, Self
from uuid import UUID, uuid4

from sqlalchemy import ColumnElement, Select, bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import Account, Actor, kept_for_each_caller
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.access.users.tables import users
from halfsplit_api.base import tokens
from halfsplit_api.base.context import Context
from halfsplit_api.sessions.tables import admissions, passes, sessions

# The row says when a pass ends. So a window can move, and a link printed again is the same.
_NEVER = datetime(2200, 1, 1, tzinfo=UTC)
# A link that is handed out has at least this long to run.
_LEAST_LIFE = timedelta(days=30)

_LOCKED = select(test_takers.c.id).order_by(test_takers.c.id).with_for_update(key_share=True)
_ADD = passes.insert()
_OF_SUBJECTS = (
    select(passes)
    .where(passes.c.subject.in_(bindparam("subjects")))
    .where(passes.c.expires_at.is_(None) | (passes.c.expires_at > bindparam("until")))
    .order_by(passes.c.created_at.desc(), passes.c.id)
)
_GENERATION = select(sessions.c.token_generation).filter_by(id=bindparam("session"))


@dataclass(frozen=True)
class Subject:
    """What a pass opens: a session, a sitting, a training plan, a pupil's quizzes or a visit."""

    purpose: tokens.Purpose
    id: UUID
    visit: int | None = None

    @classmethod
    def named_by(cls, claims: tokens.Claims) -> Self:
        return cls(claims["aud"], UUID(claims["sub"]), claims.get("visit"))

    @classmethod
    def with_key(cls, purpose: tokens.Purpose, key: str) -> Self:
        subject, _, visit = key.partition("/")
        return cls(purpose, UUID(subject), int(visit) if visit else None)

    @property
    def key(self) -> str:
        return self.id.hex if self.visit is None else f"{self.id.hex}/{self.visit}"

    @property
    def passes(self) -> ColumnElement[bool]:
        return (passes.c.purpose == self.purpose) & (passes.c.subject == self.key)


@dataclass(frozen=True)
class Pass:
    id: UUID
    subject: Subject
    number: int
    organisation_id: UUID
    expires_at: datetime | None

    @classmethod
    def of(cls, subject: Subject, row: Any) -> Self:
        return cls(row["id"], subject, row["number"], row["organisation_id"], row["expires_at"])

    def token(self, context: Context, until: datetime | None = None, **more: str) -> str:
        subject, expires_at = self.subject, until or self.expires_at or _NEVER
        visit = {} if subject.visit is None else {"visit": subject.visit}
        return tokens.sign(
            context, subject.purpose, subject.id.hex, expires_at, gen=self.number, **visit, **more
        )


@dataclass(frozen=True)
class PassHolder(Actor):
    """Whoever came with a pass's token."""

    pass_id: UUID = field(kw_only=True)
    # Added to a session's link. It tells the runner which page to return to afterwards.
    way_back: ClassVar[str] = ""


async def take_turn(connection: AsyncConnection, holders: Sequence[UUID] | Select[Any]) -> bool:
    """Whatever gives or ends someone's access takes this lock first. False if nobody is left."""
    return bool((await connection.execute(_LOCKED.where(test_takers.c.id.in_(holders)))).all())


def _made_by(maker: Actor) -> dict[str, UUID | None]:
    return {
        "created_by": maker.user_id,
        "api_key_id": maker.id if maker.kind == "api_key" else None,
    }


@kept_for_each_caller
def _made_earlier(maker: Actor) -> Select[Any]:
    return _OF_SUBJECTS.filter_by(**_made_by(maker))


async def issue_all(
    context: Context,
    connection: AsyncConnection,
    maker: Actor,
    holders: dict[Subject, UUID | None],
    life: timedelta | None = None,
) -> dict[Subject, Pass]:
    """The maker's own pass to each subject, which is the same each time until it ends.

    Colleagues have passes of their own, so that one's can end with their access.
    """
    now, made_by = context.now().replace(microsecond=0), _made_by(maker)
    wanted = {(subject.purpose, subject.key): subject for subject in holders}
    theirs = await connection.execute(
        _made_earlier(maker), {"subjects": [key for _, key in wanted], "until": now + _LEAST_LIFE}
    )
    rows: dict[Any, Any] = {(row["purpose"], row["subject"]): row for row in theirs.mappings()}
    new = {
        (purpose, key): {
            "id": uuid4(),
            "organisation_id": maker.organisation_id,
            "test_taker_id": holders[subject],
            "purpose": purpose,
            "subject": key,
            # Random, so that no later pass revives an ended one's token, even after a restore.
            "number": secrets.randbits(53),
            "created_at": now,
            "expires_at": life and now + life,
            **made_by,
        }
        for (purpose, key), subject in wanted.items()
        if (purpose, key) not in rows
    }
    if new:
        await connection.execute(_ADD, list(new.values()))
    rows |= new
    return {subject: Pass.of(subject, rows[name]) for name, subject in wanted.items()}


async def issue(
    context: Context,
    connection: AsyncConnection,
    maker: Actor,
    subject: Subject,
    holder: UUID | None,
    life: timedelta | None = None,
) -> Pass:
    return (await issue_all(context, connection, maker, {subject: holder}, life))[subject]


async def find(
    connection: AsyncConnection, subject: Subject, *which: ColumnElement[bool]
) -> Pass | None:
    found = await connection.execute(select(passes).where(subject.passes, *which))
    row = found.mappings().first()
    return Pass.of(subject, row) if row else None


async def admit(context: Context, claims: tokens.Claims) -> Pass:
    """The pass that a verified token names, if it works now."""
    async with context.database.read() as connection:
        found = await find(connection, Subject.named_by(claims), passes.c.number == claims["gen"])
    if found is None:
        raise tokens.invalid_token()
    if found.expires_at and found.expires_at <= context.now():
        raise tokens.expired_token()
    return found


async def confirm(connection: AsyncConnection, holder: PassHolder) -> None:
    """After `take_turn`, since the pass may have ended while the request waited."""
    if await connection.scalar(select(passes.c.id).where(passes.c.id == holder.pass_id)) is None:
        raise tokens.invalid_token()


async def let_in(
    context: Context,
    connection: AsyncConnection,
    actor: Actor,
    session_id: UUID,
    holder: UUID | None,
) -> int:
    """The generation for a session token, which ends with the actor's pass.

    An examiner or an app that asks for one makes a pass to that session alone.
    """
    if isinstance(actor, PassHolder):
        pass_id = actor.pass_id
    else:
        subject = Subject("session", session_id)
        pass_id = (await issue(context, connection, actor, subject, holder)).id
    admitted = {"pass_id": pass_id, "session_id": session_id}
    await connection.execute(context.database.insert_if_new(admissions), admitted)
    return int((await connection.execute(_GENERATION, {"session": session_id})).scalar_one())


def admitted_by(*which: ColumnElement[bool]) -> Select[Any]:
    """The sessions that these passes have let a device in to."""
    return select(admissions.c.session_id).join(passes).where(*which).correlate(None)


async def shut_out(connection: AsyncConnection, session_ids: Sequence[UUID] | Select[Any]) -> None:
    """Ends these sessions' tokens. A pass that still works can get new ones."""
    revoked = {"token_generation": sessions.c.token_generation + 1}
    await connection.execute(
        sessions.update().where(sessions.c.id.in_(session_ids)).values(revoked)
    )


async def revoke(connection: AsyncConnection, *which: ColumnElement[bool]) -> None:
    """Ends these passes, and the session tokens that they gave out. Call `take_turn` first."""
    await shut_out(connection, admitted_by(*which))
    ended = select(passes.c.id).where(*which)
    await connection.execute(admissions.delete().where(admissions.c.pass_id.in_(ended)))
    await connection.execute(passes.delete().where(*which))


async def revoke_unseen(connection: AsyncConnection, maker_id: UUID) -> None:
    """Whoever made a link has a copy, so it ends when they can no longer test its holder."""
    maker = (await connection.execute(select(users).filter_by(id=maker_id))).one()
    unseen = [passes.c.created_by == maker_id]
    if maker.active and maker.role != "reader":
        account = Account("user", maker_id, maker.organisation_id, maker.role)
        # Not `~`, since the rule is NULL for a pass that has no holder.
        unseen.append(account.sees(passes).is_not(True))
    await take_turn(connection, select(passes.c.test_taker_id).where(*unseen))
    await revoke(connection, *unseen)
