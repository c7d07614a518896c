"""When each visit may be taken.

Later visits count their days from when the first began, or from its closing if it was missed.
"""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.delivery.studies import access
from halfsplit_api.delivery.studies.progress import visits_at
from halfsplit_api.delivery.studies.protocol import PlannedVisit, Protocol
from halfsplit_api.delivery.studies.schemas import Window
from halfsplit_api.delivery.studies.tables import slots, visits
from halfsplit_engine.contract import formats


def _window(planned: PlannedVisit, since: datetime, is_certain: bool) -> dict[str, Any]:
    opens_at = since + timedelta(days=planned.opens_day)
    return {
        "opens_at": opens_at if is_certain else None,
        "opens_if_missed_at": None if is_certain else opens_at,
        "closes_at": since + timedelta(days=planned.closes_day),
    }


def planned_windows(protocol: Protocol, enrolled_at: datetime) -> list[dict[str, Any]]:
    first = _window(protocol.visits[0], enrolled_at, True)
    return [first, *(_window(later, first["closes_at"], False) for later in protocol.visits[1:])]


async def time_later_visits(
    connection: AsyncConnection,
    protocol: Protocol,
    participant_id: UUID,
    first_visit: datetime,
    has_begun: bool,
) -> None:
    """Leaves alone whatever a researcher has set."""
    untimed = select(visits).filter_by(participant_id=participant_id, opens_at=None)
    for row in (await connection.execute(untimed)).mappings().all():
        window = _window(protocol.visits[row["visit"] - 1], first_visit, has_begun)
        if row["closing_chosen"]:
            del window["closes_at"]
        await connection.execute(access.update_visit(participant_id, row["visit"]).values(window))


async def _standing(
    connection: AsyncConnection, participant_id: UUID, visit: int, now: datetime
) -> RowMapping:
    this_one = visits.c.participant_id == participant_id, visits.c.visit == visit
    if (
        row := (await connection.execute(visits_at(now).where(*this_one))).mappings().first()
    ) is None:
        raise NotFound("visit")
    return row


async def move(
    context: Context, caller: Actor, study_id: UUID, participant_id: UUID, visit: int, to: Window
) -> None:
    async with context.database.write() as connection:
        person = await access.lock_participant(connection, caller, study_id, participant_id)
        protocol, now = formats.read(Protocol, person["protocol"]), context.now()
        before = await _standing(connection, participant_id, visit, now)
        changes = {end: at for end, at in to if at and at != before[end]}
        if not changes:
            return
        opens_at, closes_at = to.opens_at or before["opens_at"], to.closes_at or before["closes_at"]
        earliest = opens_at or now + timedelta(days=protocol.visits[visit - 1].opens_day)
        if closes_at <= earliest:
            detail = f"It must close after {earliest:%Y-%m-%d %H:%M %z}, its earliest opening."
            raise ApiError(422, "closes_before_opening", detail)
        chosen = {"closing_chosen": True} if "closes_at" in changes else {}
        await connection.execute(
            access.update_visit(participant_id, visit).values(changes | chosen)
        )
        # A task under way goes on, unless the visit is now shut.
        if not earliest <= now < closes_at:
            theirs = slots.c.participant_id == participant_id, slots.c.visit == visit
            await access.shut_out_devices(connection, *theirs)
        if visit == 1:
            await time_later_visits(connection, protocol, participant_id, closes_at, False)
        moved = to.model_dump(mode="json", include=set(changes)) | {"visit": visit}
        await record(context, connection, caller, "participant.window", participant_id, **moved)
