"""What a session found."""

from typing import Literal

from pydantic import Field

from halfsplit_engine.contract.base import JsonObject, Schema, optional
from halfsplit_engine.contract.scores import MainScore
from halfsplit_engine.contract.steps import StopReason

Severity = Literal["note", "caution", "invalid"]
RevisionReason = Literal["first", "renewed", "rescored", "late_answers", "regraded"]


class Counts(Schema):
    """Test items, never practice. One that was skipped, or begun and left open, is unanswered."""

    correct: int
    incorrect: int
    unanswered: int


class Flag(Schema):
    """Something that bears on how far the result can be trusted."""

    code: str
    severity: Severity
    values: dict[str, int | float | str] = {}


class SessionResult(Schema):
    counts: Counts
    result: JsonObject = Field(description="In the instrument's own result schema.")
    flags: list[Flag]
    complete: bool
    stopped_because: StopReason | None
    inputs: list[str] = Field(description="The kinds of input that were used.")
    score: MainScore | None = Field(default=None, description="None if there is nothing to score.")
    speed: MainScore | None = optional("A timed task's second score, given enough response times.")
    alerts: int = Field(default=0, description="Answers that the instrument's author has flagged.")
