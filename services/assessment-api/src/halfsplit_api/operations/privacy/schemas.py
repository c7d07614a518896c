from datetime import datetime
from typing import Annotated
from uuid import UUID

from pydantic import Field

from halfsplit_api.access.test_takers.schemas import Origin
from halfsplit_engine.contract.base import Schema

Months = Annotated[int, Field(strict=True, ge=1, le=1200)]


class RetentionPeriods(Schema):
    """Months from a person's last activity to their erasure, by origin. Null keeps them."""

    added: Months | None
    participant: Months | None
    pupil: Months | None
    app_user: Months | None


class RetentionChange(Schema):
    """Periods that are left out stay as they are. Null removes one."""

    added: Months | None = None
    participant: Months | None = None
    pupil: Months | None = None
    app_user: Months | None = None


class RetentionRule(Schema):
    origin: Origin
    months: int
    starts_at: datetime = Field(description="Nobody is erased before this.")


class Retention(Schema):
    rules: list[RetentionRule] = Field(description="Empty while retention is off.")


class DuePerson(Schema):
    id: UUID
    code: str


class RulePreview(RetentionRule):
    """Who would be erased when the rule starts, or now if it has, unless they are active first."""

    people: int
    sessions: int
    kept: int = Field(description="The other people of this origin.")
    newest: list[DuePerson] = Field(description="The ten of `people` who were added last.")


class RetentionPreview(Schema):
    rules: list[RulePreview]
