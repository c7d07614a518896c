"""A chosen group's first valid sessions."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from uuid import UUID

from sqlalchemy import select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers import codes
from halfsplit_api.analysis.norms import scores
from halfsplit_api.analysis.norms.schemas import MAX_PEOPLE, Group, Scored
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.delivery.classes.tables import pupils
from halfsplit_api.delivery.studies.records import NOT_WITHDRAWN
from halfsplit_api.delivery.studies.stored import read_group
from halfsplit_api.delivery.studies.tables import participants
from halfsplit_api.sessions import renewal
from halfsplit_api.sessions.stored import COLUMNS, HAS_RESULT, Scoring, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.norms import NO_AGE, Equipment, Person, Scope
from halfsplit_engine.contract.scores import Measure

_BATCH = 200


@dataclass
class Sample:
    measure: Measure
    people: dict[UUID, Person] = field(default_factory=dict)  # by session
    revisions: dict[UUID, int] = field(default_factory=dict)
    used: dict[UUID, Equipment] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)

    def add(self, session: StoredSession) -> None:
        self.people[session.id] = as_person(session, session.scoring, self.measure)
        self.used[session.id] = scores.equipment_of(session, session.scoring)
        self.revisions[session.id] = session.scoring.revision

    def equipment(self) -> Equipment:
        used = [self.used[session_id] for session_id in self.people]
        return Equipment(
            devices=sorted({device for each in used for device in each.devices}),
            inputs=sorted({kind for each in used for kind in each.inputs}),
        )

    def keep_one_kind(self) -> None:
        """People with no recorded age, such as a class, are compared only with each other."""
        ageless = {id for id, person in self.people.items() if person.age == NO_AGE}
        aged = self.people.keys() - ageless
        why, fewer = ("has_age", aged) if len(ageless) > len(aged) else ("no_age", ageless)
        self.left_out[why] = len(fewer)
        for session_id in fewer:
            del self.people[session_id], self.revisions[session_id]


def as_person(session: StoredSession, scoring: Scoring, measure: Measure) -> Person:
    score = scoring.measured(measure)
    assert score
    pinned = session.pinned
    return Person(
        age=pinned.age_years or NO_AGE,
        months=pinned.age_months,
        schooling=pinned.years_of_schooling,
        value=score.value,
    )


async def gather(context: Context, actor: Actor, score: Scored, group: Group) -> Sample:
    chosen, sample = await _members(context, actor, score.instrument, group), Sample(score.measure)
    scope = await scores.scope_of(context, actor, score)
    ended = (
        select(*COLUMNS)
        .where(sessions.c.instrument == score.instrument, HAS_RESULT)
        .order_by(sessions.c.test_taker_id, sessions.c.started_at, sessions.c.id)
    )
    identities: dict[str, str] = {}
    for start in range(0, len(chosen), _BATCH):
        batch = sessions.c.test_taker_id.in_(chosen[start : start + _BATCH])
        rows = await context.database.all(ended.where(batch))
        opened = await in_background(readable, rows, partial(StoredSession.open, context))
        alike = (session for session in opened if session.pinned.informant == score.informant)
        latest = [await renewal.renewed(session) for session in alike]
        for _, own in groupby(latest, lambda session: session.row["test_taker_id"]):
            first = next((s for s in own if s.scoring.score and s.scoring.score.usable), None)
            if first is None or (found := first.scoring.measured(score.measure)) is None:
                sample.left_out["invalid"] += 1
                continue
            if (given := first.scoring.definition_hash) not in identities:
                identities[given] = await scores.identity_of(context, first.scoring)
            if why := _why_not(first, identities[given], found.scale, scope, group):
                sample.left_out[why] += 1
            else:
                sample.add(first)
    sample.keep_one_kind()
    return sample


async def _members(context: Context, actor: Actor, instrument: str, group: Group) -> list[UUID]:
    person = sessions.c.test_taker_id
    query = select(person).distinct().where(actor.sees(sessions), HAS_RESULT)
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


def _why_not(
    first: StoredSession, identity: str, scale: str, scope: Scope, group: Group
) -> str | None:
    age, taken_at = first.pinned.age_years, first.row["started_at"]
    if (group.min_age or group.max_age) and not (
        age and (group.min_age or age) <= age <= (group.max_age or age)
    ):
        return "outside"
    if group.with_schooling and first.pinned.years_of_schooling is None:
        return "outside"
    if (group.since and taken_at < group.since) or (group.before and taken_at >= group.before):
        return "outside"
    given = scores.form_of(first), identity, scale
    return None if given == (scope.form, scope.scoring_identity, scope.scale) else "other_score"
