"""Reads the chosen sessions a few at a time, each always as it stood when first read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar
from uuid import UUID

from anyio import CapacityLimiter, to_thread
from sqlalchemy import RowMapping, select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers import codes
from halfsplit_api.access.test_takers.schemas import Personal
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.analysis.exports.selection import in_study
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_api.delivery.studies.records import StudyColumns, study_columns
from halfsplit_api.delivery.studies.tables import participants, slots
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.service import SessionRequest

Done = TypeVar("Done")

# However many exports run, they share one thread, and leave the rest to those being tested.
_ONE_THREAD = CapacityLimiter(1)
_SESSIONS = (
    select(sessions, test_takers.c.code, test_takers.c.personal)
    .add_columns(definitions.c.instrument.label("kind"), definitions.c.version)
    .join_from(sessions, definitions)
    .outerjoin(test_takers, test_takers.c.id == sessions.c.test_taker_id)
)
_STUDY_SESSIONS = in_study(_SESSIONS).add_columns(
    *slots.c["visit", "position"], *participants.c["group_label", "schedule", "consent_version"]
)


async def aside(work: Callable[..., Done], *arguments: object) -> Done:
    return await to_thread.run_sync(work, *arguments, limiter=_ONE_THREAD)


@dataclass
class Exported:
    stored: StoredSession
    running: bool
    replayed: SessionResult | None = None

    @property
    def row(self) -> RowMapping:
        return self.stored.row

    @cached_property
    def outcome(self) -> SessionResult | None:
        """None for a running session that today's engine refuses to replay."""
        if self.running:
            return self.replayed
        keys, kind = self.stored.context.keys, self.stored.kind
        return keys.open(sessions.c.result, self.stored.id, self.row["result"], SessionResult, kind)

    @cached_property
    def validity(self) -> str:
        if not (self.outcome and self.outcome.complete):
            return "partial"
        return "invalid" if any(f.severity == "invalid" for f in self.outcome.flags) else "valid"

    @property
    def code(self) -> str | None:
        person: UUID | None = self.row["test_taker_id"]
        return codes.read(self.stored.context.keys, person, self.row["code"]) if person else None

    @cached_property
    def personal(self) -> Personal | None:
        keys, person = self.stored.context.keys, self.row["test_taker_id"]
        if person is None:
            return None
        return keys.open(test_takers.c.personal, person, self.row["personal"], Personal)

    @cached_property
    def study(self) -> StudyColumns:
        return study_columns(self.stored.context, self.row)


class Reader:
    def __init__(self, context: Context, caller: Actor, of_study: bool) -> None:
        self._context = context
        self._query = (_STUDY_SESSIONS if of_study else _SESSIONS).where(caller.sees(sessions))
        # A session may go on while its tables are written. They must all show the same steps.
        self._found_running: dict[UUID, tuple[int, str]] = {}

    async def read(self, ids: Sequence[UUID]) -> list[Exported]:
        rows = await self._context.database.all(self._query.where(sessions.c.id.in_(ids)))
        by_id = {row["id"]: row for row in rows}
        if len(by_id) < len(ids):
            raise RuntimeError("A session was erased while it was being exported.")
        batch = await aside(lambda: [self._open(by_id[each]) for each in ids])
        for session in batch:
            if session.running:
                session.replayed = await self._replay(session.stored)
        return batch

    def _open(self, row: RowMapping) -> Exported:
        stored = StoredSession.open(self._context, row)
        if row["result"] is None:
            self._found_running.setdefault(stored.id, (stored.seq, stored.state.log_digest))
        if stored.id not in self._found_running:
            return Exported(stored, running=False)
        seq, digest = self._found_running[stored.id]
        state = stored.state.model_copy(update={"log_digest": digest})
        return Exported(replace(stored, seq=seq, state=state), running=True)

    async def _replay(self, stored: StoredSession) -> SessionResult | None:
        try:
            return await self._context.engine.result(SessionRequest(**stored.for_engine()), stored)
        except ApiError as error:
            # One session left open before an upgrade must not block every export for good.
            if error.status_code >= 500:
                raise
            return None
