"""Participants' links, and all that ends them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from fastapi import Depends
from sqlalchemy import ColumnElement, RowMapping, Update, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.auth.own_tokens import OwnToken
from halfsplit_api.access.restores import holds
from halfsplit_api.base import tokens
from halfsplit_api.base.context import AppContext, Context
from halfsplit_api.base.problems import ApiError, NotFound, NotSignedIn
from halfsplit_api.delivery.studies.schemas import VisitLink, VisitToken
from halfsplit_api.delivery.studies.tables import participants, slots, studies, visits, walk_ins
from halfsplit_api.sessions import passes, steps, typed_codes
from halfsplit_api.sessions.passes import PassHolder, Subject
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_api.sessions.tables import sessions

_TOKEN = OwnToken("visit", "the token of a visit's link")


@dataclass(frozen=True)
class Visitor(PassHolder):
    """The holder of one visit's link."""

    id: UUID
    study_id: UUID
    visit: int
    way_back = "&visit=1"


async def links_to(
    context: Context,
    connection: AsyncConnection,
    maker: Actor,
    people: Sequence[UUID],
    origin: str,
) -> dict[UUID, list[VisitLink]]:
    """The maker's own link to each visit of these participants, in order."""
    await passes.take_turn(connection, people)
    theirs = select(*visits.primary_key).where(visits.c.participant_id.in_(people))
    found = await connection.execute(theirs.order_by(visits.c.visit))
    holders: dict[Subject, UUID | None] = {
        Subject("visit", row.participant_id, row.visit): row.participant_id for row in found
    }
    links: dict[UUID, list[VisitLink]] = {person: [] for person in people}
    for subject, issued in (await passes.issue_all(context, connection, maker, holders)).items():
        link = f"{origin}/visit#{issued.token(context)}"
        code = typed_codes.code_of(context, issued)
        links[subject.id].append(VisitLink(visit=subject.visit, link=link, entry_code=code))
    return links


async def token_for(context: Context, code: str, network: str) -> VisitToken:
    found = await typed_codes.throttled(
        context, network, lambda: typed_codes.pass_with(context, "visit", code)
    )
    await holds.check(context, found.organisation_id)
    return VisitToken(token=found.token(context))


async def admit(
    context: Context, connection: AsyncConnection, participant_id: UUID, visit: int
) -> RowMapping:
    """The participant's row, if this visit's links work now."""
    found = await connection.execute(
        select(participants, studies.c.organisation_id, studies.c.archived, visits.c.closes_at)
        .join_from(participants, studies)
        .join(visits)
        .where(participants.c.id == participant_id, visits.c.visit == visit)
    )
    if (row := found.mappings().first()) is None:
        raise tokens.invalid_token()
    if row["withdrawn_at"]:
        raise NotSignedIn("withdrawn", "This participant has withdrawn from the study.")
    if row["archived"] or row["closes_at"] <= context.now():
        raise tokens.expired_token()
    return row


async def visitor_with(context: AppContext, token: Annotated[str, Depends(_TOKEN)]) -> Visitor:
    claims = _TOKEN.claims(context, token)
    held, visit = await passes.admit(context, claims), claims["visit"]
    async with context.database.read() as connection:
        row = await admit(context, connection, held.subject.id, visit)
    ids = row["id"], row["organisation_id"], row["study_id"]
    return Visitor("participant", *ids, visit, pass_id=held.id)


VisitCaller = Annotated[Visitor, Depends(visitor_with)]


async def lock_participant(
    connection: AsyncConnection, actor: Actor, study_id: UUID, participant_id: UUID
) -> RowMapping:
    """With the study's protocol."""
    person = (
        select(participants, studies.c.protocol)
        .join_from(participants, studies)
        .where(participants.c.id == participant_id, studies.c.id == study_id, actor.sees(studies))
    )
    await passes.take_turn(connection, person.with_only_columns(participants.c.id))
    found = await connection.execute(person)
    if (row := found.mappings().first()) is None:
        raise NotFound("participant")
    return row


def update_visit(participant_id: UUID, visit: int) -> Update:
    return visits.update().where(visits.c.participant_id == participant_id, visits.c.visit == visit)


async def shut_out_devices(connection: AsyncConnection, *whose: ColumnElement[bool]) -> None:
    """Revokes the session tokens of the slots that match."""
    begun = select(slots.c.session_id).join_from(slots, participants).where(*whose)
    await passes.shut_out(connection, begun)


async def reissue(
    context: Context, caller: Actor, study_id: UUID, participant_id: UUID, visit: int
) -> None:
    async with context.database.write() as connection:
        await lock_participant(connection, caller, study_id, participant_id)
        this_one = select(visits).filter_by(participant_id=participant_id, visit=visit)
        if (await connection.execute(this_one)).first() is None:
            raise NotFound("visit")
        await passes.revoke(connection, Subject("visit", participant_id, visit).passes)
        # Or whoever had the old link's return code would get a new one.
        theirs = walk_ins.update().filter_by(participant_id=participant_id)
        await connection.execute(theirs.values(return_index=None))
        await record(context, connection, caller, "participant.link", participant_id, visit=visit)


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


async def was_cut_short_by_withdrawal(session: StoredSession) -> bool:
    if session.state.stopped_because != "refusal":
        return False
    its_person = select(participants.c.id).join(slots).where(slots.c.session_id == session.id)
    had_left = participants.c.withdrawn_at <= session.row["ended_at"]
    return await session.context.database.first(its_person.where(had_left)) is not None
