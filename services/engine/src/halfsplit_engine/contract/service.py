"""Requests and replies of the engine's HTTP service.

    GET  /instruments                      -> list[InstrumentInfo]
    POST /definitions  DefinitionRequest   -> Definition
    POST /next-item    SessionRequest      -> Progress
    POST /submit-step  StepRequest         -> StepReply
    POST /result       SessionRequest      -> SessionResult (partial, of a running session)
    POST /rescore      SessionRequest      -> SessionResult (of an ended log, under any definition)
    POST /replay       ReplayRequest       -> Replay (of steps that a tablet took offline)
    POST /renewal      RenewalRequest      -> Renewal

Callers send the service token as a bearer token. They leave out `definition` and `history` until
a 409 `Missing` asks for them. Refused input is a 422 problem document with a `code`.
"""

from typing import Literal, Protocol, Self

from pydantic import Field

from halfsplit_engine.contract.base import JsonObject, Schema, optional
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.steps import Item, Outcome, Step

# What can be amiss with a log that a tablet kept. Each is a flag of its result.
Doubt = Literal["differs", "stopped", "elsewhere", "twice", "revoked"]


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
    offline: list[Doubt] | None = optional("Given by a tablet's own engine, and what is amiss.")

    @classmethod
    def of(cls, shown: Shown, step: Step, server_ms: float, limit: float | None = None) -> Self:
        # After a reload, no time on the item may only mean that the time was lost.
        is_control = step.stop is not None or step.event in ("pause", "resume")
        unseen = is_control and step.elapsed_ms == 0
        return cls(
            shown=shown, step=step, server_ms=server_ms, unseen=unseen, time_limit_seconds=limit
        )

    def doubted(self, *doubts: Doubt) -> Self:
        return self.model_copy(update={"offline": sorted({*(self.offline or ()), *doubts})})


class ItemClock(Schema):
    """What a reloaded device needs to take the open item up again."""

    paused: bool
    elapsed_ms: float

    @classmethod
    def after(cls, step: Step, outcome: Outcome, was_paused: bool) -> Self:
        return cls(
            # A reload during a pause does not end it.
            paused=step.event == "pause" or (step.event == "interruption" and was_paused),
            elapsed_ms=step.elapsed_ms if leaves_open(step, outcome) else 0,
        )


def leaves_open(step: Step, outcome: Outcome) -> bool:
    return step.event is not None or outcome.verdict == "in_progress"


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


class ReplayRequest(SessionRequest):
    log: list[LoggedStep] = Field(description="What follows the history, as the tablet has it.")
    has_ended: bool = Field(description="On the tablet.")


class Replayed(StepReply):
    entry: LoggedStep


class Replay(Schema):
    steps: list[Replayed] = Field(description="With a stop after them, if the log broke off.")
    taken: int = Field(description="Of the log's steps, from the first.")


class Missing(Schema):
    code: Literal["not_cached"] = "not_cached"
    missing: list[Literal["definition", "history"]]


class SessionEngine(Protocol):
    """The routes about one session, as calls. Each may raise `NotCached` or `Refused`."""

    async def next_item(self, request: SessionRequest) -> Progress: ...

    async def submit_step(self, request: StepRequest) -> StepReply: ...

    async def result(self, request: SessionRequest) -> SessionResult: ...

    async def rescore(self, request: SessionRequest) -> SessionResult: ...

    async def replay(self, request: ReplayRequest) -> Replay: ...
