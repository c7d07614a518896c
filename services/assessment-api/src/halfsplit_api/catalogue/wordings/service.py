"""The words that an organisation's new questionnaires show."""

from sqlalchemy import ColumnElement, and_, select

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.instruments.service import Offer
from halfsplit_api.catalogue.wordings.schemas import CurrentWording, NewWording
from halfsplit_api.catalogue.wordings.tables import wordings
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.instruments.opinions import OpinionContent, Wording
from halfsplit_engine.contract.service import DefinitionRequest


def _theirs(actor: Actor, name: str, language: Language) -> ColumnElement[bool]:
    return and_(
        actor.sees(wordings), wordings.c.questionnaire == name, wordings.c.language == language
    )


async def _define(context: Context, actor: Actor, name: str, language: Language) -> Definition:
    definition = await context.engine.definition(DefinitionRequest(instrument=name))
    row = await context.database.first(
        select(wordings.c.wording).where(_theirs(actor, name, language))
    )
    content = OpinionContent.model_validate(definition.content)
    wording = formats.read(Wording, row["wording"]) if row else content.wordings[language]
    shown = OpinionContent(key=content.key, wordings={language: wording})
    return definition.model_copy(update={"content": shown.model_dump(mode="json")})


async def offer(context: Context, actor: Actor, name: str, language: Language) -> Offer:
    """A definition with this one wording in it, so that other wording is another definition."""
    definition = await _define(context, actor, name, language)
    return Offer(definition.content_hash(), definition.form, "fixed", unstored=definition)


async def current(context: Context, actor: Actor, name: str, language: Language) -> CurrentWording:
    definition = await _define(context, actor, name, language)
    content = OpinionContent.model_validate(definition.content)
    return CurrentWording(key=content.key, wording=content.wordings[language])


async def load(
    context: Context, actor: Actor, name: str, language: Language, new: NewWording
) -> CurrentWording:
    key = (await current(context, actor, name, language)).key
    for part, given, needed in (
        ("statements", len(new.statements), len(key.items)),
        ("labels", len(new.labels), key.points),
    ):
        if given != needed:
            detail = f"The {name.upper()} has {needed} {part}, and this wording has {given}."
            raise ApiError(422, "wrong_length", detail)
    wording = Wording(**dict(new))
    place = {"questionnaire": name, "language": language}
    async with context.database.write() as connection:
        await connection.execute(
            context.database.upsert(wordings)
            .values(
                organisation_id=actor.organisation_id, wording=formats.stamped(wording), **place
            )
            .on_conflict_do_update(
                index_elements=list(wordings.primary_key),
                set_={"wording": formats.stamped(wording)},
            )
        )
        await record(context, connection, actor, "wording.load", None, id=wording.digest(), **place)
    return CurrentWording(key=key, wording=wording)


async def restore(context: Context, actor: Actor, name: str, language: Language) -> None:
    async with context.database.write() as connection:
        await connection.execute(wordings.delete().where(_theirs(actor, name, language)))
        await record(
            context, connection, actor, "wording.restore", questionnaire=name, language=language
        )
