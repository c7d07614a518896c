from datetime import datetime
from uuid import UUID

from pydantic import Field

from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.definitions import CalibrationNote


class UsedCalibration(Schema):
    """The calibration that a version takes its parameters from."""

    id: UUID
    note: CalibrationNote
    definition_hash: str = Field(description="Of the definition that it fitted.")


class InstrumentVersion(Schema):
    number: int
    published_at: datetime | None = Field(description="None for a built-in instrument's first.")
    calibration: UsedCalibration | None = Field(description="None has the default parameters.")
