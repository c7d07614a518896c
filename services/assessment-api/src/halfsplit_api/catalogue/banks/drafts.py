"""The questions of a bank's draft."""

import hashlib
import random
import unicodedata
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any, get_args
from uuid import UUID

from pydantic import ValidationError
from sqlalchemy import ColumnElement, RowMapping, and_, bindparam, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.access.audit.service import record
from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background, in_bulk
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.catalogue.banks import limits, pictures, review, service
from halfsplit_api.catalogue.banks.schemas import (
    DraftPassage,
    DraftQuestion,
    DraftQuestionPage,
    NewQuestion,
    QuestionChange,
    QuestionQuery,
    TopicCount,
)
from halfsplit_api.catalogue.banks.tables import banks, in_draft
from halfsplit_api.catalogue.banks.tables import draft_questions as drafts
from halfsplit_api.catalogue.question_files.collecting import cause_of
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.instruments.quiz.bank import QuizSettings
from halfsplit_engine.contract.instruments.quiz.questions import (
    MAX_QUESTIONS,
    Passage,
    Question,
    QuestionKind,
)
from halfsplit_engine.contract.instruments.quiz.unkeyed import ItemKind
from halfsplit_engine.kit import logic

Row = dict[str, Any]

MAX_LISTED_PASSAGES = 200
_UNEDITED = func.coalesce(drafts.c.unedited, drafts.c.question)


def _searchable(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("ʼ", "'")


def _new_id() -> str:
    # Ids are no secret, and a system call for each of thousands starves every other thread. This
    # generator, unlike one of our own, is seeded anew in each of the server's processes.
    return random.randbytes(8).hex()


def row_of(question: Question, question_id: str | None = None) -> Row:
    question = question.model_copy(update={"id": question_id or _new_id()})
    texts = [question.text, question.topic or "", question.code or "", *(question.skills or ())]
    texts += [*(question.tags or ()), *(prompt.text for prompt in question.prompts or ())]
    texts += [answer.text for answer in question.options or question.accepted]
    return {
        "id": question.id,
        "kind": question.kind,
        "topic": question.topic,
        "level": question.level,
        "search_text": _searchable("\n".join(texts)),
        "digest": hashlib.sha256(question.model_dump_json(exclude={"id"}).encode()).hexdigest(),
        "question": formats.text(question),
        "passage_id": question.passage.id if question.passage else None,
    }


def new_rows(questions: Sequence[Question]) -> list[Row]:
    """Their ids rise, so that each batch of them touches few pages of the key's index."""
    return [*map(row_of, questions, sorted(_new_id() for _ in questions))]


def size_of(rows: Sequence[Row]) -> int:
    return sum(len(row["question"].encode()) for row in rows)


def _opened(revision: int, stored: str) -> DraftQuestion:
    return DraftQuestion(revision=revision, question=formats.read(Question, stored))


def _this(bank_id: UUID, question_id: str) -> ColumnElement[bool]:
    return and_(in_draft(bank_id), drafts.c.id == question_id)


@asynccontextmanager
async def turn(context: Context, bank_id: UUID) -> AsyncIterator[None]:
    """For work that holds the whole draft in memory."""
    async with context.rooms.banks.take(await limits.draft_bytes(context, bank_id)):
        yield


async def everything(context: Context, bank_id: UUID) -> list[Question]:
    """Of a bank that the caller is known to see."""
    if await limits.draft_bytes(context, bank_id) > limits.MAX_VERSION_BYTES:
        raise limits.TooLarge(limits.MAX_VERSION_BYTES)
    query = select(drafts.c.question).where(in_draft(bank_id)).order_by(drafts.c.position)
    rows = await context.database.all(query)
    return await in_bulk(lambda: [formats.read(Question, r["question"]) for r in rows])


async def list_page(
    context: Context, caller: Actor, bank_id: UUID, query: QuestionQuery
) -> DraftQuestionPage:
    await service.find_row(context, caller, bank_id)
    matching = select(drafts.c.revision, drafts.c.question).where(in_draft(bank_id))
    for word in _searchable(query.search).split():
        matching = matching.where(drafts.c.search_text.contains(word, autoescape=True))
    if query.topic is not None:
        matching = matching.where(drafts.c.topic == (query.topic or None))
    if query.level:
        matching = matching.where(func.coalesce(drafts.c.level, "unlabelled") == query.level)
    if query.kind:
        matching = matching.where(drafts.c.kind == query.kind)
    rows, total = await context.database.page(matching.order_by(drafts.c.position), query)
    items = await in_background(lambda: [_opened(r["revision"], r["question"]) for r in rows])
    return DraftQuestionPage(items=items, total=total)


async def topics(context: Context, caller: Actor, bank_id: UUID) -> list[TopicCount]:
    await service.find_row(context, caller, bank_id)
    counted = [drafts.c.topic, drafts.c.level, func.count().label("questions")]
    rows = await context.database.all(
        select(*counted)
        .where(in_draft(bank_id))
        .group_by(drafts.c.topic, drafts.c.level)
        .order_by(func.min(drafts.c.position))
    )
    counts: dict[str | None, dict[str, int]] = defaultdict(dict)
    for row in rows:
        counts[row["topic"]][row["level"] or "unlabelled"] = row["questions"]
    return [TopicCount(topic=topic, **levels) for topic, levels in counts.items()]


async def get(context: Context, caller: Actor, bank_id: UUID, question_id: str) -> DraftQuestion:
    await service.find_row(context, caller, bank_id)
    row = await context.database.first(select(drafts).where(_this(bank_id, question_id)))
    if row is None:
        raise NotFound("question")
    return _opened(row["revision"], row["question"])


async def check_room(connection: AsyncConnection, bank_id: UUID, more: int) -> None:
    held = await connection.execute(select(func.count()).where(in_draft(bank_id)))
    if held.scalar_one() + more > MAX_QUESTIONS:
        detail = f"A bank holds at most {MAX_QUESTIONS:,} questions. Start another."
        raise ApiError(422, "too_many_questions", detail)


def check_kind(bank: RowMapping, rows: Sequence[Row], settings: QuizSettings | None = None) -> None:
    """`settings` are those that the bank is about to get."""
    is_questionnaire = (settings or service.settings_of(bank)).questionnaire
    kinds = get_args(ItemKind if is_questionnaire else QuestionKind)
    if any(row["kind"] not in kinds for row in rows):
        raise service.WrongKind(bank)


async def insert(
    connection: AsyncConnection, locked: RowMapping, rows: Sequence[Row], key: str | None = None
) -> None:
    """At the end. `key` is that of the import which brings them."""
    last, shared = (
        locked["last_position"],
        {"bank_id": locked["id"], "revision": 1, "import_key": key},
    )
    placed = [{**row, **shared, "position": at} for at, row in enumerate(rows, last + 1)]
    await connection.execute(drafts.insert(), placed)
    moved = banks.update().filter_by(id=locked["id"]).values(last_position=last + len(rows))
    await connection.execute(moved)


async def append(
    context: Context, connection: AsyncConnection, caller: Actor, bank_id: UUID, rows: Sequence[Row]
) -> None:
    """A few. A file's go through `staging`."""
    bank = await service.lock(connection, caller, bank_id)
    check_kind(bank, rows)
    await check_room(connection, bank_id, len(rows))
    await insert(connection, bank, rows)
    await service.note_change(context, connection, bank_id)


async def replace_many(
    context: Context, connection: AsyncConnection, bank_id: UUID, rows: Sequence[Row], **more: Any
) -> None:
    """Of a bank that is locked."""
    this_one = drafts.update().where(drafts.c.bank_id == bank_id, drafts.c.id == bindparam("which"))
    for start in range(0, len(rows), 1000):
        batch = [{"which": row["id"], **row} for row in rows[start : start + 1000]]
        await connection.execute(this_one.values(revision=drafts.c.revision + 1, **more), batch)
    await service.note_change(context, connection, bank_id)


async def _checked(context: Context, caller: Actor, sent: NewQuestion) -> Question:
    try:
        question = review.tidy({**sent.model_dump(exclude={"passage_was"}), "id": "new"})
    except ValidationError as error:
        detail = f"With its texts as they would be kept, {cause_of(error)}."
        raise ApiError(422, "invalid_question", detail) from error
    try:
        if question.asking and question.asking.show_if:
            logic.parse(question.asking.show_if)
    except logic.BadLogic as error:
        raise ApiError(422, error.code, f"asking.show_if: {error}") from error
    await pictures.check_known(context, caller, review.picture_ids(question))
    return question


async def _with_latest_passage(
    connection: AsyncConnection,
    bank_id: UUID,
    question: Question,
    sent: NewQuestion,
    own: Passage | None = None,
) -> Question:
    """Saving never undoes a colleague's edit. `own` is the passage that the question has now."""
    if not (passage := question.passage):
        return question
    query = select(drafts.c.question).where(in_draft(bank_id)).filter_by(passage_id=passage.id)
    stored = await connection.scalar(query.order_by(drafts.c.id).limit(1))
    latest, was = stored and formats.read(Question, stored).passage, sent.passage_was or own
    if not latest or latest == passage:
        return question
    if not (sent.passage and sent.passage.id):  # Its words gave it the id of one that has changed.
        passage = passage.model_copy(update={"id": _new_id()})
    elif passage == was:
        passage = latest
    elif latest != was:
        detail = "This passage has changed. Read it again, and send that as `passage_was`."
        raise ApiError(409, "passage_conflict", detail)
    return question.model_copy(update={"passage": passage})


async def _share_passage(
    context: Context, connection: AsyncConnection, bank_id: UUID, saved: Row
) -> None:
    """A change to a passage reaches every question about it."""
    if not saved["passage_id"]:
        return
    passage = formats.read(Question, saved["question"]).passage
    query = (
        select(drafts.c.question).where(in_draft(bank_id)).filter_by(passage_id=saved["passage_id"])
    )
    stored = list(await connection.scalars(query))

    def changed() -> list[Row]:
        others = (it for text in stored if (it := formats.read(Question, text)).passage != passage)
        return [row_of(it.model_copy(update={"passage": passage}), it.id) for it in others]

    if len(stored) * len(saved["question"]) > limits.MAX_VERSION_BYTES:
        raise limits.TooLarge(limits.MAX_VERSION_BYTES)
    if rows := await in_background(changed):
        await replace_many(context, connection, bank_id, rows, unedited=_UNEDITED)


async def passages(context: Context, caller: Actor, bank_id: UUID) -> list[DraftPassage]:
    await service.find_row(context, caller, bank_id)
    first = select(func.min(drafts.c.id).label("id"), func.count().label("questions"))
    first = first.where(in_draft(bank_id), drafts.c.passage_id.is_not(None))
    each = first.group_by(drafts.c.passage_id).subquery()
    query = select(drafts.c.question, each.c.questions).join(each, each.c.id == drafts.c.id)
    query = query.where(in_draft(bank_id)).order_by(drafts.c.position.desc())
    rows = await context.database.all(query.limit(MAX_LISTED_PASSAGES))

    def listed(row: RowMapping) -> DraftPassage:
        passage = formats.read(Question, row["question"]).passage
        return DraftPassage(passage=passage, questions=row["questions"])

    return await in_background(lambda: list(map(listed, rows)))


async def add(context: Context, caller: Actor, bank_id: UUID, new: NewQuestion) -> DraftQuestion:
    await service.find_row(context, caller, bank_id)
    question = await _checked(context, caller, new)
    await limits.check_growth(context, bank_id, size_of([row_of(question)]))
    async with context.database.write() as connection:
        await service.lock(connection, caller, bank_id)
        row = row_of(await _with_latest_passage(connection, bank_id, question, new))
        await append(context, connection, caller, bank_id, [row | {"unedited": row["question"]}])
        await _share_passage(context, connection, bank_id, row)
        await record(context, connection, caller, "question.add", bank_id, question=row["id"])
    return _opened(1, row["question"])


async def _claim(
    connection: AsyncConnection, caller: Actor, bank_id: UUID, question_id: str, revision: int
) -> RowMapping:
    """The question's row, if nobody has changed it since `revision`."""
    await service.lock(connection, caller, bank_id)
    query = select(*drafts.c["revision", "digest", "question"]).where(_this(bank_id, question_id))
    if (row := (await connection.execute(query)).mappings().first()) is None:
        raise NotFound("question")
    if row["revision"] != revision:
        raise service.EditConflict("question")
    return row


async def change(
    context: Context, caller: Actor, bank_id: UUID, question_id: str, wanted: QuestionChange
) -> DraftQuestion:
    bank = await service.find_row(context, caller, bank_id)
    question = await _checked(context, caller, wanted.question)
    row = row_of(question, question_id)
    check_kind(bank, [row])
    replaced = await limits.draft_bytes(context, bank_id, question_id)
    await limits.check_growth(context, bank_id, size_of([row]) - replaced)
    revision = wanted.revision
    async with context.database.write() as connection:
        held = await _claim(connection, caller, bank_id, question_id, revision)
        own = formats.read(Question, held["question"]).passage
        question = await _with_latest_passage(connection, bank_id, question, wanted.question, own)
        if (row := row_of(question, question_id))["digest"] != held["digest"]:
            revision += 1
            update = drafts.update().where(_this(bank_id, question_id))
            await connection.execute(update.values(revision=revision, unedited=_UNEDITED, **row))
            await _share_passage(context, connection, bank_id, row)
            await service.note_change(context, connection, bank_id)
            await record(
                context, connection, caller, "question.change", bank_id, question=question_id
            )
    return _opened(revision, row["question"])


async def delete(
    context: Context, caller: Actor, bank_id: UUID, question_id: str, revision: int
) -> None:
    async with context.database.write() as connection:
        await _claim(connection, caller, bank_id, question_id, revision)
        await connection.execute(drafts.delete().where(_this(bank_id, question_id)))
        await service.note_change(context, connection, bank_id)
        await record(context, connection, caller, "question.delete", bank_id, question=question_id)


async def move(
    context: Context, caller: Actor, bank_id: UUID, question_id: str, before: str | None
) -> None:
    async with context.database.write() as connection:
        place = (await service.lock(connection, caller, bank_id))["last_position"] + 1
        last, own = place, drafts.update().filter_by(bank_id=bank_id)
        if before:
            place = await connection.scalar(select(drafts.c.position).where(_this(bank_id, before)))
            if place is None:
                raise NotFound("question")
            later = own.where(drafts.c.position >= place)
            await connection.execute(later.values(position=drafts.c.position + 1))
        if not (
            await connection.execute(own.filter_by(id=question_id).values(position=place))
        ).rowcount:
            raise NotFound("question")
        await service.note_change(context, connection, bank_id, last_position=last)
        await record(context, connection, caller, "question.change", bank_id, question=question_id)
