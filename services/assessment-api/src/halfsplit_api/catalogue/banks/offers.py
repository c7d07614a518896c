"""Published banks as instruments."""

import re

from sqlalchemy import RowMapping, select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks.schemas import BankVersion
from halfsplit_api.catalogue.banks.tables import banks
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.catalogue.instruments.tables import versions
from halfsplit_api.catalogue.names import engine_instrument
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.definitions import Column, FormInfo, InstrumentInfo
from halfsplit_engine.contract.instruments.questionnaire.results import ItemRecord
from halfsplit_engine.contract.instruments.quiz.results import QuestionRecord

_FORM = re.compile(r"v([1-9][0-9]{0,8})")
_COLUMNS = {
    kind: [Column(name=name, description=it.description or "") for name, it in fields.items()]
    for kind, fields in (
        ("quiz", QuestionRecord.model_fields),
        ("questionnaire", ItemRecord.model_fields),
    )
}
_VERSIONS = select(versions).join(banks).where(~banks.c.archived)
_IS_LATEST = versions.c.number == banks.c.published_version


def form_name(version: int) -> str:
    return f"v{version}"


def outline(row: RowMapping) -> BankVersion:
    return formats.read(BankVersion, row["outline"])


async def latest_versions(context: Context, caller: Actor) -> list[BankVersion]:
    query = _VERSIONS.where(caller.sees(banks), _IS_LATEST).order_by(banks.c.title, banks.c.id)
    return [outline(row) for row in await context.database.all(query)]


async def list_published(context: Context, caller: Actor) -> list[InstrumentInfo]:
    return [
        InstrumentInfo(
            name=version.instrument,
            title=version.title,
            family=version.settings.kind,
            forms=[FormInfo(name=version.form, item_count=version.question_count)],
            policies=list(version.policies),
            columns=_COLUMNS[version.settings.kind],
            respondents=own.respondents if (own := version.settings.questionnaire) else None,
        )
        for version in await latest_versions(context, caller)
    ]


async def find_version(
    context: Context, actor: Actor, instrument: str, form: str | None
) -> RowMapping:
    """The latest, unless `form` names another."""
    query = _VERSIONS.where(actor.sees(banks), versions.c.instrument == instrument)
    number = _FORM.fullmatch(form or "")
    chosen = versions.c.number == (int(number[1]) if number else 0) if form else _IS_LATEST
    if row := await context.database.first(query.where(chosen)):
        return row
    kind = engine_instrument(instrument)
    if form and await context.database.first(query.limit(1)):
        raise ApiError(422, "unknown_form", f"This {kind} has no version {form}.")
    raise ApiError(422, "unknown_instrument", f"There is no published {kind} {instrument}.")


async def offer(context: Context, actor: Actor, instrument: str, form: str | None) -> Offer:
    row = await find_version(context, actor, instrument, form)
    version = outline(row)
    own = version.settings.questionnaire
    return Offer(
        definition_hash=row["definition_hash"],
        form=version.form,
        default_policy=version.policies[0],
        title=version.title,
        time_limit_seconds=version.settings.time_limit_seconds,
        version=version.number,
        default_options={"respondent": own.respondents[0]} if own else {},
        calibration=version.calibration.note if version.calibration else None,
    )
