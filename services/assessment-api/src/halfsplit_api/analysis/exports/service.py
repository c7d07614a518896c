from collections import Counter
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial
from tempfile import TemporaryFile
from uuid import UUID

from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.analysis.exports import psych_ds, redcap, selection, sheets, spss, workbook
from halfsplit_api.analysis.exports.dataset import Dataset
from halfsplit_api.analysis.exports.reading import Reader, aside
from halfsplit_api.analysis.exports.schemas import ExportPreview, ExportRequest, Format, Selection
from halfsplit_api.analysis.exports.spool import Spool
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.web.files import MEDIA_TYPES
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
    if _running[caller.id] >= EXPORTS_AT_ONCE:
        detail = f"You have {EXPORTS_AT_ONCE} exports running. Wait for one to end, or cancel it."
        raise ApiError(429, "too_many_exports", detail)
    return await _study(context, caller, request)


class _Stream(StreamingResponse):
    """A failure breaks the connection, so the client sees that the file is not whole."""

    def __init__(self, user: UUID, chunks: AsyncGenerator[bytes], name: str, kind: str) -> None:
        headers = {
            "Content-Disposition": f'attachment; filename="{name}"',
            "X-Accel-Buffering": "no",  # or nginx would keep it on disk
        }
        super().__init__(chunks, headers=headers, media_type=kind)
        self._user, self._chunks = user, chunks

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        _running[self._user] += 1
        try:
            async with aclosing(self._chunks):
                await super().__call__(scope, receive, send)
        finally:
            _running[self._user] -= 1


async def _written(kind: Format, dataset: Callable[[Spool], Dataset]) -> AsyncGenerator[bytes]:
    with TemporaryFile() as file:
        async with aclosing(_WRITERS[kind](dataset(Spool(file)))) as chunks:
            async for chunk in chunks:
                yield chunk


async def rehearse(context: Context, caller: Staff, request: ExportRequest) -> None:
    """A browser that follows a link cannot show a refusal, so each one comes now."""
    await check(context, caller, request)
    if request.format == "redcap":
        await redcap.plan(context, caller, request)


async def export(context: Context, caller: Staff, request: ExportRequest) -> Response:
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
    return _Stream(caller.id, chunks, name, MEDIA_TYPES.get(ending.rpartition(".")[2], ZIP))
