"""A session as the database holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self
from uuid import UUID

from sqlalchemy import ColumnElement, RowMapping, func, select

from halfsplit_api.base.context import Context
from halfsplit_api.base.events import Event, EventType
from halfsplit_api.base.problems import NotFound
from halfsplit_api.base.uptime import Reading
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.names import engine_instrument
from halfsplit_api.sessions.schemas import LateStep, NextItem, Presentation, Status
from halfsplit_api.sessions.tables import late_steps, revisions, sessions, steps
from halfsplit_engine.contract.base import JsonObject, Language, Respondent, Schema
from halfsplit_engine.contract.definitions import CalibrationNote, Definition, Setup
from halfsplit_engine.contract.formats import holds, upgrader
from halfsplit_engine.contract.results import Counts, RevisionReason, SessionResult
from halfsplit_engine.contract.scores import Accommodation, Device, MainScore, Measure
from halfsplit_engine.contract.service import LoggedStep, Progress, SessionRequest, Shown
from halfsplit_engine.contract.steps import Step, StopReason

# All but the result, which is large.
COLUMNS = [column for column in sessions.c if column is not sessions.c.result]
_LAST_REVISION = (
    select(revisions.c.result)
    .where(revisions.c.session_id == sessions.c.id)
    .order_by(revisions.c.number.desc())
    .limit(1)
    .correlate(sessions)
    .scalar_subquery()
)
LATEST_RESULT = func.coalesce(_LAST_REVISION, sessions.c.result).label("latest_result")
WITH_RESULT = [*COLUMNS, LATEST_RESULT]
IS_REVISED = sessions.c.revised.is_not(None)
HAS_RESULT = sessions.c.status != "running"
# A link that is found later must not be a way to answer in the test-taker's place.
QUESTIONNAIRE_OFFER_LASTS = timedelta(hours=1)


def informant_in(options: JsonObject) -> Respondent | None:
    """Whoever answers about the person. Their sessions are no turns of the person's own."""
    respondent: Respondent | None = options.get("respondent")
    return None if respondent == "self" else respondent


class Timer(Schema):
    """A time limit, which runs on the server's uptime."""

    began: Reading
    seconds: float


class Pinned(Schema):
    """Fixed when the session is created."""

    setup: Setup
    age_years: int | None
    age_months: int | None = None
    years_of_schooling: int | None
    form_suits_age: bool
    title: str | None
    offer_questionnaire: bool = False
    device_may_skip: bool = True
    at_home: bool = False
    accommodations: list[Accommodation] = []
    version: int | None = None
    calibration: CalibrationNote | None = None
    timer: Timer | None = None

    @property
    def informant(self) -> Respondent | None:
        return informant_in(self.setup.options)


@upgrader(Pinned, to=2)
def _without_engine_version(pinned: JsonObject) -> None:
    del pinned["setup"]["engine_version"]


@upgrader(Pinned, to=2, instruments=["quiz"])
def _as_its_pupil_was_told(pinned: JsonObject) -> None:
    pinned["setup"]["unreached_are_wrong"] = False


@upgrader(Pinned, to=2, instruments=["matrices"])
def _with_practice_of_its_own(pinned: JsonObject) -> None:
    pinned["setup"]["shares_practice"] = False


class Correction(Schema):
    """The keys that a session is to be scored under, once it has ended."""

    definition_hash: str
    version: int | None
    note: str | None
    author: UUID | None


class Adjusted(Schema):
    timer: Timer | None = None  # in place of the pinned one
    extra_seconds: int = 0  # of its limit, as an accommodation
    read_aloud: Language | None = None
    has_own_keys: bool = False  # Its definition is no version of a bank, so none may replace it.
    correction: Correction | None = None


def adjusted_in(context: Context, session_id: UUID, sealed: bytes | None) -> Adjusted:
    keys = context.keys
    return keys.open(sessions.c.adjusted, session_id, sealed, Adjusted) if sealed else Adjusted()


class State(Schema):
    """Replaced in the transaction of each step."""

    pending: Shown | None
    log_digest: str
    server_ms: float = 0
    credited_seconds: float = 0  # outages that its time limit did not count
    paused: bool = False
    elapsed_ms: float = 0
    counts: Counts | None = None
    stopped_because: StopReason | None = None
    devices: list[Device] = []
    # Copies from the result, so that many sessions' scores can be read without it.
    score: MainScore | None = None
    speed: MainScore | None = None
    inputs: list[str] = []
    alerts: int = 0
    logged_at: int | None = None  # the step that holds the open item already

    @classmethod
    def at(
        cls,
        progress: Progress,
        devices: Sequence[Device] = (),
        credited_seconds: float = 0,
        **more: Any,
    ) -> Self:
        if result := progress.result:
            copied = ("counts", "stopped_because", "score", "speed", "inputs")
            of_open_item = more if progress.next else {}
            more = of_open_item | {name: getattr(result, name) for name in copied}
        return cls(
            pending=progress.next,
            log_digest=progress.log_digest,
            alerts=progress.alerts,
            devices=[*devices],
            credited_seconds=credited_seconds,
            **more,
        )

    @property
    def status(self) -> Status:
        """For the device. The row's is `completed` already while an optional last item is open."""
        return "running" if self.pending else self.ending

    @property
    def ending(self) -> Status:
        return "stopped" if self.stopped_because else "completed"


class Scoring(Schema):
    """What one revision of a result was scored under, and the little of it that lists need."""

    revision: int
    reason: RevisionReason
    note: str | None = None
    made_at: datetime | None
    definition_hash: str
    version: int | None
    calibration: CalibrationNote | None
    counts: Counts | None
    score: MainScore | None
    speed: MainScore | None = None
    inputs: list[str]

    def measured(self, measure: Measure) -> MainScore | None:
        """The speed, or else the main score, whatever its unit."""
        return self.speed if measure == "speed" else self.score


class LateBatch(Schema):
    """Steps that reached the server after their session had ended."""

    seq: int
    received_at: datetime
    steps: list[LateStep]
    counted: int = 0  # from the first
    # What a revision scores in place of the stop: the counted steps, and the stop after them.
    entries: list[LoggedStep] = []
    unreplayed: list[LoggedStep] = []  # the same steps with their items, from an offline tablet


holds(LateBatch, LoggedStep, "entries")
holds(LateBatch, LoggedStep, "unreplayed")
holds(Scoring, MainScore, "score")
holds(Scoring, MainScore, "speed")
holds(State, Shown, "pending")
holds(State, MainScore, "score")
holds(State, MainScore, "speed")


def item_for_device(
    instrument: str,
    form: str,
    pinned: Pinned,
    state: State,
    seq: int = 1,
    read_aloud: Language | None = None,
) -> NextItem:
    """The only way out to a test-taker's screen: the item, without its secret."""
    return NextItem(
        seq=seq,
        status=state.status,
        item=state.pending.item if state.pending else None,
        instrument=instrument,
        form=form,
        language=pinned.setup.language,
        paused=state.paused,
        elapsed_ms=state.elapsed_ms,
        presentation=Presentation(guide="person")
        if pinned.informant
        else Presentation.of(pinned.age_years, pinned.accommodations, read_aloud),
    )


def step_key(session_id: UUID, seq: int) -> str:
    return f"{session_id}/{seq}"


@dataclass(frozen=True)
class StoredSession:
    """One reading of a session's row. It is also the engine client's `Source`."""

    context: Context
    row: Mapping[Any, Any]
    id: UUID
    seq: int
    pinned: Pinned
    state: State
    revised: Scoring | None
    adjusted: Adjusted

    @classmethod
    def open(cls, context: Context, row: RowMapping) -> Self:
        session_id, kind = row["id"], engine_instrument(row["instrument"])
        pinned = context.keys.open(sessions.c.pinned, session_id, row["pinned"], Pinned, kind)
        state = context.keys.open(sessions.c.state, session_id, row["state"], State, kind)
        revised = None
        if sealed := row["revised"]:
            revised = context.keys.open(sessions.c.revised, session_id, sealed, Scoring, kind)
        adjusted = adjusted_in(context, session_id, row["adjusted"])
        return cls(context, row, session_id, row["seq"], pinned, state, revised, adjusted)

    @property
    def first_scoring(self) -> Scoring:
        return Scoring(
            revision=1,
            reason="first",
            made_at=self.row["ended_at"],
            definition_hash=self.row["definition_hash"],
            version=self.pinned.version,
            calibration=self.pinned.calibration,
            counts=self.state.counts,
            score=self.state.score,
            speed=self.state.speed,
            inputs=self.state.inputs,
        )

    @property
    def scoring(self) -> Scoring:
        """The latest, which is the one that counts."""
        return self.revised or self.first_scoring

    @property
    def kind(self) -> str:
        return engine_instrument(self.row["instrument"])

    @property
    def timer(self) -> Timer | None:
        return self.adjusted.timer or self.pinned.timer

    def event(self, kind: EventType, revision: int = 1) -> Event:
        row, now = self.row, self.context.now()
        more = {"instrument": row["instrument"], "revision": revision}
        return Event(kind, row["organisation_id"], now, row["test_taker_id"], self.id, more)

    def logged(self, shown: Shown, step: Step, server_ms: float) -> LoggedStep:
        changed = self.adjusted.timer
        return LoggedStep.of(shown, step, server_ms, changed.seconds if changed else None)

    async def time_taken(self) -> tuple[float, float]:
        """The milliseconds since it began, and the seconds of outages that are left out of them."""
        context = self.context
        if timer := self.timer:
            began, now = timer.began, await context.uptime.read(context)
        else:
            began, now = Reading(at=self.row["created_at"]), Reading(at=context.now())
        # Replicas' clocks differ a little, and the log's times must not run backwards.
        server_ms = max(self.state.server_ms, (now.at - began.at) / timedelta(milliseconds=1))
        return server_ms, now.down_seconds - began.down_seconds

    def next_item(self, seq: int, state: State) -> NextItem:
        found = item_for_device(
            self.row["instrument"],
            self.row["form"],
            self.pinned,
            state,
            seq,
            self.adjusted.read_aloud,
        )
        offers = self.offers_questionnaire(state)
        return found.model_copy(update={"offer_questionnaire": True}) if offers else found

    def offers_questionnaire(self, state: State) -> bool:
        if not self.pinned.offer_questionnaire or state.status != "completed":
            return False
        ended_at = self.row["ended_at"]  # None while the last step is being stored
        return ended_at is None or self.context.now() < ended_at + QUESTIONNAIRE_OFFER_LASTS

    def for_engine(self) -> dict[str, Any]:
        return {
            "definition_hash": self.row["definition_hash"],
            "setup": self.pinned.setup,
            "log_digest": self.state.log_digest,
        }

    async def definition(self) -> Definition:
        """The one that it is given under. `scoring` names the one that its result has."""
        return await instruments.load(self.context, self.row["definition_hash"])

    def result(self) -> SessionResult | None:
        """The latest, or None while it is running. The row must have `LATEST_RESULT`."""
        sealed = self.row["latest_result"]
        return self._open_result(self.scoring.revision, sealed) if sealed else None

    def _open_result(self, revision: int, sealed: bytes) -> SessionResult:
        column, place = sessions.c.result, str(self.id)
        if revision > 1:
            column, place = revisions.c.result, step_key(self.id, revision)
        return self.context.keys.open(column, place, sealed, SessionResult, self.kind)

    async def outcome(self, revision: int | None = None) -> SessionResult:
        """The latest result unless another is named, or the result so far if it is running."""
        if self.row["status"] == "running":
            return await self.context.engine.result(SessionRequest(**self.for_engine()), self)
        query = select(sessions.c.result).filter_by(id=self.id)
        if (number := revision or self.scoring.revision) > 1:
            query = select(revisions.c.result).filter_by(session_id=self.id, number=number)
        if (row := await self.context.database.first(query)) is None:  # erased a moment ago
            raise NotFound("session")
        return self._open_result(number, row["result"])

    async def history(self) -> list[LoggedStep]:
        """Up to this reading, whatever has been committed since."""
        return list((await self.entries(steps.c.seq < self.seq)).values())

    async def counted_history(self) -> list[LoggedStep]:
        """The log that a revision scores."""
        history = await self.history()
        if history and history[-1].step.stop is not None:
            for batch in await self.late_batches():
                if batch.entries:
                    return history[:-1] + batch.entries
        return history

    async def late_batches(self) -> list[LateBatch]:
        query = select(late_steps).filter_by(session_id=self.id).order_by(late_steps.c.number)
        keys, column = self.context.keys, late_steps.c.batch
        return [
            keys.open(column, step_key(self.id, row["number"]), row["batch"], LateBatch, self.kind)
            for row in await self.context.database.all(query)
        ]

    async def entries(self, which: ColumnElement[bool]) -> dict[int, LoggedStep]:
        """By `seq`. `which` must take in the steps that hold these ones' items."""
        rows = await self.context.database.all(
            select(*steps.c["seq", "entry", "shown_at"])
            .where(steps.c.session_id == self.id, which)
            .order_by(steps.c.seq)
        )
        keys, found = self.context.keys, dict[int, LoggedStep]()
        for row in rows:
            place = step_key(self.id, row["seq"])
            entry = keys.open(steps.c.entry, place, row["entry"], LoggedStep, self.kind)
            if earlier := row["shown_at"]:
                entry = entry.model_copy(update={"shown": found[earlier].shown})
            found[row["seq"]] = entry
        return found
