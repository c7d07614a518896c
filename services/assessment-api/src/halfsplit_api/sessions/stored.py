"""A session as the database holds it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self
from uuid import UUID

from sqlalchemy import RowMapping, select

from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.names import engine_instrument
from halfsplit_api.sessions.schemas import NextItem, Status
from halfsplit_api.sessions.tables import sessions, steps
from halfsplit_engine.contract.base import JsonObject, Schema
from halfsplit_engine.contract.definitions import CalibrationNote, Definition, Setup
from halfsplit_engine.contract.formats import holds, upgrader
from halfsplit_engine.contract.results import Counts, SessionResult
from halfsplit_engine.contract.scores import Device, MainScore
from halfsplit_engine.contract.service import LoggedStep, Progress, SessionRequest, Shown
from halfsplit_engine.contract.steps import StopReason

# All but the result, which is large.
COLUMNS = [column for column in sessions.c if column is not sessions.c.result]
# A link that is found later must not be a way to answer in the test-taker's place.
QUESTIONNAIRE_OFFER_LASTS = timedelta(hours=1)


class Pinned(Schema):
    """Fixed when the session is created."""

    setup: Setup
    age_years: int | None
    years_of_schooling: int | None
    form_suits_age: bool
    title: str | None
    offer_questionnaire: bool = False
    device_may_skip: bool = True
    version: int | None = None
    calibration: CalibrationNote | None = None


@upgrader(Pinned, to=2)
def _without_engine_version(pinned: JsonObject) -> None:
    del pinned["setup"]["engine_version"]


class State(Schema):
    """Replaced in the transaction of each step."""

    pending: Shown | None
    log_digest: str
    server_ms: float = 0
    paused: bool = False
    elapsed_ms: float = 0
    counts: Counts | None = None
    stopped_because: StopReason | None = None
    devices: list[Device] = []
    # Copies from the result, so that many sessions' scores can be read without it.
    score: MainScore | None = None
    inputs: list[str] = []

    @classmethod
    def at(cls, progress: Progress, devices: Sequence[Device] = (), **more: Any) -> Self:
        if result := progress.result:
            copied = ("counts", "stopped_because", "score", "inputs")
            of_open_item = more if progress.next else {}
            more = of_open_item | {name: getattr(result, name) for name in copied}
        return cls(
            pending=progress.next, log_digest=progress.log_digest, devices=[*devices], **more
        )

    @property
    def status(self) -> Status:
        """For the device. The row's is `completed` already while an optional last item is open."""
        return "running" if self.pending else self.ending

    @property
    def ending(self) -> Status:
        return "stopped" if self.stopped_because else "completed"


holds(State, Shown, "pending")
holds(State, MainScore, "score")


def step_key(session_id: UUID, seq: int) -> str:
    return f"{session_id}/{seq}"


@dataclass(frozen=True)
class StoredSession:
    """One reading of a session's row. It is also the engine client's `Source`."""

    context: Context
    row: RowMapping
    id: UUID
    seq: int
    pinned: Pinned
    state: State

    @classmethod
    def open(cls, context: Context, row: RowMapping) -> Self:
        session_id, kind = row["id"], engine_instrument(row["instrument"])
        pinned = context.keys.open(sessions.c.pinned, session_id, row["pinned"], Pinned)
        state = context.keys.open(sessions.c.state, session_id, row["state"], State, kind)
        return cls(context, row, session_id, row["seq"], pinned, state)

    @property
    def kind(self) -> str:
        return engine_instrument(self.row["instrument"])

    def next_item(self, seq: int, state: State) -> NextItem:
        """The only way out to a device: the item, without its secret."""
        return NextItem(
            seq=seq,
            status=state.status,
            item=state.pending.item if state.pending else None,
            instrument=self.row["instrument"],
            form=self.row["form"],
            language=self.pinned.setup.language,
            paused=state.paused,
            elapsed_ms=state.elapsed_ms,
            offer_questionnaire=self.offers_questionnaire(state),
        )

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

    def open_entry(self, seq: int, sealed: bytes) -> LoggedStep:
        place = step_key(self.id, seq)
        return self.context.keys.open(steps.c.entry, place, sealed, LoggedStep, self.kind)

    async def definition(self) -> Definition:
        return await instruments.load(self.context, self.row["definition_hash"])

    async def outcome(self) -> SessionResult:
        """So far, if it is running. The row must have been read with its result."""
        if sealed := self.row["result"]:
            return self.context.keys.open(
                sessions.c.result, self.id, sealed, SessionResult, self.kind
            )
        return await self.context.engine.result(SessionRequest(**self.for_engine()), self)

    async def history(self) -> list[LoggedStep]:
        """Up to this reading, whatever has been committed since."""
        rows = await self.context.database.all(
            select(steps.c.seq, steps.c.entry)
            .where(steps.c.session_id == self.id, steps.c.seq < self.seq)
            .order_by(steps.c.seq)
        )
        return [self.open_entry(row["seq"], row["entry"]) for row in rows]
