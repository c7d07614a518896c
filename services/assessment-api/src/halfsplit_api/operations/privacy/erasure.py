"""Erasing people: every row about them goes in one transaction."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal
from uuid import UUID

from sqlalchemy import literal, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.access.sharing import service as sharing
from halfsplit_api.access.sharing.tables import TEST_TAKER
from halfsplit_api.analysis.calibrations import service as calibration
from halfsplit_api.analysis.calibrations.tables import calibrations
from halfsplit_api.base import events
from halfsplit_api.base.context import Context
from halfsplit_api.base.storage import replies
from halfsplit_api.delivery.apps.own_records import OwnRecords, tested_by_staff
from halfsplit_api.delivery.batteries.tables import sittings
from halfsplit_api.delivery.studies.stored import StoredStudy, update_study
from halfsplit_api.delivery.studies.tables import participants, studies
from halfsplit_api.operations.privacy import scrubbing
from halfsplit_api.operations.privacy.personal import ids_around, rows_about
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.jobs import JobRefusal

_ERASED_UNDER_IT = JobRefusal(
    code="person_erased",
    detail="Someone whose answers it may have read was erased. Start it again.",
)


async def lock(connection: AsyncConnection, people: Sequence[UUID]) -> None:
    """Until the transaction ends, nothing can be added to their records."""
    enrolled = select(participants.c.study_id).where(participants.c.id.in_(people))
    in_order = select(studies.c.id).where(studies.c.id.in_(enrolled)).order_by(studies.c.id)
    await connection.execute(in_order.with_for_update(key_share=True))
    about = rows_about(people)
    referred_to = {key.column.table for table in about for key in table.foreign_keys}
    for table, theirs in about.items():
        if table in referred_to:
            rows = select(literal(1)).select_from(table).where(theirs)
            await connection.execute(rows.with_for_update())


async def _leave_studies(
    context: Context, connection: AsyncConnection, people: Sequence[UUID]
) -> None:
    enrolled = select(participants.c.study_id).where(participants.c.id.in_(people))
    leaving = Counter(await connection.scalars(enrolled))
    rows = await connection.execute(select(studies).where(studies.c.id.in_(leaving)))
    for row in rows.mappings().all():
        enrolment = StoredStudy.open(context.keys, row).enrolment
        fewer = enrolment.model_copy(update={"erased": enrolment.erased + leaving[row["id"]]})
        await update_study(context, connection, row["id"], enrolment=fewer)


async def _end_calibrations(
    context: Context, connection: AsyncConnection, actor: Actor, people: Sequence[UUID]
) -> None:
    """A running fit holds a copy of the answers. One that is waiting has read none yet."""
    taken = select(sessions.c.instrument).where(sessions.c.test_taker_id.in_(people))
    theirs = actor.organisation_has(calibrations), calibrations.c.instrument.in_(taken)
    await calibration.end_running(context, connection, _ERASED_UNDER_IT, *theirs)


async def remove(
    context: Context,
    connection: AsyncConnection,
    actor: Actor,
    people: Sequence[UUID],
    reason: Literal["request", "retention"],
) -> None:
    """Call `lock` first, and `scrubbing.scrub` after the commit."""
    await _leave_studies(context, connection, people)
    await _end_calibrations(context, connection, actor, people)
    await replies.forget(context, connection, await ids_around(connection, people))
    for table, theirs in reversed(rows_about(people).items()):
        await connection.execute(table.delete().where(theirs))
    for person in people:
        await record(context, connection, actor, "test_taker.erase", person, reason=reason)
        erased = events.Event("person.erased", actor.organisation_id, context.now(), person)
        await events.announce(connection, erased)
    await scrubbing.note_erasure(context, connection)


async def _check_right(
    connection: AsyncConnection, caller: Staff | OwnRecords, person: UUID
) -> None:
    if isinstance(caller, OwnRecords):
        await caller.check_is_only_ours(connection, person)
        if await connection.scalar(select(sittings.c.id).filter_by(test_taker_id=person)):
            raise tested_by_staff()
    else:
        await sharing.find_managed(connection, caller, TEST_TAKER, person)


async def erase(context: Context, caller: Staff | OwnRecords, person: UUID) -> None:
    async with context.database.write() as connection:
        await _check_right(connection, caller, person)
        await lock(connection, [person])
        # Again, as another request may have erased them while this one waited.
        await _check_right(connection, caller, person)
        await remove(context, connection, caller, [person], "request")
    await scrubbing.scrub(context)
