"""The organisation's saved batteries. A sitting or a study copies one, and does not follow it."""

from collections.abc import Sequence
from uuid import UUID, uuid4

from sqlalchemy import RowMapping, func, select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.test_takers.schemas import TestTaker
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.catalogue import in_use
from halfsplit_api.catalogue.names import is_bank
from halfsplit_api.delivery.batteries.schemas import (
    MAX_BATTERIES,
    BatteryChange,
    NewBattery,
    SavedBattery,
)
from halfsplit_api.delivery.batteries.tables import batteries
from halfsplit_api.sessions import creation
from halfsplit_api.sessions.batteries import BatteryTask, fits_a_battery
from halfsplit_engine.contract import formats


async def try_out(
    context: Context, actor: Actor, tests: Sequence[BatteryTask], taker: TestTaker | None = None
) -> None:
    """The engine begins each test once, so that none fails with a person waiting."""
    known = {it.name: it for it in await in_use.instruments(context, actor)}
    for place, test in enumerate(tests, 1):
        try:
            if (info := known.get(test.instrument)) is None or not fits_a_battery(info):
                raise ApiError(
                    422,
                    "unknown_instrument",
                    "It must be a test, a task, a quiz or a questionnaire of your own.",
                )
            form, age = test.form, taker.age_years if taker else None
            if taker is None and not is_bank(info.name):
                form = form or info.forms[0].name
            offer = await in_use.offer(context, actor, test.instrument, form, age_years=age)
            await creation.prepare(context, taker, offer, test.choices("en"))
        except ApiError as error:
            if error.status_code != 422:
                raise
            detail = f"Test {place}: {error.problem.detail}"
            raise ApiError(422, error.problem.code, detail) from error


def _opened(row: RowMapping) -> SavedBattery:
    return SavedBattery(id=row["id"], **dict(formats.read(NewBattery, row["content"])))


async def list_all(context: Context, caller: Actor) -> list[SavedBattery]:
    rows = await context.database.all(select(batteries).where(caller.sees(batteries)))
    return sorted(map(_opened, rows), key=lambda battery: battery.name.casefold())


async def add(context: Context, caller: Actor, new: NewBattery) -> SavedBattery:
    await try_out(context, caller, new.tests)
    saved = SavedBattery(id=uuid4(), **dict(new))
    count = select(func.count()).select_from(batteries).where(caller.sees(batteries))
    async with context.database.write() as connection:
        if (await connection.execute(count)).scalar_one() >= MAX_BATTERIES:
            detail = f"There are {MAX_BATTERIES} saved batteries. Delete one first."
            raise ApiError(409, "too_many_batteries", detail)
        row = {"id": saved.id, "organisation_id": caller.organisation_id}
        await connection.execute(batteries.insert().values(**row, content=formats.text(new)))
        await record(context, connection, caller, "battery.add", saved.id)
    return saved


async def change(
    context: Context, caller: Actor, battery_id: UUID, wanted: BatteryChange
) -> SavedBattery:
    this_one = batteries.c.id == battery_id, caller.sees(batteries)
    await try_out(context, caller, wanted.tests or [])
    values = {name: value for name, value in wanted if value is not None}
    async with context.database.write() as connection:
        locked = select(batteries.c.content).where(*this_one).with_for_update()
        if (content := await connection.scalar(locked)) is None:
            raise NotFound("battery")
        changed = formats.read(NewBattery, content).model_copy(update=values)
        update = batteries.update().where(*this_one)
        await connection.execute(update.values(content=formats.text(changed)))
        await record(context, connection, caller, "battery.change", battery_id)
    return SavedBattery(id=battery_id, **dict(changed))


async def delete(context: Context, caller: Actor, battery_id: UUID) -> None:
    this_one = batteries.delete().where(batteries.c.id == battery_id, caller.sees(batteries))
    async with context.database.write() as connection:
        if not (await connection.execute(this_one)).rowcount:
            raise NotFound("battery")
        await record(context, connection, caller, "battery.delete", battery_id)
