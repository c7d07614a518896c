"""Choosing one session from each person."""

from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from sqlalchemy import ColumnElement, RowMapping, and_, func, select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.analysis.calibrations.schemas import SessionSelection, SubjectName
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.storage.keys import Unreadable
from halfsplit_api.catalogue.banks import publishing
from halfsplit_api.catalogue.names import bank_id_of
from halfsplit_api.delivery.studies.records import NOT_WITHDRAWN
from halfsplit_api.delivery.training.between import FOLLOWS_TRAINING
from halfsplit_api.sessions.stored import COLUMNS, WITH_RESULT, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.base import Respondent
from halfsplit_engine.contract.calibration import SessionLog
from halfsplit_engine.contract.instruments.tasks import OWN_SCALE

MAX_PEOPLE = 20_000
_BATCH = 25
_TAKEN_AT = func.coalesce(sessions.c.started_at, sessions.c.created_at)

LeftOut = Literal["invalid", "practised"]


@dataclass(frozen=True)
class Selector:
    context: Context
    selection: SessionSelection
    of_instrument: ColumnElement[bool]
    is_wanted: ColumnElement[bool]
    default_modes: dict[str, str]  # by form
    respondent: Respondent  # A parent's answers and a child's are not fitted together.

    async def people(self) -> tuple[list[UUID], int]:
        """The most recent, and how many there are in all."""
        rows = await self.context.database.all(
            select(sessions.c.test_taker_id)
            .add_columns(func.count().over().label("total"))
            .where(self.of_instrument, self.is_wanted)
            .group_by(sessions.c.test_taker_id)
            .order_by(func.max(_TAKEN_AT).desc(), sessions.c.test_taker_id)
            .limit(MAX_PEOPLE)
        )
        return [row["test_taker_id"] for row in rows], rows[0]["total"] if rows else 0

    async def choose(self, people: list[UUID]) -> AsyncIterator[tuple[UUID, SessionLog | LeftOut]]:
        begun = (
            select(*COLUMNS, self.is_wanted.label("is_wanted"))
            .add_columns(FOLLOWS_TRAINING.label("is_trained"))
            .where(self.of_instrument, sessions.c.seq > 1)
            .order_by(_TAKEN_AT, sessions.c.id)
        )
        for start in range(0, len(people), _BATCH):
            batch, own = people[start : start + _BATCH], defaultdict(list)
            query = begun.where(sessions.c.test_taker_id.in_(batch))
            for row in await self.context.database.all(query):
                own[row["test_taker_id"]].append(row)
            for person in batch:
                yield person, await self._choose_among(own[person])

    async def _choose_among(self, own: list[RowMapping]) -> SessionLog | LeftOut:
        wanted = [at for at, row in enumerate(own) if row["is_wanted"]]
        for at in wanted if self.selection.turn == "first" else reversed(wanted):
            query = select(*WITH_RESULT).filter_by(id=own[at]["id"])
            if (row := await self.context.database.first(query)) is None:  # erased a moment ago
                continue
            try:
                session = StoredSession.open(self.context, row)
                result = await in_background(session.result)
            except Unreadable:
                continue
            if (session.pinned.informant or "self") != self.respondent:
                continue
            if result is None or any(flag.severity == "invalid" for flag in result.flags):
                continue
            if any(flag.code == OWN_SCALE for flag in result.flags):
                continue
            practised = own[at]["is_trained"] or any(map(self._gave_feedback, own[:at]))
            if practised and not self.selection.include_practised:
                return "practised"
            return SessionLog(
                setup=session.pinned.setup,
                result=result,
                definition_hash=session.scoring.definition_hash,
            )
        return "invalid"

    def _gave_feedback(self, row: RowMapping) -> bool:
        try:
            options = StoredSession.open(self.context, row).pinned.setup.options
        except Unreadable:
            return True  # It may have.
        return (options.get("mode") or self.default_modes.get(row["form"])) == "practice"


async def selector(
    context: Context, actor: Actor, subject: SubjectName, selection: SessionSelection
) -> Selector:
    instrument = subject.instrument
    statuses = ["completed", "stopped"] if selection.include_stopped else ["completed"]
    wanted: list[ColumnElement[bool]] = [sessions.c.status.in_(statuses), NOT_WITHDRAWN]
    if selection.since:
        wanted.append(selection.since <= _TAKEN_AT)
    if selection.before:
        wanted.append(selection.before > _TAKEN_AT)
    modes: dict[str, str] = {}
    respondent: Respondent = "self"
    if subject.form is None:
        published = await publishing.versions(context, actor, bank_id_of(instrument))
        modes = {it.form: it.settings.mode for it in published if it.settings.kind == "quiz"}
        if published and (own := published[0].settings.questionnaire):
            respondent = own.respondents[0]
    else:
        wanted.append(sessions.c.form == subject.form)
    of_instrument = and_(actor.sees(sessions), sessions.c.instrument == instrument)
    return Selector(context, selection, of_instrument, and_(*wanted), modes, respondent)
