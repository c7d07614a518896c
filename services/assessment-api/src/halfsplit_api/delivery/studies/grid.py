"""A study's participants, as its researchers see them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, get_args
from uuid import UUID

from sqlalchemy import RowMapping, Select, func, select

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.test_takers import codes
from halfsplit_api.access.test_takers.tables import test_takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.fields import Paging
from halfsplit_api.base.problems import NotFound
from halfsplit_api.delivery.studies.access import links_to
from halfsplit_api.delivery.studies.progress import progress_of, visits_at
from halfsplit_api.delivery.studies.schemas import (
    Grid,
    GridQuery,
    ParticipantRecord,
    Slip,
    SlipPage,
    SlotSession,
    StudyParticipant,
    VisitCounts,
    VisitState,
)
from halfsplit_api.delivery.studies.stored import StoredStudy, find_study, read_group
from halfsplit_api.delivery.studies.tables import participants, slots, visits
from halfsplit_api.sessions.tables import sessions


def people_of(study: StoredStudy) -> Select[Any]:
    return (
        select(participants, test_takers.c.code)
        .join_from(participants, test_takers)
        .where(participants.c.study_id == study.id)
        .order_by(participants.c.number)
    )


async def _visits_of(
    context: Context, people: Sequence[RowMapping]
) -> dict[UUID, list[RowMapping]]:
    theirs = visits_at(context.now()).where(participants.c.id.in_([p["id"] for p in people]))
    by_person = defaultdict(list)
    for row in await context.database.all(theirs.order_by(visits.c.visit)):
        by_person[row["participant_id"]].append(row)
    return by_person


def _opened(context: Context, row: RowMapping, theirs: list[RowMapping]) -> StudyParticipant:
    more = {
        "code": codes.read(context.keys, row["id"], row["code"]),
        "group": read_group(context.keys, row["id"], row["group_label"]),
        "visits": [progress_of(visit) for visit in theirs],
    }
    return StudyParticipant.model_validate({**row, **more}, extra="ignore")


async def page(context: Context, caller: Staff, study_id: UUID, query: GridQuery) -> Grid:
    study = await find_study(context, caller, study_id)
    states = visits_at(context.now()).where(participants.c.study_id == study_id).subquery()
    matching = people_of(study)
    if query.state:
        in_state = select(states.c.participant_id).where(states.c.state == query.state)
        if query.visit:
            in_state = in_state.where(states.c.visit == query.visit)
        matching = matching.where(participants.c.id.in_(in_state))
    if query.search.strip():
        found = set(await codes.search(context, caller, query.search))
        rows = [row for row in await context.database.all(matching) if row["id"] in found]
        rows, total = rows[query.offset : query.offset + query.limit], len(rows)
    else:
        rows, total = await context.database.page(matching, query)

    counts = [dict.fromkeys(get_args(VisitState), 0) for _ in study.protocol.visits]
    cell = states.c.visit, states.c.state
    async with context.database.read() as connection:
        for visit, state, n in await connection.execute(
            select(*cell, func.count()).group_by(*cell)
        ):
            counts[visit - 1][state] = n
    by_person = await _visits_of(context, rows)
    await record_alone(context, caller, "participant.list", study_id, shown=len(rows))
    return Grid(
        items=[_opened(context, row, by_person[row["id"]]) for row in rows],
        total=total,
        counts=[VisitCounts(visit=visit, states=each) for visit, each in enumerate(counts, 1)],
    )


async def record_of(
    context: Context, caller: Staff, study_id: UUID, participant_id: UUID, origin: str
) -> ParticipantRecord:
    people = people_of(await find_study(context, caller, study_id))
    if (
        row := await context.database.first(people.where(participants.c.id == participant_id))
    ) is None:
        raise NotFound("participant")
    theirs = (await _visits_of(context, [row]))[participant_id]
    begun = await context.database.all(
        select(*slots.c["visit", "position", "session_id"], *sessions.c["instrument", "status"])
        .join_from(slots, sessions)
        .where(slots.c.participant_id == participant_id)
        .order_by(slots.c.visit, slots.c.position)
    )
    async with context.database.write() as connection:
        staying = [] if row["withdrawn_at"] or caller.only_reads else [participant_id]
        links = await links_to(context, connection, caller, staying, origin)
        await record(context, connection, caller, "participant.read", participant_id)
    return ParticipantRecord(
        **dict(_opened(context, row, theirs)),
        links=links.get(participant_id, []),
        sessions=[SlotSession(**slot) for slot in begun],
    )


async def slips(
    context: Context, caller: Staff, study_id: UUID, paging: Paging, origin: str
) -> SlipPage:
    people = people_of(await find_study(context, caller, study_id))
    rows, total = await context.database.page(
        people.where(participants.c.withdrawn_at.is_(None)), paging
    )
    async with context.database.write() as connection:
        links = await links_to(context, connection, caller, [row["id"] for row in rows], origin)
        await record(context, connection, caller, "study.links", study_id, shown=len(rows))
    items = [
        Slip(
            code=codes.read(context.keys, row["id"], row["code"]),
            links=links[row["id"]],
        )
        for row in rows
    ]
    return SlipPage(items=items, total=total)
