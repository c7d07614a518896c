"""Questions from a file into a draft, or into a new bank."""

from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from uuid import UUID, uuid4

from sqlalchemy import RowMapping, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.web.uploads import read_file
from halfsplit_api.catalogue.banks import (
    drafts,
    limits,
    pictures,
    publishing,
    review,
    service,
    staging,
    starter,
)
from halfsplit_api.catalogue.banks.mending import Change, Held, mend, with_drafts_passages
from halfsplit_api.catalogue.banks.parameter_updates import Updates, updates_for
from halfsplit_api.catalogue.banks.schemas import (
    Bank,
    ImportedBankOutcome,
    ImportOutcome,
    ImportPreview,
    NewBank,
    NewBankFile,
    QuestionChanged,
)
from halfsplit_api.catalogue.banks.tables import draft_questions, in_draft
from halfsplit_api.catalogue.question_files.collecting import ImportedBank
from halfsplit_api.catalogue.question_files.parameter_columns import Reading
from halfsplit_api.catalogue.question_files.reading import read_bank
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.bank import QuizSettings
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.kit.archives import unpacked_size

SAMPLE_QUESTIONS = 30
MAX_SAMPLE_PICTURE_BYTES = 300_000
MAX_SAMPLE_PICTURES = 30


@dataclass
class _Upload:
    file: ImportedBank
    rows: list[drafts.Row]  # of the new questions
    updates: Updates | None = None  # from parameters alone
    changes: list[Change] = field(default_factory=list)
    draft_changes: int = 0  # of the draft that it was compared with

    @property
    def mended(self) -> list[Question]:
        overwrites = self.file.reading.overwrite_edits
        return [it.after for it in self.changes if overwrites or not it.held.unedited]

    def outcome(self) -> ImportOutcome:
        updates = self.updates or Updates("stand_ins")
        others = len(self.rows) + len(self.changes) + len(updates.questions) + len(updates.skipped)
        return ImportOutcome(
            format=self.file.format,
            encoding=self.file.encoding,
            added=len(self.rows),
            already_in_bank=len(self.file.questions) - others,
            updated=len(updates.questions),
            changed=len(self.mended),
            edits_kept=len(self.changes) - len(self.mended),
            parameters=self.file.parameters,
            matched=updates.matched if self.file.stand_ins else None,
            questionnaire=self.file.as_questionnaire(),
            passages=self.file.passages,
            skipped=self.file.skipped + updates.skipped,
            warnings=self.file.warnings,
        )

    def preview(self) -> ImportPreview:
        sample = [formats.read(Question, row["question"]) for row in self.rows[:SAMPLE_QUESTIONS]]
        edited_first = sorted(self.changes, key=lambda it: not it.held.unedited)
        changes = [
            QuestionChanged(
                before=it.held.question, after=it.after, was_edited=bool(it.held.unedited)
            )
            for it in edited_first[:SAMPLE_QUESTIONS]
        ]
        ids = (
            id for it in [*sample, *(it.after for it in changes)] for id in review.picture_ids(it)
        )
        # A passage that was edited here may show others.
        rasters = [self.file.pictures[id] for id in dict.fromkeys(ids) if id in self.file.pictures]
        addresses = {
            raster.id: raster.data_url()
            for raster in rasters[:MAX_SAMPLE_PICTURES]
            if len(raster.data) <= MAX_SAMPLE_PICTURE_BYTES
        }
        sample += self.updates.questions[:SAMPLE_QUESTIONS] if self.updates else []
        return ImportPreview(
            **dict(self.outcome()), sample=sample, changes=changes, pictures=addresses
        )


async def _read(
    data: bytes,
    language: Language,
    settings: QuizSettings,
    reading: Reading,
    topics: Collection[str] = (),
) -> _Upload:
    if settings.model in ("graded", "gpcm") and not reading.model:
        reading = reading.model_copy(update={"model": settings.model})
    is_questionnaire = settings.kind == "questionnaire"
    file = await read_file(
        lambda it: read_bank(it, language, reading, is_questionnaire, topics), data, None
    )
    return _Upload(file, await in_bulk(drafts.new_rows, file.questions))


async def _drafted(connection: AsyncConnection, bank_id: UUID, column: str) -> set[str]:
    values = draft_questions.c[column]
    query = select(values).where(in_draft(bank_id), values.is_not(None))
    return set(await connection.scalars(query))


async def _set_beside_draft(context: Context, bank_id: UUID, upload: _Upload) -> None:
    file = upload.file
    if file.stand_ins:
        draft = await drafts.everything(context, bank_id)
        upload.rows, upload.updates = [], await in_bulk(updates_for, draft, file)
        return
    stored = select(*draft_questions.c["digest", "question", "unedited"]).where(in_draft(bank_id))
    rows = await context.database.all(stored)

    def compare() -> None:
        in_file, drafted = ({row["digest"] for row in each} for each in (upload.rows, rows))
        held = [
            Held(
                formats.read(Question, it["question"]),
                it["unedited"] and formats.read(Question, it["unedited"]),
            )
            for it in rows
            if it["digest"] not in in_file
        ]
        pairs = zip(file.questions, upload.rows, strict=True)
        differing = [question for question, row in pairs if row["digest"] not in drafted]
        if file.reading.keep_both:
            new, _ = with_drafts_passages(differing, held)
            upload.rows = [row for row in drafts.new_rows(new) if row["digest"] not in drafted]
        else:
            mending = mend(differing, held, len(file.questions))
            upload.rows, upload.changes = drafts.new_rows(mending.new), mending.changes

    await in_bulk(compare)


async def _check_room(context: Context, caller: Actor, bank_id: UUID, upload: _Upload) -> None:
    def growth() -> int:
        replaced = [it.held.question for it in upload.changes]
        after = drafts.size_of(
            [*upload.rows, *drafts.new_rows([it.after for it in upload.changes])]
        )
        return after - drafts.size_of(drafts.new_rows(replaced))

    async with context.database.read() as connection:
        await drafts.check_room(connection, bank_id, len(upload.rows))
    await limits.check_growth(context, bank_id, await in_bulk(growth))
    await pictures.check_quota(context, caller, upload.file.pictures.values())


@asynccontextmanager
async def _upload(
    context: Context, caller: Actor, bank_id: UUID, data: bytes, reading: Reading
) -> AsyncIterator[_Upload]:
    """What the file would do to the bank, if the bank has room for it."""
    bank = await service.find_row(context, caller, bank_id)
    async with AsyncExitStack() as room:
        size = await in_bulk(unpacked_size, data)
        await room.enter_async_context(context.rooms.banks.take(size))
        async with context.database.read() as connection:
            topics = await _drafted(connection, bank_id, "topic")
        upload = await _read(data, bank["language"], service.settings_of(bank), reading, topics)
        bank = await service.find_row(context, caller, bank_id)  # as it is after the wait
        upload.draft_changes = bank["changes"]
        async with context.database.read() as connection:
            await _settings_after(connection, bank, upload.file)
            held = await _drafted(connection, bank_id, "digest")
        in_file = {row["digest"] for row in upload.rows}
        may_mend = in_file - held and held - in_file
        if held and (upload.file.stand_ins or may_mend):  # The draft takes room of its own.
            await room.aclose()
            size += await limits.draft_bytes(context, bank_id)
            await room.enter_async_context(context.rooms.banks.take(size))
            upload.draft_changes = (await service.find_row(context, caller, bank_id))["changes"]
            await _set_beside_draft(context, bank_id, upload)
        else:
            upload.rows = [row for row in upload.rows if row["digest"] not in held]
        await _check_room(context, caller, bank_id, upload)
        yield upload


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


async def preview(
    context: Context, caller: Actor, bank_id: UUID, data: bytes, reading: Reading
) -> ImportPreview:
    async with _upload(context, caller, bank_id, data, reading) as upload:
        return await in_bulk(upload.preview)


async def _store(context: Context, caller: Staff, into: UUID | NewBank, upload: _Upload) -> UUID:
    updated = upload.updates.questions if upload.updates else []
    replacing = await in_bulk(lambda: [drafts.row_of(it, it.id) for it in updated or upload.mended])
    async with (
        staging.staged(context, caller, into, upload.rows) as staged,
        context.database.write() as connection,
    ):
        bank = await service.lock(connection, caller, bank_id := staged.bank_id)
        if bank["changes"] != upload.draft_changes:
            if replacing:
                raise service.EditConflict("bank")
            held = await _drafted(connection, bank_id, "digest")  # as after a second click
            await staged.leave_out(connection, [it for it in upload.rows if it["digest"] in held])
            upload.rows = [row for row in upload.rows if row["digest"] not in held]
            passages = await _drafted(connection, bank_id, "passage_id")
            if any(row["passage_id"] in passages for row in upload.rows):  # Its text may be stale.
                raise service.EditConflict("bank")
        settings = await _settings_after(connection, bank, upload.file)
        drafts.check_kind(bank, upload.rows, settings)
        await drafts.check_room(connection, bank_id, len(upload.rows))
        await staged.finish(connection)
        await service.set_settings(context, connection, bank, settings)
        if isinstance(into, NewBank):
            await record(context, connection, caller, "bank.add", bank_id)
        if replacing:
            fresh = {} if updated else {"unedited": None}
            await drafts.replace_many(context, connection, bank_id, replacing, **fresh)
        if upload.rows or replacing:
            await service.note_change(context, connection, bank_id)
            await pictures.keep(context, connection, caller, upload.file.pictures.values())
            counts = {
                "added": len(upload.rows),
                **({"updated": len(replacing)} if replacing else {}),
            }
            await record(context, connection, caller, "bank.import", bank_id, **counts)
    return bank_id


async def commit(
    context: Context, caller: Staff, bank_id: UUID, data: bytes, reading: Reading
) -> ImportOutcome:
    async with _upload(context, caller, bank_id, data, reading) as upload:
        await _store(context, caller, bank_id, upload)
    return upload.outcome()


@asynccontextmanager
async def _first_upload(
    context: Context, caller: Staff, data: bytes, reading: Reading
) -> AsyncIterator[_Upload]:
    async with context.rooms.banks.take(await in_bulk(unpacked_size, data)):
        upload = await _read(data, caller.language, QuizSettings(), reading)
        await _check_room(context, caller, uuid4(), upload)
        yield upload


async def preview_new(
    context: Context, caller: Staff, data: bytes, reading: Reading
) -> ImportPreview:
    async with _first_upload(context, caller, data, reading) as upload:
        return await in_bulk(upload.preview)


async def commit_new(
    context: Context, caller: Staff, data: bytes, wanted: NewBankFile
) -> ImportedBankOutcome:
    new = NewBank(title=wanted.title, language=caller.language)
    async with _first_upload(context, caller, data, wanted) as upload:
        bank_id = await _store(context, caller, new, upload)
    bank = await service.get(context, caller, bank_id)
    return ImportedBankOutcome(**dict(upload.outcome()), bank=bank)


async def add_starter(context: Context, caller: Staff, language: starter.StarterLanguage) -> Bank:
    questions = await in_bulk(starter.starter_questions, language)
    new = NewBank(title=starter.TITLES[language], language=language)
    async with context.database.write() as connection:
        bank_id = await service.insert(context, connection, caller, new, model_written=True)
        await record(context, connection, caller, "bank.add", bank_id)
        await drafts.append(context, connection, caller, bank_id, drafts.new_rows(questions))
    await publishing.publish(context, caller, bank_id)
    return await service.get(context, caller, bank_id)
