"""What a participant can do: consent, and take one visit's battery in order."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from uuid import UUID

from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.delivery.studies import access
from halfsplit_api.delivery.studies.access import Visitor
from halfsplit_api.delivery.studies.progress import progress_of, visits_at
from halfsplit_api.delivery.studies.schemas import VisitHome, VisitObstacle
from halfsplit_api.delivery.studies.stored import StoredStudy, find_study
from halfsplit_api.delivery.studies.tables import participants, slots, visits
from halfsplit_api.sessions import creation, links
from halfsplit_api.sessions.schemas import SessionChoices, SessionTicket
from halfsplit_api.sessions.tables import sessions

# A task that is under way when the window closes may still be finished.
TIME_TO_FINISH = timedelta(hours=2)

_OBSTACLES: dict[VisitObstacle, str] = {
    "visit_done": "Every task of this visit has ended.",
    "visit_not_open": "This visit's window has not opened yet.",
    "earlier_visit_open": "Finish the earlier visit first.",
    "consent_needed": "Consent comes before any task.",
}


@dataclass(frozen=True)
class _Standing:
    person: RowMapping
    visit: RowMapping
    earlier: list[RowMapping]
    now: datetime

    @property
    def resuming(self) -> bool:
        return bool(self.visit["position"] > self.visit["tasks_ended"])

    @property
    def obstacle(self) -> VisitObstacle | None:
        if self.visit["state"] == "done":
            return "visit_done"
        if self.visit["opens_at"] is None or self.now < self.visit["opens_at"]:
            return "visit_not_open"
        if any(each["state"] != "done" and self.now < each["closes_at"] for each in self.earlier):
            return "earlier_visit_open"
        return None if self.person["consented_at"] else "consent_needed"

    def check(self) -> None:
        if code := self.obstacle:
            raise ApiError(409, code, _OBSTACLES[code])


async def _standing(context: Context, connection: AsyncConnection, visitor: Visitor) -> _Standing:
    person = await access.admit(context, connection, visitor.id, visitor.visit, visitor.generation)
    now = context.now()
    so_far = visits_at(now).where(participants.c.id == visitor.id, visits.c.visit <= visitor.visit)
    *earlier, visit = (await connection.execute(so_far.order_by(visits.c.visit))).mappings()
    return _Standing(person, visit, earlier, now)


async def _locked(context: Context, connection: AsyncConnection, visitor: Visitor) -> _Standing:
    await access.lock_participant(connection, visitor, visitor.study_id, visitor.id)
    return await _standing(context, connection, visitor)


async def home(context: Context, visitor: Visitor) -> VisitHome:
    study = await find_study(context, visitor, visitor.study_id)
    async with context.database.read() as connection:
        standing = await _standing(context, connection, visitor)
    battery = study.protocol.batteries(standing.person["schedule"])[visitor.visit - 1]
    return VisitHome(
        **dict(progress_of(standing.visit)),
        title=study.row["title"],
        code=(await test_takers.find(context, visitor, visitor.id)).code,
        language=study.protocol.language,
        visit_count=len(study.protocol.visits),
        consent=study.protocol.consent,
        consented_at=standing.person["consented_at"],
        instruments=[task.instrument for task in battery],
        resuming=standing.resuming,
        obstacle=standing.obstacle,
    )


async def consent(context: Context, visitor: Visitor, version: str) -> None:
    study = await find_study(context, visitor, visitor.study_id)
    if version != study.protocol.consent.version:
        raise ApiError(409, "wrong_consent_version", "This is not the study's consent text.")
    async with context.database.write() as connection:
        if (await _locked(context, connection, visitor)).person["consented_at"] is None:
            update = participants.update().where(participants.c.id == visitor.id)
            await connection.execute(
                update.values(consent_version=version, consented_at=context.now())
            )
            action = "participant.consent"
            await record(context, connection, visitor, action, visitor.id, version=version)


async def open_task(context: Context, visitor: Visitor, origin: str) -> SessionTicket:
    """The task under way, or else the next."""
    study = await find_study(context, visitor, visitor.study_id)
    async with context.database.read() as connection:
        seen = await _standing(context, connection, visitor)
    seen.check()
    prepared = None if seen.resuming else await _prepare(context, visitor, study, seen)
    async with context.database.write() as connection:
        standing = await _locked(context, connection, visitor)
        standing.check()
        # Another device may have begun this slot meanwhile. Then both get that session.
        session_id = standing.visit["session_id"]
        if prepared and standing.visit["position"] == seen.visit["position"]:
            session_id = await _begin(context, connection, visitor, study, standing, prepared)
        else:
            await record(context, connection, visitor, "session.token", session_id)
        current = select(sessions.c.token_generation).where(sessions.c.id == session_id)
        generation = (await connection.execute(current)).scalar_one()
    limits = standing.visit["closes_at"], TIME_TO_FINISH
    token = links.mint(context, session_id, origin, generation, limits)
    return SessionTicket(id=session_id, language=study.protocol.language, **dict(token))


async def _prepare(
    context: Context, visitor: Visitor, study: StoredStudy, standing: _Standing
) -> creation.Prepared:
    battery = study.protocol.batteries(standing.person["schedule"])[visitor.visit - 1]
    task = battery[standing.visit["position"]]
    taker = await test_takers.find(context, visitor, visitor.id)
    assert study.pins, "a study with participants is frozen"
    if (offer := study.pins.offer(task, taker.age_years)) is None:
        raise ApiError(409, "no_form_for_age", f"{task.instrument} has no form for this age.")
    choices = SessionChoices(**dict(task), language=study.protocol.language)
    prepared = await creation.prepare(context, taker, offer, choices)
    # A skip may go unscored, which would let a participant keep only the easy blocks.
    return replace(prepared, pinned=prepared.pinned.model_copy(update={"device_may_skip": False}))


async def _begin(
    context: Context,
    connection: AsyncConnection,
    visitor: Visitor,
    study: StoredStudy,
    standing: _Standing,
    prepared: creation.Prepared,
) -> UUID:
    session_id = await creation.store(context, connection, visitor, prepared)
    slot = {"position": standing.visit["position"] + 1, "session_id": session_id}
    await connection.execute(
        slots.insert().values(participant_id=visitor.id, visit=visitor.visit, **slot)
    )
    await connection.execute(access.update_visit(visitor.id, visitor.visit).values(slot))
    if (visitor.visit, slot["position"]) == (1, 1):
        await access.time_later_visits(connection, study.protocol, visitor.id, standing.now, True)
    return session_id
