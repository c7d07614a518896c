"""Questions from a file into a draft, and from a draft or a version into a file."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record, record_alone
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.problems import ApiError
from halfsplit_api.catalogue.banks import (
    drafts,
    limits,
    pictures,
    publishing,
    review,
    service,
    starter,
)
from halfsplit_api.catalogue.banks.design_faults import model_of
from halfsplit_api.catalogue.banks.images import Raster
from halfsplit_api.catalogue.banks.parameter_updates import Updates, updates_for
from halfsplit_api.catalogue.banks.schemas import (
    Bank,
    DownloadQuery,
    ExportQuery,
    ImportOutcome,
    ImportPreview,
    NewBank,
)
from halfsplit_api.catalogue.banks.tables import draft_questions
from halfsplit_api.catalogue.question_files.collecting import ImportedBank
from halfsplit_api.catalogue.question_files.notices import Notice
from halfsplit_api.catalogue.question_files.parameter_columns import Reading
from halfsplit_api.catalogue.question_files.reading import read_bank
from halfsplit_api.catalogue.question_files.redcap import write_dictionary
from halfsplit_api.catalogue.question_files.writing import losses, write_bank
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import ItemModel, QuizSettings
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.kit.archives import unpacked_size

SAMPLE_QUESTIONS = 30
MAX_SAMPLE_PICTURE_BYTES = 300_000
MAX_SAMPLE_PICTURES = 30


@dataclass(frozen=True)
class _Upload:
    file: ImportedBank
    rows: list[drafts.Row]
    updates: Updates | None = None
    changes: int = 0  # of the draft that `updates` were made from

    def outcome(self, added: int) -> ImportOutcome:
        updates = self.updates or Updates("stand_ins")
        unchanged = len(self.file.questions) - len(updates.questions) - len(updates.skipped)
        return ImportOutcome(
            format=self.file.format,
            added=added,
            already_in_bank=unchanged - added,
            updated=len(updates.questions),
            parameters=self.file.parameters,
            matched=updates.matched if self.file.stand_ins else None,
            questionnaire=self.file.as_questionnaire(),
            skipped=self.file.skipped + updates.skipped,
            warnings=self.file.warnings,
        )


async def _read(bank: RowMapping, data: bytes, reading: Reading) -> ImportedBank:
    settings = service.settings_of(bank)
    chosen, is_questionnaire = settings.model, settings.kind == "questionnaire"
    if chosen in ("graded", "gpcm") and not reading.model:
        reading = reading.model_copy(update={"model": chosen})
    try:
        return await in_bulk(read_bank, data, bank["language"], reading, is_questionnaire)
    except Refused as error:
        raise ApiError(422, error.code, str(error)) from error


@asynccontextmanager
async def _upload(
    context: Context, caller: Actor, bank_id: UUID, data: bytes, reading: Reading
) -> AsyncIterator[tuple[_Upload, list[drafts.Row]]]:
    """The file, and those of its questions that are new, if the bank has room for them."""
    bank = await service.find_row(context, caller, bank_id)
    async with AsyncExitStack() as room:
        await room.enter_async_context(context.rooms.banks.take(await in_bulk(unpacked_size, data)))
        file, draft = await _read(bank, data, reading), []
        if file.stand_ins:  # Only parameters alone need the draft, which takes room of its own.
            await room.aclose()
            await room.enter_async_context(drafts.turn(context, bank_id))
            bank = await service.find_row(context, caller, bank_id)
            draft = await drafts.everything(context, bank_id)
        if draft:
            upload = _Upload(file, [], await in_bulk(updates_for, draft, file), bank["changes"])
        else:
            upload = _Upload(file, await in_bulk(lambda: [*map(drafts.row_of, file.questions)]))
        async with context.database.read() as connection:
            await _settings_after(connection, bank, file)
            rows = await _new_rows(connection, bank_id, upload)
            await drafts.check_room(connection, bank_id, len(rows))
        await limits.check_growth(context, bank_id, await in_bulk(drafts.size_of, rows))
        await pictures.check_quota(context, caller, upload.file.pictures.values())
        yield upload, rows


async def _settings_after(
    connection: AsyncConnection, bank: RowMapping, file: ImportedBank
) -> QuizSettings:
    """A blank bank takes its kind from its first file."""
    settings = service.settings_of(bank)
    if file.questions and file.is_questionnaire != (settings.kind == "questionnaire"):
        if not await service.is_blank(connection, bank):
            raise service.WrongKind(bank)
        settings = QuizSettings()
    return file.settings_for(settings) if file.questions else settings


async def _new_rows(
    connection: AsyncConnection, bank_id: UUID, upload: _Upload
) -> list[drafts.Row]:
    query = select(draft_questions.c.digest).where(draft_questions.c.bank_id == bank_id)
    held = set(await connection.scalars(query))
    return [row for row in upload.rows if row["digest"] not in held]


async def preview(
    context: Context, caller: Actor, bank_id: UUID, data: bytes, reading: Reading
) -> ImportPreview:
    async with _upload(context, caller, bank_id, data, reading) as (upload, rows):
        return await in_bulk(_preview, upload, rows)


def _preview(upload: _Upload, rows: list[drafts.Row]) -> ImportPreview:
    sample = [formats.read(Question, row["question"]) for row in rows[:SAMPLE_QUESTIONS]]
    shown = [upload.file.pictures[id] for question in sample for id in review.picture_ids(question)]
    sample += upload.updates.questions[:SAMPLE_QUESTIONS] if upload.updates else []
    addresses = {
        raster.id: raster.data_url()
        for raster in shown[:MAX_SAMPLE_PICTURES]
        if len(raster.data) <= MAX_SAMPLE_PICTURE_BYTES
    }
    return ImportPreview(**dict(upload.outcome(len(rows))), sample=sample, pictures=addresses)


async def commit(
    context: Context, caller: Actor, bank_id: UUID, data: bytes, reading: Reading
) -> ImportOutcome:
    async with _upload(context, caller, bank_id, data, reading) as (upload, _):
        changed = upload.updates.questions if upload.updates else []
        updated = await in_bulk(lambda: [drafts.row_of(it, it.id) for it in changed])
        async with context.database.write() as connection:
            bank = await service.lock(connection, caller, bank_id)
            if updated and bank["changes"] != upload.changes:
                raise service.EditConflict("bank")
            settings = await _settings_after(connection, bank, upload.file)
            await service.set_settings(context, connection, bank, settings)
            if updated:
                await drafts.replace_many(context, connection, bank_id, updated)
            if rows := await _new_rows(connection, bank_id, upload):
                await drafts.append(context, connection, caller, bank_id, rows)
                await pictures.keep(context, connection, caller, upload.file.pictures.values())
            if rows or updated:
                counts = {"added": len(rows), **({"updated": len(updated)} if updated else {})}
                await record(context, connection, caller, "bank.import", bank_id, **counts)
    return upload.outcome(len(rows))


async def add_starter(context: Context, caller: Staff, language: starter.StarterLanguage) -> Bank:
    questions = await in_bulk(starter.starter_questions, language)
    new = NewBank(title=starter.TITLES[language], language=language)
    async with context.database.write() as connection:
        bank_id = await service.insert(context, connection, caller, new, model_written=True)
        await drafts.append(context, connection, caller, bank_id, [*map(drafts.row_of, questions)])
    await publishing.publish(context, caller, bank_id)
    return await service.get(context, caller, bank_id)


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
            file = await in_bulk(write_dictionary, questions, bank["title"], own.record_field)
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
    shown = (each for q in questions for each in (q.picture, *(o.picture for o in q.options)))
    uses = await in_bulk(lambda: Counter(picture.id for picture in shown if picture))
    sizes = await pictures.sizes(context, caller, uses)
    if sum(size * uses[id] for id, size in sizes.items()) > limits.MAX_EXPORTED_PICTURE_BYTES:
        megabytes = limits.MAX_EXPORTED_PICTURE_BYTES // limits.MB
        detail = f"The file would hold over {megabytes} MB of pictures. Export it as CSV instead."
        raise ApiError(422, "export_too_large", detail)
    return await pictures.load(context, caller, uses)
