from datetime import datetime
from typing import Literal

from pydantic import Field

from halfsplit_api.analysis.calibrations.schemas import SessionSelection
from halfsplit_api.base.jobs.queue import JobStatus
from halfsplit_engine.contract.base import Probability, Schema
from halfsplit_engine.contract.instruments.quiz.bank import QuizSettings
from halfsplit_engine.contract.instruments.quiz.design import Crowd, MonitorResult, SimulationResult
from halfsplit_engine.contract.jobs import JobRefusal

GroupedBy = Literal["gender", "nationality", "class"]


class NewSimulation(Schema):
    crowd: Crowd = Crowd()
    compare: QuizSettings | None = Field(default=None, description="To run beside the draft's own.")


class NewMonitoring(Schema):
    by: GroupedBy | None = Field(default=None, description="The groups to compare.")
    sessions: SessionSelection = SessionSelection()


class Check(Schema):
    """The caller's latest one of this bank."""

    status: JobStatus | None = Field(default=None, description="None if there is none.")
    progress: Probability = 0
    ended_at: datetime | None = None
    error: JobRefusal | None = None


class Simulation(Check):
    request: NewSimulation | None = None
    result: SimulationResult | None = None


class Monitoring(Check):
    request: NewMonitoring | None = None
    result: MonitorResult | None = None
