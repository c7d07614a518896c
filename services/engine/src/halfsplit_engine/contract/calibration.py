"""Recalibrating any instrument: CalibrationRequest -> CalibrationResult."""

from datetime import date
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from halfsplit_engine.contract.base import JsonObject, Probability, Schema, optional
from halfsplit_engine.contract.definitions import CalibrationNote, Definition, Setup
from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.service import LoggedStep

CalibrationPhase = Literal["reading", "fitting", "checking", "replaying"]
ParameterName = Literal[
    "difficulty",
    "discrimination",
    "guess",
    "slip",
    "threshold",
    "mastery",
    "mean",
    "sensitivity",
    "bias",
    "standard_deviation",
    "correlation",
    "weight",
    "first_move_share",
]


class SessionLog(Schema):
    """One person's session. Send one a person, best their first: practice changes answers."""

    setup: Setup
    history: list[LoggedStep] = Field(default=[], description="Replayed if `result` is left out.")
    result: SessionResult | None = optional("As stored when the session ended.")
    definition_hash: str | None = optional("Left out, the definition being recalibrated.")
    group: str | None = optional("The person's, for a monitor.")


class CalibrationRequest(Schema):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    definition: Definition = Field(description="The current one.")
    sessions: list[SessionLog] = []
    earlier_definitions: dict[str, Definition] = Field(
        default={}, description="By hash: those of `sessions` that were given with another."
    )
    answers_file: bytes | None = optional("CSV or XLSX, wide or long, in place of `sessions`.")
    model: str | None = optional("A quiz may change its item model. Left out, it keeps it.")
    today: date
    seed: int = Field(default=0, ge=0, lt=2**63)

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.sessions and self.answers_file is not None:
            raise ValueError("give sessions or a file of answers, not both")
        named = {session.definition_hash for session in self.sessions if session.definition_hash}
        lacking = named - self.earlier_definitions.keys()
        if lacking and lacking != {self.definition.content_hash()}:
            raise ValueError("a session's definition is not among `earlier_definitions`")
        return self

    def recalibrated(self, content: JsonObject, people: int, method: str) -> Definition:
        note = CalibrationNote(people=people, date=self.today, method=method)
        return self.definition.model_copy(update={"content": content, "calibration": note})


class ParameterChange(Schema):
    name: ParameterName
    of: str | None = optional("Tells apart those of one name: a threshold's number, an effect.")
    old: float | None = Field(description="None if the old model lacked it.")
    new: float
    standard_error: float | None = Field(description="None if the answers do not determine it.")


class ObservedPoint(Schema):
    x: float
    share: Probability
    answers: float = Field(description="How many the point rests on.")


class Curve(Schema):
    """The expected share of full marks along `x`. On `mastery`, x is 0 (without) or 1 (with)."""

    axis: Literal["ability", "mastery"]
    x: list[float]
    old: list[Probability]
    new: list[Probability]
    observed: list[ObservedPoint] = []


class ItemChange(Schema):
    """An item, or a task's condition."""

    id: str
    label: str | None = optional("The start of a question's text. Plain text, from a user.")
    answers: int
    parameters: list[ParameterChange]
    curve: Curve | None = optional()


class FitStatistic(Schema):
    name: Literal["aic", "bic", "reliability", "q3_median", "q3_flagged_share", "g_squared"]
    value: float
    p_value: Probability | None = optional()


class FitSummary(Schema):
    model: str
    people: int
    answers: int
    converged: bool
    log_likelihood: float
    old_log_likelihood: float = Field(description="Of the same answers, under the old parameters.")
    statistics: list[FitStatistic] = []


class ReplayFigures(Schema):
    mean_length: float
    agreement: float | None = Field(description="With what all of a person's answers show.")
    log_loss: float | None = optional("An answer, predicting these people. Less is better.")


class Replay(Schema):
    """The adaptive test given again to people whom the fit did not see, from their own answers.

    Only what a person answered can be asked, so lengths from adaptive sessions are lower bounds.
    """

    people: int
    length_unit: Literal["items", "trials"]
    available_length: float = Field(description="The mean number that these people answered.")
    agreement_measure: Literal["correlation", "share_of_items"]
    old: ReplayFigures
    new: ReplayFigures


class CalibrationResult(Schema):
    """`definition` is fitted on everybody; `replay` is of a fit that left its people out."""

    definition: Definition
    fit: FitSummary
    findings: list[FitFinding]
    population: list[ParameterChange] = Field(default=[], description="Those of no one item.")
    items: list[ItemChange]
    replay: Replay | None = Field(description="None with too few people to hold any out.")

    def can_be_published(self) -> bool:
        return all(finding.severity != "invalid" for finding in self.findings)
