"""An organisation's own versions of built-in instruments."""

from dataclasses import replace

from sqlalchemy import RowMapping, Select, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.access.users.tables import organisations
from halfsplit_api.analysis.calibrations.schemas import InstrumentVersion
from halfsplit_api.analysis.calibrations.tables import instrument_versions as versions
from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.instruments.schemas import UsedCalibration
from halfsplit_api.catalogue.instruments.service import Offer

DEFAULTS = InstrumentVersion(number=1, published_at=None, calibration=None)


def _newest_first(actor: Actor, instrument: str, form: str) -> Select[tuple[object, ...]]:
    return (
        select(versions)
        .where(actor.sees(versions), versions.c.instrument == instrument, versions.c.form == form)
        .order_by(versions.c.number.desc())
    )


def _opened(row: RowMapping | None) -> InstrumentVersion:
    return InstrumentVersion.model_validate(dict(row), extra="ignore") if row else DEFAULTS


async def history(
    context: Context, actor: Actor, instrument: str, form: str
) -> list[InstrumentVersion]:
    rows = await context.database.all(_newest_first(actor, instrument, form))
    return [*map(_opened, rows), DEFAULTS]


async def in_use(context: Context, actor: Actor) -> dict[tuple[str, str], InstrumentVersion]:
    """By instrument and form, where it is not the first."""
    query = select(versions).where(actor.sees(versions)).order_by(versions.c.number)
    return {(r["instrument"], r["form"]): _opened(r) for r in await context.database.all(query)}


async def current_offer(context: Context, actor: Actor, instrument: str, default: Offer) -> Offer:
    query = _newest_first(actor, instrument, default.form).limit(1)
    version = _opened(await context.database.first(query))
    offer = replace(default, version=version.number)
    if used := version.calibration:
        fitted = used.definition_hash
        return replace(offer, definition_hash=fitted, calibration=used.note, unstored=None)
    return offer


async def take_turn(connection: AsyncConnection, actor: Actor) -> None:
    """Until this transaction ends, another in the organisation waits here."""
    own = select(organisations.c.id).where(organisations.c.id == actor.organisation_id)
    await connection.execute(own.with_for_update(key_share=True))


async def add(
    context: Context,
    connection: AsyncConnection,
    actor: Actor,
    instrument: str,
    form: str,
    calibration: UsedCalibration | None,
) -> int | None:
    """The new version's number, or None if these parameters are in use already."""
    await take_turn(connection, actor)
    newest = await connection.execute(_newest_first(actor, instrument, form).limit(1))
    current = _opened(newest.mappings().first())
    if current.calibration == calibration:
        return None
    await connection.execute(
        versions.insert().values(
            organisation_id=actor.organisation_id,
            instrument=instrument,
            form=form,
            number=current.number + 1,
            published_at=context.now(),
            calibration=calibration and calibration.model_dump(mode="json"),
        )
    )
    return current.number + 1
