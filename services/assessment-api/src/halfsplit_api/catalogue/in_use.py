"""The one place that decides which definition is in use."""

from dataclasses import replace

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks import offers as banks
from halfsplit_api.catalogue.instruments import renewal, versions
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.catalogue.names import is_bank
from halfsplit_api.catalogue.wordings import service as wordings
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.definitions import InstrumentInfo
from halfsplit_engine.contract.service import DefinitionRequest


async def instruments(context: Context, actor: Actor) -> list[InstrumentInfo]:
    return await context.engine.instruments() + await banks.list_published(context, actor)


async def offer(
    context: Context,
    actor: Actor,
    instrument: str,
    form: str | None = None,
    *,
    age_years: int | None = None,
    language: Language | None = None,
    version: int | None = None,
) -> Offer:
    """The organisation's latest version unless one is named, always under today's rules."""
    if is_bank(instrument):
        named = banks.form_name(version) if version else form
        found = await banks.offer(context, actor, instrument, named)
    else:
        info, found = await _built_in(context, instrument, form, age_years)
        if info.family == "questionnaire":
            return await wordings.offer(context, actor, instrument, language or "en")
        found = await _own_version(context, actor, instrument, found, version)
    if found.unstored:
        return found
    return replace(
        found, definition_hash=await renewal.current_hash(context, found.definition_hash)
    )


async def _built_in(
    context: Context, name: str, form: str | None, age_years: int | None
) -> tuple[InstrumentInfo, Offer]:
    known = {info.name: info for info in await context.engine.instruments()}
    if name not in known:
        raise ApiError(
            422, "unknown_instrument", f"There is no instrument {name}. Use: {', '.join(known)}."
        )
    request = DefinitionRequest(instrument=name, form=form, age_years=age_years)
    definition, content_hash = await context.engine.hashed_definition(request)
    [chosen] = (each for each in known[name].forms if each.name == definition.form)
    return known[name], Offer(
        definition_hash=content_hash,
        form=definition.form,
        default_policy=known[name].policies[0],
        suits_age=age_years is None or chosen.suits(age_years),
        unstored=definition,
    )


async def _own_version(
    context: Context, actor: Actor, instrument: str, defaults: Offer, number: int | None
) -> Offer:
    for version in await versions.history(context, actor, instrument, defaults.form):
        if number in (None, version.number):
            found = replace(defaults, version=version.number)
            if used := version.calibration:
                fitted = used.definition_hash
                return replace(found, definition_hash=fitted, calibration=used.note, unstored=None)
            return found
    raise ApiError(422, "unknown_version", f"The {instrument} has no version {number}.")
