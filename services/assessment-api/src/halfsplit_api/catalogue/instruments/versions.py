"""An organisation's versions of an instrument, be it a built-in form or a bank."""

from typing import Any

from sqlalchemy import RowMapping, Select, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import Actor, kept_for_each_caller
from halfsplit_api.access.sharing.ownership import take_turn
from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.instruments.schemas import InstrumentVersion, UsedCalibration
from halfsplit_api.catalogue.instruments.tables import versions
from halfsplit_engine.contract import formats

DEFAULTS = InstrumentVersion(number=1, published_at=None, calibration=None)


@kept_for_each_caller
def newest_first(actor: Actor, instrument: str, form: str | None = None) -> Select[Any]:
    """A bank has no `form`."""
    return (
        select(versions)
        .where(actor.sees(versions))
        .filter_by(instrument=instrument, form=form or "")
        .order_by(versions.c.number.desc())
    )


def _opened(row: RowMapping | None) -> InstrumentVersion:
    if row is None:
        return DEFAULTS
    used = row["calibration"] and formats.read(UsedCalibration, row["calibration"])
    return InstrumentVersion(
        number=row["number"], published_at=row["published_at"], calibration=used
    )


async def history(
    context: Context, actor: Actor, instrument: str, form: str | None
) -> list[InstrumentVersion]:
    rows = await context.database.all(newest_first(actor, instrument, form))
    return [*map(_opened, rows), *([DEFAULTS] if form else [])]


async def in_use(context: Context, actor: Actor) -> dict[tuple[str, str], InstrumentVersion]:
    """By instrument and form, where it is not a built-in instrument's first."""
    columns = versions.c["instrument", "form", "number", "published_at", "calibration"]
    query = select(*columns).where(actor.sees(versions)).order_by(versions.c.number)
    return {(r["instrument"], r["form"]): _opened(r) for r in await context.database.all(query)}


async def insert(
    connection: AsyncConnection,
    actor: Actor,
    instrument: str,
    form: str | None,
    version: InstrumentVersion,
    **values: Any,
) -> None:
    await connection.execute(
        versions.insert().values(
            organisation_id=actor.organisation_id,
            instrument=instrument,
            form=form or "",
            number=version.number,
            published_at=version.published_at,
            calibration=version.calibration and formats.stamped(version.calibration),
            **values,
        )
    )


async def add_built_in(
    context: Context,
    connection: AsyncConnection,
    actor: Actor,
    instrument: str,
    form: str,
    calibration: UsedCalibration | None,
) -> int | None:
    """The new version's number, or None if these parameters are in use already."""
    await take_turn(connection, actor)
    newest = await connection.execute(newest_first(actor, instrument, form).limit(1))
    current = _opened(newest.mappings().first())
    if current.calibration == calibration:
        return None
    new = InstrumentVersion(
        number=current.number + 1, published_at=context.now(), calibration=calibration
    )
    fitted = calibration and calibration.definition_hash
    await insert(connection, actor, instrument, form, new, definition_hash=fitted)
    return new.number
