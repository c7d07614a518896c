"""Participants' links, and all that ends them."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any
from uuid import UUID

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import ColumnElement, RowMapping, Update, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base import tokens
from halfsplit_api.base.context import AppContext, Context
from halfsplit_api.base.problems import ApiError, Forbidden, NotFound, NotSignedIn
from halfsplit_api.delivery.studies.protocol import Protocol
from halfsplit_api.delivery.studies.schemas import VisitLink, Window
from halfsplit_api.delivery.studies.tables import participants, slots, studies, visits
from halfsplit_api.sessions import steps
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract import formats

# A link expires with its visit's window, which is read from the database on every request. So
# moving a window needs no new link, and a sheet that is printed again has the same codes.
_NEVER = datetime(2200, 1, 1, tzinfo=UTC)

_scheme = HTTPBearer(scheme_name="visitToken", auto_error=False)


@dataclass(frozen=True)
class Visitor(Actor):
    """The holder of one visit's link."""

    id: UUID
    study_id: UUID
    visit: int
    generation: int


def link_to(context: Context, visit: RowMapping, origin: str) -> VisitLink:
    claims = {"visit": visit["visit"], "gen": visit["link_generation"]}
    token = tokens.sign(context, "visit", visit["participant_id"].hex, _NEVER, **claims)
    return VisitLink(visit=visit["visit"], link=f"{origin}/visit#{token}")


async def admit(
    context: Context, connection: AsyncConnection, participant_id: UUID, visit: int, generation: int
) -> RowMapping:
    """The participant's row, if this link works now."""
    found = await connection.execute(
        select(participants, studies.c.organisation_id, studies.c.archived, visits.c.closes_at)
        .join_from(participants, studies)
        .join(visits)
        .where(participants.c.id == participant_id)
        .where(visits.c.visit == visit, visits.c.link_generation == generation)
    )
    if (row := found.mappings().first()) is None:
        raise tokens.invalid_token()
    if row["withdrawn_at"]:
        raise NotSignedIn("withdrawn", "This participant has withdrawn from the study.")
    if row["archived"] or row["closes_at"] <= context.now():
        raise tokens.expired_token()
    return row


async def visitor_with(context: Context, token: str) -> Visitor:
    claims = tokens.verify(context, token, "visit", "access", "session")
    if claims["aud"] != "visit":
        raise Forbidden("This is for the token in a visit's link only.")
    link = claims["visit"], claims["gen"]
    async with context.database.read() as connection:
        row = await admit(context, connection, UUID(claims["sub"]), *link)
    return Visitor("participant", row["id"], row["organisation_id"], row["study_id"], *link)


async def _visitor(
    context: AppContext, header: Annotated[HTTPAuthorizationCredentials | None, Depends(_scheme)]
) -> Visitor:
    if header is None:
        raise NotSignedIn("not_signed_in", "Send the link's token in the Authorization header.")
    return await visitor_with(context, header.credentials)


VisitCaller = Annotated[Visitor, Depends(_visitor)]


async def lock_participant(
    connection: AsyncConnection, actor: Actor, study_id: UUID, participant_id: UUID
) -> RowMapping:
    """With the study's protocol. Whatever gives or ends one person's access takes turns here."""
    found = await connection.execute(
        select(participants, studies.c.protocol)
        .join_from(participants, studies)
        .where(participants.c.id == participant_id, studies.c.id == study_id, actor.sees(studies))
        .with_for_update(of=participants, key_share=True)
    )
    if (row := found.mappings().first()) is None:
        raise NotFound("participant")
    return row


def update_visit(participant_id: UUID, visit: int) -> Update:
    return visits.update().where(visits.c.participant_id == participant_id, visits.c.visit == visit)


async def shut_out_devices(connection: AsyncConnection, *whose: ColumnElement[bool]) -> None:
    """Revokes the session tokens of the slots that match."""
    begun = select(slots.c.session_id).join_from(slots, participants).where(*whose)
    revoked = {"token_generation": sessions.c.token_generation + 1}
    await connection.execute(sessions.update().where(sessions.c.id.in_(begun)).values(revoked))


async def _change_visit(
    connection: AsyncConnection, participant_id: UUID, visit: int, **values: Any
) -> RowMapping:
    """Returns the visit as it was."""
    this_one = visits.c.participant_id == participant_id, visits.c.visit == visit
    before = (await connection.execute(select(visits).where(*this_one))).mappings().first()
    if before is None:
        raise NotFound("visit")
    await connection.execute(update_visit(participant_id, visit).values(values))
    return before


async def reissue(
    context: Context, caller: Actor, study_id: UUID, participant_id: UUID, visit: int
) -> None:
    async with context.database.write() as connection:
        await lock_participant(connection, caller, study_id, participant_id)
        generation = visits.c.link_generation + 1
        await _change_visit(connection, participant_id, visit, link_generation=generation)
        await shut_out_devices(
            connection, participants.c.id == participant_id, slots.c.visit == visit
        )
        await record(context, connection, caller, "participant.link", participant_id, visit=visit)


async def move_window(
    context: Context, caller: Actor, study_id: UUID, participant_id: UUID, visit: int, to: Window
) -> None:
    async with context.database.write() as connection:
        person = await lock_participant(connection, caller, study_id, participant_id)
        before = await _change_visit(connection, participant_id, visit, **dict(to))
        if to.closes_at < before["closes_at"] or to.opens_at > context.now():
            theirs = participants.c.id == participant_id, slots.c.visit == visit
            await shut_out_devices(connection, *theirs)
        if visit == 1:
            protocol = formats.read(Protocol, person["protocol"])
            await time_later_visits(connection, protocol, participant_id, to.closes_at, False)
        moved = to.model_dump(mode="json") | {"visit": visit}
        await record(context, connection, caller, "participant.window", participant_id, **moved)


async def time_later_visits(
    connection: AsyncConnection,
    protocol: Protocol,
    participant_id: UUID,
    first_visit: datetime,
    has_begun: bool,
) -> None:
    """Leaves alone a window that an examiner has set."""
    for number, planned in enumerate(protocol.visits[1:], 2):
        opens_at = first_visit + timedelta(days=planned.opens_day) if has_begun else None
        closes_at = first_visit + timedelta(days=planned.closes_day)
        untimed = update_visit(participant_id, number).where(visits.c.opens_at.is_(None))
        await connection.execute(untimed.values(opens_at=opens_at, closes_at=closes_at))


async def withdraw(context: Context, actor: Actor, study_id: UUID, participant_id: UUID) -> None:
    this_one = participants.c.id == participant_id
    async with context.database.write() as connection:
        person = await lock_participant(connection, actor, study_id, participant_id)
        if person["withdrawn_at"] is None:
            update = participants.update().where(this_one)
            await connection.execute(update.values(withdrawn_at=context.now()))
            await shut_out_devices(connection, this_one)
            await record(context, connection, actor, "participant.withdraw", participant_id)
    running = select(slots.c.session_id).join_from(slots, sessions)
    running = running.where(
        slots.c.participant_id == participant_id, sessions.c.status == "running"
    )
    for row in await context.database.all(running):
        # The withdrawal stands even if the engine is away, or a last step got in first.
        with suppress(ApiError):
            await steps.stop(context, actor, row["session_id"], "refusal")
