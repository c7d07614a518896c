"""Which sessions an export holds. They are fixed before its first byte."""

from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import Select, case, func, select, tuple_

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.analysis.exports.schemas import Selection
from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_api.delivery.studies.records import NOT_WITHDRAWN
from halfsplit_api.delivery.studies.tables import participants, slots
from halfsplit_api.sessions.filters import conditions
from halfsplit_api.sessions.tables import sessions

_PAGE = 2000
_ENGINE_INSTRUMENT = (
    select(definitions.c.instrument)
    .where(definitions.c.hash == sessions.c.definition_hash)
    .label("kind")
)


class Chosen(NamedTuple):
    id: UUID
    kind: str  # the engine's instrument, which is one for all quizzes
    person: UUID | None


def in_study(query: Select[Any]) -> Select[Any]:
    placed = query.join(slots, slots.c.session_id == sessions.c.id)
    return placed.join(participants, participants.c.id == slots.c.participant_id)


async def _matching(context: Context, caller: Actor, selection: Selection) -> Select[Any]:
    query = select().select_from(sessions).where(*await conditions(context, caller, selection))
    if selection.study_id:
        return in_study(query).where(participants.c.study_id == selection.study_id)
    return query


async def count(context: Context, caller: Actor, selection: Selection) -> dict[str, int]:
    matching = await _matching(context, caller, selection)
    [row] = await context.database.all(
        matching.add_columns(
            func.count(case((NOT_WITHDRAWN, 1))).label("sessions"),
            func.count(case((NOT_WITHDRAWN & (sessions.c.status != "completed"), 1))).label(
                "partial"
            ),
            func.count(case((~NOT_WITHDRAWN, 1))).label("withdrawn"),
        )
    )
    return dict(row)


async def choose(context: Context, caller: Actor, selection: Selection) -> list[Chosen]:
    """Oldest first, or by participant, visit and position. In pages, so others get their turn."""
    order = [sessions.c.created_at, sessions.c.id]
    if selection.study_id:
        order = [participants.c.number, slots.c.visit, slots.c.position]
    query = (
        (await _matching(context, caller, selection))
        .add_columns(*{sessions.c.id, sessions.c.test_taker_id, *order}, _ENGINE_INSTRUMENT)
        .where(NOT_WITHDRAWN)
        .order_by(*order)
        .limit(_PAGE)
    )
    chosen: list[Chosen] = []
    page = query
    while True:
        rows = await context.database.all(page)
        chosen += (Chosen(row["id"], row["kind"], row["test_taker_id"]) for row in rows)
        if len(rows) < _PAGE:
            return chosen
        page = query.where(tuple_(*order) > tuple(rows[-1][column.name] for column in order))
