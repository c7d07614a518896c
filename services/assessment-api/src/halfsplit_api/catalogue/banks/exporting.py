"""A draft or a version as a file."""

from collections import Counter
from uuid import UUID

from sqlalchemy import RowMapping

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks import (
    drafts,
    limits,
    pictures,
    publishing,
    service,
)
from halfsplit_api.catalogue.banks.design_faults import model_of
from halfsplit_api.catalogue.banks.images import Raster
from halfsplit_api.catalogue.banks.schemas import (
    DownloadQuery,
    ExportQuery,
)
from halfsplit_api.catalogue.question_files.notices import Notice
from halfsplit_api.catalogue.question_files.redcap import write_dictionary
from halfsplit_api.catalogue.question_files.writing import held, losses, write_bank
from halfsplit_engine.contract.instruments.quiz.bank import ItemModel
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.rich import media_in


async def _exported(
    context: Context, caller: Actor, bank_id: UUID, query: ExportQuery
) -> tuple[list[Question], RowMapping, ItemModel | None]:
    bank = await service.find_row(context, caller, bank_id)
    settings = service.settings_of(bank)
    if query.format in (("gift", "moodle_xml") if settings.questionnaire else ("redcap",)):
        raise ApiError(422, "wrong_bank_kind", f"This format cannot hold a {settings.kind}.")
    if query.version is None:
        questions = await drafts.everything(context, bank_id)
        return questions, bank, await in_bulk(model_of, questions, settings)
    content = await publishing.content_of(context, caller, bank_id, query.version)
    return content.questions, bank, content.model


async def export_losses(
    context: Context, caller: Actor, bank_id: UUID, query: ExportQuery
) -> list[Notice]:
    bank = await service.find_row(context, caller, bank_id)
    size = await (
        limits.version_bytes(context, bank, query.version)
        if query.version
        else limits.draft_bytes(context, bank_id)
    )
    async with context.rooms.banks.take(size):
        questions, *_ = await _exported(context, caller, bank_id, query)
        return await in_bulk(losses, questions, query.format)


async def export(context: Context, caller: Actor, bank_id: UUID, query: DownloadQuery) -> bytes:
    async with context.rooms.banks.take(limits.MAX_EXPORTED_PICTURE_BYTES):
        questions, bank, model = await _exported(context, caller, bank_id, query)
        if not query.accept_losses and (lost := await in_bulk(losses, questions, query.format)):
            detail = (
                f"Losses: {len(lost)}. The first is at {lost[0].place}. {lost[0].reason} "
                "Choose another format, or set accept_losses."
            )
            raise ApiError(409, "export_incomplete", detail)
        if query.format == "redcap" and (own := service.settings_of(bank).questionnaire):
            items = await in_bulk(held, questions, query.format)
            file = await in_bulk(write_dictionary, items, bank["title"], own.record_field)
        else:
            holds_pictures = query.format in ("gift", "moodle_xml")
            rasters = await _embedded(context, caller, questions) if holds_pictures else {}
            file = await in_bulk(
                write_bank, questions, rasters, query.format, bank["language"], model
            )
    await record_alone(context, caller, "bank.export", bank_id, format=query.format)
    return file


async def _embedded(
    context: Context, caller: Actor, questions: list[Question]
) -> dict[str, Raster]:
    """A file holds a picture once for each place that shows it."""
    uses = await in_bulk(lambda: Counter(each.id for each in media_in(questions)))
    sizes = await pictures.sizes(context, caller, uses)
    if sum(size * uses[id] for id, size in sizes.items()) > limits.MAX_EXPORTED_PICTURE_BYTES:
        megabytes = limits.MAX_EXPORTED_PICTURE_BYTES // limits.MB
        detail = f"The file would hold over {megabytes} MB of pictures. Export it as CSV instead."
        raise ApiError(422, "export_too_large", detail)
    return await pictures.load(context, caller, uses)
