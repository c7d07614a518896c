"""One pupil's terms on one assignment: its own, and their allowance."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil
from typing import Self

from sqlalchemy import RowMapping

from halfsplit_api.base.context import Context
from halfsplit_api.delivery.classes import schedule
from halfsplit_api.delivery.classes.assignment_schemas import (
    MAX_ATTEMPTS,
    Allowance,
    Assignment,
    Needs,
    Phase,
)
from halfsplit_api.delivery.classes.schemas import Pupil
from halfsplit_api.delivery.classes.tables import allowances


def allowance_in(context: Context, row: RowMapping | None, time_zone: str) -> Allowance:
    if row is None:
        return Allowance()
    place = f"{row['assignment_id']}/{row['pupil_id']}"
    needs = context.keys.open(allowances.c.needs, place, row["needs"], Needs)
    values = schedule.in_zone({**row, **dict(needs)}, time_zone)
    return Allowance.model_validate(values, extra="ignore")


@dataclass(frozen=True)
class Terms:
    assignment: Assignment
    pupil: Pupil
    allowance: Allowance
    is_admitted: bool

    @classmethod
    def of(
        cls, row: RowMapping, assignment: Assignment, pupil: Pupil, allowance: Allowance
    ) -> Self:
        """An exam that opens for an empty class takes those who join before anyone starts it."""
        is_listed = (
            row["listed_at"] is None
            or not (row["listed_through"] or assignment.pupils_started)
            or pupil.number <= row["listed_through"]
            or pupil.joined_at < row["listed_at"]
        )
        is_let_in = pupil.imported or allowance.admitted or assignment.mode == "practice"
        return cls(assignment, pupil, allowance, is_listed or is_let_in)

    @property
    def opens_at(self) -> datetime | None:
        return self.allowance.opens_at or self.assignment.opens_at

    @property
    def closes_at(self) -> datetime | None:
        return self.allowance.closes_at or self.assignment.closes_at

    def phase(self, now: datetime) -> Phase:
        is_on = self.assignment.open or self.allowance.closes_at is not None
        is_on &= not self.assignment.archived
        return schedule.phase(is_on, self.opens_at, self.closes_at, now)

    @property
    def attempts(self) -> int:
        usual = 1 if self.assignment.mode == "exam" else MAX_ATTEMPTS
        return (self.assignment.attempts or usual) + self.allowance.extra_attempts

    @property
    def read_aloud(self) -> bool:
        own = self.allowance.read_aloud
        return self.pupil.read_aloud if own is None else own

    @property
    def _ends_at(self) -> datetime | None:
        return self.closes_at if self.assignment.mode == "exam" else None

    @property
    def extra_seconds(self) -> int:
        limit, minutes = self.assignment.limit_seconds, self.allowance.extra_minutes
        if minutes is None:
            return ceil((limit or 0) * self.pupil.extra_time_percent / 100)
        return 60 * minutes if limit or self._ends_at else 0

    @property
    def limit_seconds(self) -> int | None:
        limit = self.assignment.limit_seconds
        return limit and limit + self.extra_seconds

    def seconds_from(self, start: datetime, is_reopened: bool) -> int | None:
        """For an attempt that begins then."""
        if is_reopened or self._ends_at is None:
            return self.limit_seconds
        left = max(ceil((self._ends_at - start) / timedelta(seconds=1)) + self.extra_seconds, 10)
        return min(left, self.limit_seconds or left)
