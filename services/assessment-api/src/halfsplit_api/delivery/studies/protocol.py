"""A study's design, and the counterbalanced schedules that follow from it."""

from math import lcm
from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, StringConstraints, model_validator

from halfsplit_api.access.test_takers.schemas import Label
from halfsplit_api.base.problems import ApiError
from halfsplit_api.sessions.batteries import MAX_TASKS, BatteryTask
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.instruments.tasks import TASKS
from halfsplit_engine.contract.scores import Device
from halfsplit_engine.contract.studies import ADAPTIVE, FIXED

COUNTERBALANCED = "counterbalanced"
MAX_VISITS = 12
MAX_SCHEDULES = 500
MAX_DAYS = 3650

Days = Annotated[int, Field(strict=True, ge=0, le=MAX_DAYS)]


class PlannedVisit(Schema):
    """The first visit's days count from enrolment, and the others' from when the first began."""

    opens_day: Days
    closes_day: Days
    battery: list[BatteryTask] = Field(min_length=1, max_length=MAX_TASKS)

    @model_validator(mode="after")
    def _opens_first(self) -> Self:
        if self.closes_day <= self.opens_day:
            raise ValueError("closes_day must come after opens_day")
        return self


class Consent(Schema):
    version: Label = "1"
    text: Annotated[
        str, StringConstraints(strip_whitespace=True, max_length=50_000, pattern=r"^[^\x00]*$")
    ] = Field(default="", description="Plain text. Nobody can be enrolled while it is empty.")


class Protocol(Schema):
    language: Language = Field(description="The participants'.")
    consent: Consent = Consent()
    counterbalance_order: StrictBool = True
    allocation: Literal["sequence", "random"] = Field(
        default="sequence",
        description="Of schedules, within each group: in turn, or at random in balanced blocks.",
    )
    devices: list[Device] = Field(default=[], max_length=3, description="Empty allows any.")
    visits: list[PlannedVisit] = Field(min_length=1, max_length=MAX_VISITS)

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        openings = [visit.opens_day for visit in self.visits[1:]]
        if openings != sorted(openings):
            raise ValueError("a visit must not open before the one that it follows")
        if (count := self.schedule_count()) > MAX_SCHEDULES:
            raise ValueError(
                f"batteries of these lengths need {count} schedules, and the limit is "
                f"{MAX_SCHEDULES}: make their lengths alike, or keep the order fixed"
            )
        return self

    def check_device(self, device: Device | None) -> None:
        if device and self.devices and device not in self.devices:
            raise ApiError(409, "wrong_device", f"This study needs a {' or '.join(self.devices)}.")

    def _crossed(self) -> list[str]:
        """The instruments whose form is counterbalanced."""
        tasks = (task for visit in self.visits for task in visit.battery)
        return list(dict.fromkeys(t.instrument for t in tasks if t.policy == COUNTERBALANCED))

    def _orders(self, visit: PlannedVisit) -> list[list[int]]:
        length = len(visit.battery)
        return williams_square(length) if self.counterbalance_order else [list(range(length))]

    def schedule_count(self) -> int:
        orders = lcm(*(len(self._orders(visit)) for visit in self.visits))
        return orders * (2 if self._crossed() else 1)

    def batteries(self, schedule: int) -> list[list[BatteryTask]]:
        """Each visit's tasks under a schedule, from 1. Running studies rely on this never changing.

        Each order comes twice in a row, with opposite forms. Every other task of the protocol
        starts adaptive, so that neither form gets a whole visit's practice or fatigue.
        """
        crossed = self._crossed()
        order, mirror = divmod(schedule - 1, 2 if crossed else 1)
        turns = {instrument: place + mirror for place, instrument in enumerate(crossed)}

        def settled(task: BatteryTask) -> BatteryTask:
            if task.policy != COUNTERBALANCED:
                return task
            policy = (FIXED, ADAPTIVE)[turns[task.instrument] % 2]
            turns[task.instrument] += 1
            return task.model_copy(update={"policy": policy})

        batteries = []
        for visit in self.visits:
            tasks, orders = [settled(task) for task in visit.battery], self._orders(visit)
            batteries.append([tasks[place] for place in orders[order % len(orders)]])
        return batteries


def williams_square(size: int) -> list[list[int]]:
    """Orders in which each task takes each place, and follows each other task, equally often."""
    first = [(step + 1) // 2 if step % 2 else -(step // 2) % size for step in range(size)]
    rows = [[(task + shift) % size for task in first] for shift in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 and size > 1 else rows


def template(language: Language) -> Protocol:
    """Six tasks at each of two visits, in both forms, each followed by a pleasantness rating."""
    battery = [BatteryTask(instrument=name, policy=COUNTERBALANCED) for name in TASKS]
    return Protocol(
        language=language,
        visits=[
            PlannedVisit(opens_day=0, closes_day=60, battery=battery),
            PlannedVisit(opens_day=7, closes_day=90, battery=battery),
        ],
    )
