"""Requests and replies of the engine's HTTP service.

    GET  /instruments                      -> list[InstrumentInfo]
    POST /definitions  DefinitionRequest   -> Definition
    POST /next-item    SessionRequest      -> Progress
    POST /submit-step  StepRequest         -> StepReply
    POST /result       SessionRequest      -> SessionResult (partial, of a running session)
    POST /rescore      SessionRequest      -> SessionResult (of an ended log, under any definition)
    POST /renewal      RenewalRequest      -> Renewal

Callers send the service token as a bearer token. They leave out `definition` and `history` until
a 409 `Missing` asks for them. Refused input is a 422 problem document with a `code`.
"""

from typing import Literal, Self

from pydantic import Field

from halfsplit_engine.contract.base import JsonObject, Schema, optional
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.steps import Item, Outcome, Step


class Shown(Schema):
    """An item as it was put to the test-taker. Only `item` may reach their device."""

    item: Item
    secret: JsonObject = Field(default={}, description="The key, and why the item was chosen.")
    stage: int = 0


class LoggedStep(Schema):
    shown: Shown
    step: Step
    server_ms: float = Field(ge=0, description="Since the session began, by the server's clock.")
    unseen: bool = Field(
        default=False, description="A stop or an event that came before the item had appeared."
    )
    time_limit_seconds: float | None = optional("At this step, if it was changed after the start.")

    @classmethod
    def of(cls, shown: Shown, step: Step, server_ms: float, limit: float | None = None) -> Self:
        # After a reload, no time on the item may only mean that the time was lost.
        is_control = step.stop is not None or step.event in ("pause", "resume")
        unseen = is_control and step.elapsed_ms == 0
        return cls(
            shown=shown, step=step, server_ms=server_ms, unseen=unseen, time_limit_seconds=limit
        )


class DefinitionRequest(Schema):
    instrument: str
    form: str | None = Field(default=None, description="None takes the form for the age.")
    age_years: int | None = None


class RenewalRequest(Schema):
    definition: Definition


class Renewal(Schema):
    renewed: Definition | None = Field(description="None if it has today's rules already.")
    scoring_identity: str = Field(
        description="Of what today's scoring uses, which leaves out wording."
    )


class SessionRequest(Schema):
    definition_hash: str = Field(description="Only a name: the API checks what it stores.")
    setup: Setup
    log_digest: str | None = Field(description="From the last committed reply; None at the start.")
    definition: Definition | None = None
    history: list[LoggedStep] | None = None


class StepRequest(SessionRequest):
    entry: LoggedStep
    unsupervised: bool = Field(default=False, description="No examiner began it or sent this.")


class Progress(Schema):
    """Its next item, or its result. It has both while an optional last item is open."""

    next: Shown | None
    result: SessionResult | None
    log_digest: str
    alerts: int = Field(default=0, description="Flagged answers so far.")


class StepReply(Progress):
    outcome: Outcome


class Missing(Schema):
    code: Literal["not_cached"] = "not_cached"
    missing: list[Literal["definition", "history"]]
