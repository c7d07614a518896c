"""Studies and their protocols."""

from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.sharing import ownership
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.storage.readable import readable_page
from halfsplit_api.delivery.studies import access, pins
from halfsplit_api.delivery.studies.protocol import template
from halfsplit_api.delivery.studies.schemas import (
    NewStudy,
    ScheduledTask,
    Study,
    StudyChange,
    StudyOutline,
    StudyPage,
    StudyQuery,
)
from halfsplit_api.delivery.studies.stored import (
    Enrolment,
    StoredStudy,
    find_study,
    lock_study,
    update_study,
)
from halfsplit_api.delivery.studies.tables import participants, studies
from halfsplit_api.sessions import passes
from halfsplit_engine.contract import formats


def _outline(study: StoredStudy) -> StudyOutline:
    fields = {**study.row, "enrolled": study.enrolment.present}
    return StudyOutline.model_validate(fields, extra="ignore")


async def get(context: Context, caller: Staff, study_id: UUID) -> Study:
    study = await find_study(context, caller, study_id)
    protocol = study.protocol
    schedules = [
        [
            [ScheduledTask(instrument=task.instrument, policy=task.policy) for task in battery]
            for battery in protocol.batteries(number)
        ]
        for number in range(1, protocol.schedule_count() + 1)
    ]
    groups = study.enrolment.groups
    return Study(**dict(_outline(study)), protocol=protocol, groups=groups, schedules=schedules)


async def list_page(context: Context, caller: Staff, query: StudyQuery) -> StudyPage:
    matching = select(studies).where(caller.sees(studies), studies.c.archived == query.archived)
    ordered = matching.order_by(studies.c.created_at.desc(), studies.c.id)
    rows, total = await context.database.page(ordered, query)
    return StudyPage(
        **readable_page(rows, total, lambda row: _outline(StoredStudy.open(context.keys, row)))
    )


async def add(context: Context, caller: Staff, new: NewStudy) -> Study:
    if new.protocol:
        await pins.pin(context, caller, new.protocol)
    study_id = uuid4()
    async with context.database.write() as connection:
        await connection.execute(
            studies.insert().values(
                id=study_id,
                organisation_id=caller.organisation_id,
                created_by=caller.id,
                created_at=context.now(),
                title=new.title,
                archived=False,
                protocol=formats.text(new.protocol or template(caller.language)),
                enrolment=context.keys.seal(studies.c.enrolment, study_id, Enrolment()),
            )
        )
        await ownership.claim(connection, caller, studies, [study_id])
        await record(context, connection, caller, "study.add", study_id)
    return await get(context, caller, study_id)


async def change(context: Context, caller: Staff, study_id: UUID, wanted: StudyChange) -> Study:
    values: dict[str, Any] = wanted.model_dump(exclude_none=True)
    if wanted.protocol:
        await pins.pin(context, caller, wanted.protocol)
        values["protocol"] = formats.text(wanted.protocol)
    async with context.database.write() as connection:
        study = await lock_study(context, connection, caller, study_id)
        if study.pins and wanted.protocol not in (None, study.protocol):
            detail = "Enrolment has started, so the protocol cannot change. Start a new study."
            raise ApiError(409, "protocol_frozen", detail)
        if values:
            await update_study(context, connection, study_id, **values)
            await record(context, connection, caller, "study.change", study_id, fields=[*values])
        if wanted.archived:
            enrolled = select(participants.c.id).filter_by(study_id=study_id)
            await passes.take_turn(connection, enrolled)
            await access.shut_out_devices(connection, participants.c.study_id == study_id)
    return await get(context, caller, study_id)
