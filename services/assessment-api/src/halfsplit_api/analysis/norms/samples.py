"""A chosen group's first valid sessions."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from uuid import UUID

from sqlalchemy import RowMapping, select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers import codes
from halfsplit_api.analysis.norms.schemas import MAX_PEOPLE, Group, Scored
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.problems import ApiError
from halfsplit_api.delivery.classes.tables import pupils
from halfsplit_api.delivery.studies.records import NOT_WITHDRAWN
from halfsplit_api.delivery.studies.stored import read_group
from halfsplit_api.delivery.studies.tables import participants
from halfsplit_api.sessions.stored import COLUMNS, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.norms import Person

_BATCH = 200


@dataclass
class Sample:
    people: dict[UUID, Person] = field(default_factory=dict)  # by session
    left_out: Counter[str] = field(default_factory=Counter)


def as_person(session: StoredSession) -> Person:
    assert session.state.score and session.pinned.age_years
    return Person(age=session.pinned.age_years, value=session.state.score.value)


async def gather(context: Context, actor: Actor, score: Scored, group: Group) -> Sample:
    chosen, sample = await _members(context, actor, score.instrument, group), Sample()
    ended = (
        select(*COLUMNS)
        .where(sessions.c.instrument == score.instrument, sessions.c.status != "running")
        .order_by(sessions.c.test_taker_id, sessions.c.started_at, sessions.c.id)
    )

    def take(rows: list[RowMapping]) -> None:
        for _, own in groupby(rows, lambda row: row["test_taker_id"]):
            opened = (StoredSession.open(context, row) for row in own)
            first = next((s for s in opened if s.state.score and s.state.score.usable), None)
            if first is None:
                sample.left_out["invalid"] += 1
            elif why := _why_not(first, score, group):
                sample.left_out[why] += 1
            else:
                sample.people[first.id] = as_person(first)

    for start in range(0, len(chosen), _BATCH):
        batch = sessions.c.test_taker_id.in_(chosen[start : start + _BATCH])
        await in_background(take, await context.database.all(ended.where(batch)))
    return sample


async def _members(context: Context, actor: Actor, instrument: str, group: Group) -> list[UUID]:
    person = sessions.c.test_taker_id
    query = select(person).distinct().where(actor.sees(sessions), sessions.c.status != "running")
    query = query.where(sessions.c.instrument == instrument, NOT_WITHDRAWN)
    if group.class_id:
        in_class = select(pupils.c.id).where(pupils.c.class_id == group.class_id, ~pupils.c.removed)
        query = query.where(person.in_(in_class))
    found = {row["test_taker_id"] for row in await context.database.all(query)}
    if group.test_taker_ids is not None:
        found &= set(group.test_taker_ids)
    if group.study_id:
        found &= await _in_study(context, group)
    if group.code_contains:
        found &= set(await codes.search(context, actor, group.code_contains))
    if len(found) > MAX_PEOPLE:
        raise ApiError(422, "too_many_people", f"Choose a group of up to {MAX_PEOPLE:,} people.")
    return sorted(found)


async def _in_study(context: Context, group: Group) -> set[UUID]:
    rows = await context.database.all(
        select(*participants.c["id", "group_label"]).where(
            participants.c.study_id == group.study_id
        )
    )
    labels = {row["id"]: read_group(context.keys, row["id"], row["group_label"]) for row in rows}
    return {person for person, label in labels.items() if group.study_group in (None, label)}


def _why_not(first: StoredSession, score: Scored, group: Group) -> str | None:
    age, taken_at, own = first.pinned.age_years, first.row["started_at"], first.state.score
    if age is None or not (group.min_age or age) <= age <= (group.max_age or age):
        return "outside"
    if (group.since and taken_at < group.since) or (group.before and taken_at >= group.before):
        return "outside"
    alike = own and (own.scale, first.row["definition_hash"]) == (
        score.scale,
        score.definition_hash,
    )
    return None if alike else "other_score"
