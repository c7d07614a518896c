"""Setting a quiz for a class, and changing its terms."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import RowMapping, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.catalogue.banks import offers
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.names import instrument_name
from halfsplit_api.delivery.classes import assignments, papers, roster, schedule, service, under_way
from halfsplit_api.delivery.classes.assignment_schemas import (
    Assignment,
    AssignmentChange,
    AssignmentTerms,
    NewAssignment,
)
from halfsplit_api.delivery.classes.lms import scores
from halfsplit_api.delivery.classes.lms import tables as lms
from halfsplit_api.delivery.classes.tables import (
    allowances,
    classes,
    quiz_attempts,
    regrades,
)
from halfsplit_api.delivery.classes.tables import assignments as assigned


async def find_version(
    context: Context, caller: Actor, bank_id: UUID, number: int | None
) -> RowMapping:
    form = offers.form_name(number) if number else None
    return await offers.find_version(context, caller, instrument_name(bank_id), form)


def _listing(context: Context, terms: Mapping[str, Any]) -> dict[str, Any]:
    """Of an assignment that has not opened yet."""
    last = select(classes.c.last_pupil_number).filter_by(id=terms["class_id"]).scalar_subquery()
    opens_at = max(terms["opens_at"] or context.now(), context.now())
    return {"listed_through": last, "listed_at": opens_at if terms["open"] else None}


async def add(
    context: Context,
    caller: Actor,
    class_id: UUID,
    new: NewAssignment,
    along: Callable[[AsyncConnection, UUID], Awaitable[None]] | None = None,
) -> Assignment:
    """`along` writes whatever must be stored with it, or not at all."""
    wanted = dict.fromkeys([class_id, *new.also_class_ids])
    groups = [await service.get(context, caller, each) for each in wanted]
    version = await find_version(context, caller, new.bank_id, new.version)
    terms, paper = new.model_dump(include=set(AssignmentTerms.model_fields)), None
    if new.policy == "fixed":
        paper, length = await papers.make(context, version["definition_hash"], new)
        terms |= {
            "version": version["number"],
            "max_length": length,
            "definition_hash": paper["hash"],
        }
    elif new.policy and new.policy not in offers.outline(version).policies:
        raise ApiError(422, "unknown_policy", f"This quiz does not offer the {new.policy} policy.")
    rows: list[dict[str, Any]] = [
        schedule.in_zone(terms, it.time_zone) | {"id": uuid4(), "class_id": it.id} for it in groups
    ]
    async with context.database.write() as connection:
        if paper:
            await instruments.keep(context, connection, paper)
        for row in rows:
            schedule.check_order(row["opens_at"], row["closes_at"])
            placed = {"created_at": context.now(), **_listing(context, row)}
            await connection.execute(assigned.insert().values(row | placed))
            await record(context, connection, caller, "assignment.add", row["id"])
            if along:
                await along(connection, row["id"])
    return await assignments.get(context, caller, class_id, rows[0]["id"])


async def lock(connection: AsyncConnection, class_id: UUID, assignment_id: UUID) -> RowMapping:
    """An attempt that starts meanwhile does so wholly before or after."""
    await roster.take_turns(connection, class_id)
    query = select(assigned).filter_by(id=assignment_id).with_for_update(key_share=True)
    if (row := (await connection.execute(query)).mappings().first()) is None:
        raise NotFound("assignment")
    return row


async def change(
    context: Context, caller: Staff, class_id: UUID, assignment_id: UUID, wanted: AssignmentChange
) -> Assignment:
    row = await assignments.find_row(context, caller, class_id, assignment_id)
    sent = wanted.model_dump(exclude_unset=True, exclude={"end_attempts"})
    values = schedule.in_zone(sent, row["time_zone"])
    if values.get("version", row["version"]) != row["version"]:
        if row["policy"] == "fixed":
            detail = "A fixed exam keeps its questions. Regrade it, or assign it afresh."
            raise ApiError(409, "paper_fixed", detail)
        await find_version(context, caller, row["bank_id"], wanted.version)
        values["definition_hash"] = None
    async with context.database.write() as connection:
        before = await lock(connection, class_id, assignment_id)
        after = {**before, **values}
        schedule.check_order(after["opens_at"], after["closes_at"])
        if _is_yet_to_open(context, before, after, row["pupils_started"]):
            values |= _listing(context, after)
        if values:
            await connection.execute(assigned.update().filter_by(id=assignment_id).values(values))
        await scores.note_change(context, connection, assignment_id=assignment_id)
        if wanted.end_attempts:
            await _close_for_everyone(context, connection, after)
        said = wanted.model_dump(mode="json", exclude_unset=True, exclude={"title"})
        await record(context, connection, caller, "assignment.change", assignment_id, **said)
    if wanted.end_attempts:
        await under_way.end(context, caller, assignment_id)
    await under_way.follow_terms(context, caller, class_id, assigned.c.id == assignment_id)
    return await assignments.get(context, caller, class_id, assignment_id)


def _is_yet_to_open(
    context: Context, before: RowMapping, after: Mapping[str, Any], started: int
) -> bool:
    """An exam that nobody has seen can be taken back and opened afresh."""
    now = context.now()
    if before["listed_at"] is None or before["listed_at"] > now:
        return True
    return not started and (not after["open"] or (after["opens_at"] or now) > now)


async def _close_for_everyone(
    context: Context, connection: AsyncConnection, row: Mapping[str, Any]
) -> None:
    """Retakes and pupils' own dates end too, unless those are still to come."""
    now, own = context.now(), allowances.c
    retakes = quiz_attempts.update().filter_by(assignment_id=row["id"], retake_allowed=True)
    await connection.execute(retakes.values(reopened=False))
    windows = allowances.update().filter_by(assignment_id=row["id"]).where(own.closes_at > now)
    has_begun = own.opens_at.is_(None) | (own.opens_at <= now)
    if not row["open"]:
        await connection.execute(windows.where(has_begun).values(opens_at=None, closes_at=None))


async def delete(context: Context, caller: Actor, class_id: UUID, assignment_id: UUID) -> None:
    await assignments.get(context, caller, class_id, assignment_id)
    try:
        async with context.database.write() as connection:
            for table in (allowances, regrades, lms.marks, lms.links):
                await connection.execute(table.delete().filter_by(assignment_id=assignment_id))
            await connection.execute(assigned.delete().filter_by(id=assignment_id))
            await record(context, connection, caller, "assignment.delete", assignment_id)
    except IntegrityError:
        detail = "Pupils have started this quiz or have marks for it, so it can only be closed."
        raise ApiError(409, "assignment_started", detail) from None
