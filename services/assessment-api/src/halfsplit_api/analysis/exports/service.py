from collections import Counter
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import AsyncExitStack, aclosing, contextmanager
from functools import partial
from tempfile import TemporaryFile
from uuid import UUID

from starlette.responses import Response

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.analysis.exports import psych_ds, redcap, selection, sheets, spss, workbook
from halfsplit_api.analysis.exports.dataset import Dataset
from halfsplit_api.analysis.exports.reading import Reader, aside
from halfsplit_api.analysis.exports.schemas import ExportPreview, ExportRequest, Format, Selection
from halfsplit_api.analysis.exports.spool import Spool
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.web.files import MEDIA_TYPES, streamed_download
from halfsplit_api.catalogue.names import engine_instrument
from halfsplit_api.delivery.studies.stored import StoredStudy, find_study

EXPORTS_AT_ONCE = 3  # for one user
ZIP = "application/zip"

_WRITERS: dict[Format, Callable[[Dataset], AsyncGenerator[bytes]]] = {
    "csv": psych_ds.write,
    "xlsx": workbook.write,
    "spss": spss.write,
}
_running: Counter[UUID] = Counter()


def _formats(wanted: Selection) -> list[Format]:
    is_questionnaire = engine_instrument(wanted.instrument or "") == "questionnaire"
    return [*_WRITERS, "redcap"] if is_questionnaire else [*_WRITERS]


async def _study(context: Context, caller: Staff, wanted: Selection) -> StoredStudy | None:
    return await find_study(context, caller, wanted.study_id) if wanted.study_id else None


async def preview(context: Context, caller: Staff, wanted: Selection) -> ExportPreview:
    await _study(context, caller, wanted)
    return ExportPreview(**await selection.count(context, caller, wanted), formats=_formats(wanted))


async def check(context: Context, caller: Staff, request: ExportRequest) -> StoredStudy | None:
    if request.format == "redcap" and "redcap" not in _formats(request):
        raise ApiError(
            422, "not_a_questionnaire", "Name one of your questionnaires in `instrument`."
        )
    return await _study(context, caller, request)


@contextmanager
def _place(caller: Staff) -> Iterator[None]:
    """Nothing is awaited between counting and taking it, so simultaneous requests count too."""
    if _running[caller.id] >= EXPORTS_AT_ONCE:
        detail = f"You have {EXPORTS_AT_ONCE} exports running. Wait for one to end, or cancel it."
        raise ApiError(429, "too_many_exports", detail)
    _running[caller.id] += 1
    try:
        yield
    finally:
        _running[caller.id] -= 1


async def _written(kind: Format, dataset: Callable[[Spool], Dataset]) -> AsyncGenerator[bytes]:
    with TemporaryFile() as file:
        async with aclosing(_WRITERS[kind](dataset(Spool(file)))) as chunks:
            async for chunk in chunks:
                yield chunk


async def rehearse(context: Context, caller: Staff, request: ExportRequest) -> None:
    """A browser that follows a link cannot show a refusal, so each one comes now."""
    with _place(caller):
        await check(context, caller, request)
        if request.format == "redcap":
            await redcap.plan(context, caller, request)


async def export(
    context: Context, caller: Staff, request: ExportRequest, until_sent: AsyncExitStack
) -> Response:
    until_sent.enter_context(_place(caller))
    study = await check(context, caller, request)
    reader, made_at = partial(Reader, context, caller, study is not None), context.now()
    if request.format == "redcap":
        planned = await redcap.plan(context, caller, request)
        count, chunks = len(planned.places), redcap.write(planned, reader({}))
    else:
        layouts = await context.engine.layouts()
        chosen = await selection.choose(context, caller, request)
        groups = await aside(sheets.plan, chosen, layouts, study and study.protocol)
        title = study.row["title"] if study else "Halfsplit sessions"
        batches = sheets.batches_of(chosen, of_study=study is not None)
        fields = {layout.instrument: sheets.fields_used(layout) for layout in layouts}
        dataset = partial(Dataset, title, made_at, groups, reader(fields), batches)
        count, chunks = len(chosen), _written(request.format, dataset)
    await record_alone(
        context,
        caller,
        "study.export" if study else "session.export",
        request.study_id or request.test_taker_id,
        sessions=count,
        searched=bool(request.search.strip()),  # the text may be a code, so it stays out
        format=request.format,
        **request.model_dump(mode="json", exclude={"search", "format"}, exclude_defaults=True),
    )
    ending = {"xlsx": "xlsx", "redcap": "redcap.csv"}.get(request.format, f"{request.format}.zip")
    name = f"halfsplit-{'study' if study else 'sessions'}-{made_at:%Y-%m-%d}.{ending}"
    until_sent.push_async_callback(chunks.aclose)
    return streamed_download(chunks, name, MEDIA_TYPES.get(ending.rpartition(".")[2], ZIP))
