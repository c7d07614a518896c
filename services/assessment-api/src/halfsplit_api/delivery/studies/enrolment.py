"""Enrolling people: all of a roster in one transaction, or none of it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache, partial
from uuid import UUID

from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.test_takers import codes
from halfsplit_api.access.test_takers.service import CodeTaken, read_personal
from halfsplit_api.access.test_takers.tables import test_takers as takers
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.base.web.uploads import read_file
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.delivery.studies import access, newcomers, pins
from halfsplit_api.delivery.studies.online_schemas import MAX_PARTICIPANTS
from halfsplit_api.delivery.studies.roster_file import Roster, problem, read_roster
from halfsplit_api.delivery.studies.schemas import NewParticipant, RosterPreview, RosterProblem
from halfsplit_api.delivery.studies.stored import (
    MAX_GROUPS,
    StoredStudy,
    find_study,
    known_spelling,
    lock_study,
    read_group,
    sealed_group,
    update_study,
)
from halfsplit_api.delivery.studies.tables import participants
from halfsplit_engine.contract import formats
from halfsplit_engine.kit.encodings import Encoding


@dataclass
class _Review:
    roster: Roster
    problems: list[RosterProblem]
    newcomers: list[NewParticipant] = field(default_factory=list)
    already_enrolled: int = 0

    def shown(self) -> RosterPreview:
        return RosterPreview(
            added=len(self.newcomers),
            already_enrolled=self.already_enrolled,
            ignored_columns=self.roster.ignored_columns,
            groups=Counter(person.group for person in self.newcomers if person.group),
            sample=self.newcomers[:5],
            problem_count=len(self.problems),
            problems=sorted(self.problems, key=lambda each: each.row)[:100],
        )


async def read(data: bytes, encoding: Encoding | None) -> Roster:
    return await read_file(read_roster, data, encoding)


async def pinning_of(context: Context, caller: Staff, study: StoredStudy) -> pins.Pinning:
    if study.pins:
        return pins.Pinning(study.pins, [])
    if not study.protocol.consent.text:
        raise ApiError(409, "consent_missing", "Write the protocol's consent text first.")
    return await pins.pin(context, caller, study.protocol)


def _is_same_person(keys: Keys, row: RowMapping, person: NewParticipant) -> bool:
    age = read_personal(keys, row["id"], row["personal"]).age_years
    return (age, read_group(keys, row["id"], row["group_label"])) == (
        person.age_years,
        person.group,
    )


def _check_has_room(study: StoredStudy, more: int) -> None:
    if study.row["archived"]:
        raise ApiError(409, "study_archived", "Take the study out of the archive first.")
    if study.enrolment.present + more > MAX_PARTICIPANTS:
        raise ApiError(409, "study_full", f"A study holds at most {MAX_PARTICIPANTS:,} people.")


async def _review(
    context: Context, caller: Staff, study: StoredStudy, pinned: pins.Pins, roster: Roster
) -> _Review:
    indexes = {n: codes.index(context.keys, caller, p.code) for n, p in roster.people.items()}
    found = await context.database.all(
        select(
            *takers.c["id", "code_index", "personal"], *participants.c["study_id", "group_label"]
        )
        .outerjoin_from(takers, participants)
        .where(caller.organisation_has(takers), takers.c.code_index.in_(indexes.values()))
    )
    taken = {row["code_index"]: row for row in found}
    review, groups, seen = _Review(roster, [*roster.problems]), study.enrolment.groups, set()
    has_forms = cache(partial(pinned.cover, study.protocol))
    for number, given in roster.people.items():
        person = given.model_copy(update={"group": known_spelling(given.group, groups)})
        new_group = None if person.group in groups else person.group
        if (index := indexes[number]) in seen:
            review.problems.append(problem(number, "code", "repeated_code"))
        elif (holder := taken.get(index)) and holder["study_id"] != study.id:
            review.problems.append(problem(number, "code", "code_taken"))
        elif holder and not _is_same_person(context.keys, holder, person):
            review.problems.append(problem(number, "code", "enrolled_differently"))
        elif holder:
            review.already_enrolled += 1
        elif not has_forms(person.age_years):
            review.problems.append(problem(number, "age_years", "no_form_for_age"))
        elif new_group and len(groups) == MAX_GROUPS:
            review.problems.append(problem(number, "group", "too_many_groups"))
        else:
            review.newcomers.append(person)
            if new_group:
                groups.append(new_group)
        seen.add(index)
    _check_has_room(study, len(review.newcomers))
    return review


async def preview(context: Context, caller: Staff, study_id: UUID, roster: Roster) -> RosterPreview:
    study = await find_study(context, caller, study_id)
    pinning = await pinning_of(context, caller, study)
    return (await _review(context, caller, study, pinning.pins, roster)).shown()


def check_is_unchanged(study: StoredStudy, seen: StoredStudy) -> None:
    if study.protocol != seen.protocol:
        raise ApiError(409, "protocol_changed", "The protocol has just changed. Check it.")


class _Overtaken(Exception):
    """The study has changed in a way that a review rests on."""


async def enrol(context: Context, caller: Staff, study_id: UUID, roster: Roster) -> RosterPreview:
    """All is checked and sealed before the transaction, which on SQLite holds up every step."""
    seen = await find_study(context, caller, study_id)
    pinning = await pinning_of(context, caller, seen)
    review = await _review(context, caller, seen, pinning.pins, roster)
    if review.problems:
        first = review.shown().problems[0]
        place = f"Row {first.row}, {first.column or 'all'}: " if first.row else ""
        raise ApiError(422, first.code, f"{place}{first.message} Nobody was enrolled.")
    if not review.newcomers:
        return review.shown()

    sealed = await in_background(newcomers.sealed, context.keys, caller, review.newcomers)
    try:
        async with context.database.write() as connection:
            study = await lock_study(context, connection, caller, study_id)
            check_is_unchanged(study, seen)
            _check_has_room(study, len(sealed))
            if (study.enrolment.groups, study.pins) != (seen.enrolment.groups, seen.pins):
                raise _Overtaken
            if study.pins is None:
                await freeze(context, connection, study_id, pinning)
            await newcomers.insert(context, connection, caller, study, sealed)
    except (_Overtaken, CodeTaken):
        return await enrol(context, caller, study_id, roster)
    return review.shown()


async def freeze(
    context: Context, connection: AsyncConnection, study_id: UUID, pinning: pins.Pinning
) -> None:
    for definition in pinning.unstored:
        await instruments.keep(context, connection, instruments.sealed_row(context, definition))
    pinned = formats.text(pinning.pins)
    await update_study(context, connection, study_id, pins=pinned, frozen_at=context.now())


async def regroup(
    context: Context, caller: Staff, study_id: UUID, participant_id: UUID, label: str | None
) -> None:
    """The schedule stays."""
    async with context.database.write() as connection:
        enrolment = (await lock_study(context, connection, caller, study_id)).enrolment
        person = await access.lock_participant(connection, caller, study_id, participant_id)
        group = known_spelling(label, enrolment.groups)
        if group and group not in enrolment.groups:
            if len(enrolment.groups) == MAX_GROUPS:
                raise ApiError(422, "too_many_groups", f"A study has at most {MAX_GROUPS} groups.")
            enrolment.last_schedules[group] = person["schedule"]
            await update_study(context, connection, study_id, enrolment=enrolment)
        update = participants.update().where(participants.c.id == participant_id)
        await connection.execute(
            update.values(group_label=sealed_group(context.keys, participant_id, group))
        )
        await record(context, connection, caller, "participant.group", participant_id)
