"""What a participant can do: consent, and take one visit's battery in order."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import TestTaker
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.delivery.studies import access, panels, windows
from halfsplit_api.delivery.studies.access import Visitor
from halfsplit_api.delivery.studies.progress import progress_of, visits_at
from halfsplit_api.delivery.studies.schemas import VisitHome, VisitObstacle, VisitProgress
from halfsplit_api.delivery.studies.stored import StoredStudy, find_study
from halfsplit_api.delivery.studies.tables import participants, slots, visits, walk_ins
from halfsplit_api.sessions import creation, passes
from halfsplit_api.sessions.batteries import Battery, BatteryTask
from halfsplit_api.sessions.schemas import SessionTicket
from halfsplit_api.sessions.slots import Slot, next_number
from halfsplit_engine.contract.scores import Device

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
    visit: VisitProgress
    earlier: list[RowMapping]
    now: datetime

    @property
    def obstacle(self) -> VisitObstacle | None:
        if self.visit.state == "done":
            return "visit_done"
        if self.visit.opens_at is None or self.now < self.visit.opens_at:
            return "visit_not_open"
        if any(each["state"] != "done" and self.now < each["closes_at"] for each in self.earlier):
            return "earlier_visit_open"
        return None if self.person["consented_at"] else "consent_needed"


class _Tasks(Battery):
    table = slots
    standing: _Standing  # as last read

    def __init__(self, context: Context, visitor: Visitor, study: StoredStudy) -> None:
        key = {"participant_id": visitor.id, "visit": visitor.visit}
        super().__init__(context, visitor, visitor.id, **key)
        self.number, self.study = visitor.visit, study

    @property
    def battery(self) -> list[BatteryTask]:
        return self.study.protocol.batteries(self.standing.person["schedule"])[self.number - 1]

    async def read(self, connection: AsyncConnection, latest: Slot | None) -> _Standing:
        person = await access.admit(self.context, connection, self.holder, self.number)
        now = self.context.now()
        so_far = visits_at(now).where(
            participants.c.id == self.holder, visits.c.visit <= self.number
        )
        *earlier, row = (await connection.execute(so_far.order_by(visits.c.visit))).mappings()
        visit = progress_of(row)
        # For its participant, a task has not ended while its pleasantness question is open.
        if latest and latest.is_open:
            visit = visit.model_copy(update={"state": "partial", "tasks_ended": latest.number - 1})
        self.standing = _Standing(person, visit, earlier, now)
        return self.standing

    async def check(self, connection: AsyncConnection, latest: Slot | None) -> None:
        standing = await self.read(connection, latest)
        if code := standing.obstacle:
            raise ApiError(409, code, _OBSTACLES[code])
        self.limits = standing.visit.closes_at, TIME_TO_FINISH

    def next_task(self, latest: Slot | None) -> BatteryTask:
        return self.battery[next_number(latest) - 1]

    def has_examiner(self) -> bool:
        return False

    async def prepare_task(self, taker: TestTaker, task: BatteryTask) -> creation.Prepared:
        study = self.study
        assert study.pins, "a study with participants is frozen"
        if (offer := study.pins.offer(task, taker.age_years)) is None:
            raise ApiError(409, "no_form_for_age", f"{task.instrument} has no form for this age.")
        choices = task.choices(study.protocol.language)
        return await creation.prepare(self.context, taker, offer, choices)

    async def entered(
        self, connection: AsyncConnection, number: int, session_id: UUID, resumed: bool
    ) -> None:
        if resumed:
            return
        # A visit that has begun keeps its opening, even if a missed first one is reopened.
        begun = {"position": number, "session_id": session_id}
        this_one = access.update_visit(self.holder, self.number)
        await connection.execute(this_one.values(**begun, opens_at=self.standing.visit.opens_at))
        if (self.number, number) == (1, 1):
            protocol, now = self.study.protocol, self.standing.now
            await windows.time_later_visits(connection, protocol, self.holder, now, True)


async def home(context: Context, visitor: Visitor) -> VisitHome:
    study = await find_study(context, visitor, visitor.study_id)
    tasks = _Tasks(context, visitor, study)
    async with context.database.read() as connection:
        standing = await tasks.read(connection, latest := await tasks.latest(connection))
    theirs = select(walk_ins).filter_by(participant_id=visitor.id)
    walk_in = await context.database.first(theirs) if study.link else None
    ending = None
    if study.link and standing.visit.state == "done":
        panel_id = panels.read_id(context.keys, visitor.id, walk_in["member"] if walk_in else None)
        ending = panels.ending(study.link, visitor.visit, panel_id)
    return VisitHome(
        **dict(standing.visit),
        title=study.row["title"],
        code=(await test_takers.find(context, visitor, visitor.id)).code,
        language=study.protocol.language,
        visit_count=len(study.protocol.visits),
        consent=study.protocol.consent,
        consented_at=standing.person["consented_at"],
        instruments=(instruments := [task.instrument for task in tasks.battery]),
        titles=study.pins.titles(instruments) if study.pins else {},
        resuming=latest is not None and latest.is_open,
        obstacle=standing.obstacle,
        devices=study.protocol.devices,
        by_open_link=walk_in is not None,
        ending=ending,
    )


def check_consent(study: StoredStudy, version: str) -> None:
    if version != study.protocol.consent.version:
        raise ApiError(409, "wrong_consent_version", "This is not the study's consent text.")


async def note_consent(
    context: Context, connection: AsyncConnection, person: Actor, version: str
) -> None:
    update = participants.update().where(participants.c.id == person.id)
    await connection.execute(update.values(consent_version=version, consented_at=context.now()))
    await record(context, connection, person, "participant.consent", person.id, version=version)


async def consent(context: Context, visitor: Visitor, version: str) -> None:
    check_consent(await find_study(context, visitor, visitor.study_id), version)
    async with context.database.write() as connection:
        await passes.take_turn(connection, [visitor.id])
        await passes.confirm(connection, visitor)
        person = await access.admit(context, connection, visitor.id, visitor.visit)
        if person["consented_at"] is None:
            await note_consent(context, connection, visitor, version)


async def open_task(
    context: Context, visitor: Visitor, origin: str, device: Device | None = None
) -> SessionTicket:
    """The task under way, or else the next."""
    study = await find_study(context, visitor, visitor.study_id)
    study.protocol.check_device(device)
    return (await _Tasks(context, visitor, study).start_or_resume(origin)).ticket
