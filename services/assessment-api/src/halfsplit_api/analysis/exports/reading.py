"""Reads the chosen sessions a few at a time."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar
from uuid import UUID

from anyio import CapacityLimiter, to_thread
from sqlalchemy import RowMapping, select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers import codes
from halfsplit_api.access.test_takers.schemas import Personal
from halfsplit_api.access.test_takers.service import read_personal
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.analysis.exports.selection import in_study
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_api.catalogue.names import engine_instrument
from halfsplit_api.delivery.studies.stored import read_group
from halfsplit_api.delivery.studies.tables import participants, slots
from halfsplit_api.sessions import renewal
from halfsplit_api.sessions.stored import WITH_RESULT, Scoring, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.service import SessionRequest

Done = TypeVar("Done")

# However many exports run, they share one thread, so that pages still get their turn.
_ONE_THREAD = CapacityLimiter(1)
_SESSIONS = (
    select(*WITH_RESULT, test_takers.c.code, test_takers.c.personal)
    .select_from(sessions)
    .outerjoin(test_takers, test_takers.c.id == sessions.c.test_taker_id)
)
_STUDY_SESSIONS = in_study(_SESSIONS).add_columns(
    *slots.c["visit", "position"], *participants.c["group_label", "schedule", "consent_version"]
)


async def aside(work: Callable[..., Done], *arguments: object) -> Done:
    return await to_thread.run_sync(work, *arguments, limiter=_ONE_THREAD)


_OF_PERSON = {"code": codes.read, "personal": read_personal, "group_label": read_group}


@dataclass
class Exported:
    context: Context
    row: RowMapping
    stored: StoredSession | None  # None if it is damaged
    fields: Collection[str] | None = None  # those of its result that are kept, if not all
    running: bool = False
    scoring: Scoring | None = None
    release: RowMapping | None = None  # of the definition that it is scored under
    fetched: SessionResult | None = None  # unless it came with the row

    @cached_property
    def kind(self) -> str:
        return engine_instrument(self.row["instrument"])

    @cached_property
    def outcome(self) -> SessionResult | None:
        """None if it is damaged, or is running and today's engine refuses to replay it."""
        if self.running or self.fetched or self.stored is None:
            return self.fetched
        found = next(iter(readable([self.stored], StoredSession.result)), None)
        if found and self.fields:  # A batch of whole results would not fit the processor's cache.
            for name in found.result.keys() - self.fields:
                del found.result[name]
        return found

    @cached_property
    def validity(self) -> str:
        if not (self.outcome and self.outcome.complete):
            return "partial"
        return "invalid" if any(f.severity == "invalid" for f in self.outcome.flags) else "valid"

    @cached_property
    def _sealed(self) -> list[str]:
        return [name for name in _OF_PERSON if self.row.get(name) is not None]

    @cached_property
    def person(self) -> dict[str, Any]:
        """The test-taker's sealed columns by name, without those that are damaged."""
        keys, person = self.context.keys, self.row["test_taker_id"]
        return dict(
            readable(self._sealed, lambda it: (it, _OF_PERSON[it](keys, person, self.row[it])))
        )

    @property
    def is_person_damaged(self) -> bool:
        return len(self.person) < len(self._sealed)

    @property
    def code(self) -> str | None:
        return self.person.get("code")

    @property
    def personal(self) -> Personal | None:
        return self.person.get("personal")

    @property
    def group(self) -> str | None:
        return self.person.get("group_label")


class Reader:
    def __init__(
        self, context: Context, caller: Actor, of_study: bool, fields: Mapping[str, Collection[str]]
    ) -> None:
        """`fields` names those of each instrument's result that are needed, if not all."""
        self._context, self._fields = context, fields
        seen = caller.sees(sessions, few=True)
        self._query = (_STUDY_SESSIONS if of_study else _SESSIONS).where(seen)
        self._releases: dict[str, RowMapping] = {}

    async def read(self, ids: Sequence[UUID]) -> list[Exported]:
        rows = await self._context.database.all(self._query.where(sessions.c.id.in_(ids)))
        by_id = {row["id"]: row for row in rows}
        if len(by_id) < len(ids):
            raise RuntimeError("A session was erased while it was being exported.")
        batch = await aside(lambda: [self._open(by_id[each]) for each in ids])
        for session in batch:
            if session.stored:
                await self._complete(session, session.stored)
        return batch

    def _open(self, row: RowMapping) -> Exported:
        opened = readable([row], partial(StoredSession.open, self._context))
        stored = opened[0] if opened else None
        fields = self._fields.get(engine_instrument(row["instrument"]))
        running = bool(stored) and row["status"] == "running"
        return Exported(self._context, row, stored, fields, running)

    async def _complete(self, session: Exported, stored: StoredSession) -> None:
        if session.running:
            session.scoring, session.fetched = stored.first_scoring, await self._replay(stored)
        else:
            latest = await renewal.renewed(stored)
            session.scoring = latest.scoring
            if latest is not stored and latest.scoring.revision != stored.scoring.revision:
                session.fetched = await latest.outcome()
        if (scored_under := session.scoring.definition_hash) not in self._releases:
            query = select(*definitions.c["version", "format"]).filter_by(hash=scored_under)
            [self._releases[scored_under]] = await self._context.database.all(query)
        session.release = self._releases[scored_under]

    async def _replay(self, stored: StoredSession) -> SessionResult | None:
        try:
            return await self._context.engine.result(SessionRequest(**stored.for_engine()), stored)
        except ApiError as error:
            # One session left open before an upgrade must not block every export for good.
            if error.status_code >= 500:
                raise
            return None
