"""What a document is made from: some sessions, the ones before them, and their sitting."""

from collections.abc import Collection
from uuid import UUID

from sqlalchemy import select

from halfsplit_api.access.auth.callers import Actor
from halfsplit_api.analysis.documents.schemas import BatteryQuery, FileQuery
from halfsplit_api.analysis.history import service as history
from halfsplit_api.analysis.letterheads import service as letterheads
from halfsplit_api.analysis.reports import service as reports
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.catalogue.banks import pictures
from halfsplit_api.catalogue.banks.offers import list_published
from halfsplit_api.catalogue.names import engine_instrument, is_bank
from halfsplit_api.delivery.batteries.stored import StoredSitting
from halfsplit_api.delivery.batteries.tables import sitting_slots
from halfsplit_api.sessions.tables import NOT_TRAINING, sessions
from halfsplit_engine.contract.instruments.quiz.results import QuizResult
from halfsplit_engine.contract.instruments.quiz.rich import media_in
from halfsplit_reporting.schemas import DocumentRequest, ReportRequest, SittingFacts

_OF_THE_WHOLE = {"conclusion", "family_words", "not_given"}


async def _written(caller: Actor, sitting: StoredSitting) -> SittingFacts:
    left = [test.instrument for test in sitting.record.waiting]
    titles = {}
    if any(map(is_bank, left)):
        titles = {it.name: it.title for it in await list_published(sitting.context, caller)}
    not_given = [(engine_instrument(name), titles.get(name)) for name in left]
    return SittingFacts.model_validate(dict(sitting.record, not_given=not_given), extra="ignore")


async def _written_about(context: Context, caller: Actor, chosen: set[UUID]) -> SittingFacts:
    """A conclusion rests on all of its sitting's tests, so it is printed with no other choice."""
    slots = select(sitting_slots).where(sitting_slots.c.session_id.in_(chosen))
    holders = [row["sitting_id"] for row in await context.database.all(slots)]
    if not caller.user_id or len(holders) < len(chosen) or len(set(holders)) > 1:
        return SittingFacts()
    sitting = await StoredSitting.find(context, caller, holders[0])
    written = await _written(caller, sitting)
    if sitting.row["tests_given"] == len(chosen):
        return written
    return SittingFacts(**written.model_dump(exclude=_OF_THE_WHOLE))


async def _with_earlier(context: Context, taker_id: UUID, chosen: Collection[UUID]) -> set[UUID]:
    """Later sessions stay out, so that a report reads the same whenever it is made."""
    later = sessions.alias()
    earlier = (
        select(sessions.c.id)
        .join(later, later.c.instrument == sessions.c.instrument)
        .where(sessions.c.test_taker_id == taker_id, later.c.id.in_(chosen))
        .where(sessions.c.started_at <= later.c.started_at)
    )
    return {row["id"] for row in await context.database.all(earlier)}


async def _one_report(
    context: Context, caller: Actor, session_id: UUID, query: FileQuery, action: str
) -> ReportRequest:
    request = await reports.prepare(context, caller, session_id, query, action)
    return await _with_items(context, caller, request, query)


async def _with_items(
    context: Context, caller: Actor, request: ReportRequest, query: FileQuery
) -> ReportRequest:
    shown = {"shows_items": query.with_items, "thumbnails": {}}
    if query.with_items and request.session.instrument == "quiz":
        records = QuizResult.model_validate(request.outcome.result).records
        ids = (it.id for it in media_in([record.shown for record in records]))
        shown["thumbnails"] = await pictures.thumbnails(context, caller, ids)
    return request.model_copy(update=shown)


async def _document(
    context: Context,
    caller: Actor,
    taker_id: UUID,
    parts: list[ReportRequest],
    query: FileQuery,
    compared: Collection[UUID],
) -> DocumentRequest:
    return DocumentRequest(
        audience=query.audience,
        history=await history.gather(context, caller, taker_id, query, compared),
        reports=sorted(parts, key=lambda part: (part.session.started_at, part.session.id)),
        sitting=await _written_about(context, caller, {UUID(it.session.id) for it in parts}),
        letterhead=await letterheads.of(context, caller),
    )


async def of_battery(
    context: Context, caller: Actor, taker_id: UUID, query: BatteryQuery
) -> DocumentRequest:
    chosen = set(query.session_id)
    theirs = select(sessions.c.id).where(caller.sees(sessions), sessions.c.id.in_(chosen))
    if len(await context.database.all(theirs.filter_by(test_taker_id=taker_id))) < len(chosen):
        raise NotFound("session of this test-taker")
    parts = [await _one_report(context, caller, it, query, "report.download") for it in chosen]
    # The technical report has every session that it compares in full.
    if query.audience != "technical":
        chosen = await _with_earlier(context, taker_id, chosen)
    return await _document(context, caller, taker_id, parts, query, chosen)


async def of_sitting(
    context: Context, caller: Actor, sitting: StoredSitting, query: FileQuery, action: str
) -> DocumentRequest:
    if not (chosen := await sitting.session_ids()):
        raise ApiError(409, "nothing_given", "No test of this sitting has begun.")
    taker_id = sitting.row["test_taker_id"]
    parts = [await _one_report(context, caller, it, query, action) for it in chosen]
    compared = await _with_earlier(context, taker_id, chosen)
    return await _document(context, caller, taker_id, parts, query, compared)


async def session_pdf(
    context: Context, caller: Actor, prepared: ReportRequest, query: FileQuery
) -> bytes:
    request = await _with_items(context, caller, prepared, query)
    session_id = UUID(request.session.id)
    if query.audience == "technical":
        letterhead = await letterheads.of(context, caller)
        return await context.reporting.pdf(request.model_copy(update={"letterhead": letterhead}))
    a_test = select(sessions.c.test_taker_id).filter_by(id=session_id).where(NOT_TRAINING)
    row = await context.database.first(a_test)
    if row is None or (taker_id := row["test_taker_id"]) is None:
        raise ApiError(422, "technical_only", "This session has only a technical report.")
    # Change is of the latest results, so an earlier revision is compared with nothing.
    is_latest = request.revision.number == request.revision.latest
    compared = await _with_earlier(context, taker_id, [session_id] * is_latest)
    document = await _document(context, caller, taker_id, [request], query, compared)
    return await context.reporting.document_file(document, "pdf")
