"""The reporting service. It keeps nothing, and logs nothing that a request held."""

import logging
import traceback
from collections.abc import Callable
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, FastAPI, HTTPException, Response

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.internal_service import internal_app
from halfsplit_reporting.comparison.change import change_sections
from halfsplit_reporting.documents import compose
from halfsplit_reporting.docx import render_docx
from halfsplit_reporting.pdf import render_pdf
from halfsplit_reporting.printing import Printing
from halfsplit_reporting.report import build_report
from halfsplit_reporting.schemas import (
    MAX_BATTERY,
    Document,
    DocumentRequest,
    HistoryRequest,
    Report,
    ReportRequest,
    Section,
)

Made = TypeVar("Made")

MAX_BODY_BYTES = 8 * 2**20
# More would be no quicker, and would keep the interpreter from every other request.
_THREADS = CapacityLimiter(2)

_log = logging.getLogger(__name__)
_router = APIRouter(prefix="/reports", max_body_size=MAX_BODY_BYTES)
_documents = APIRouter(prefix="/documents", max_body_size=MAX_BATTERY * MAX_BODY_BYTES)


class _PdfResponse(Response):
    media_type = "application/pdf"


class _DocxResponse(Response):
    media_type = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


async def _made(make: Callable[[], Made]) -> Made:
    """An error's message may quote the report, so only its type and place are logged."""
    try:
        return await to_thread.run_sync(make, limiter=_THREADS)
    except Refused:
        raise
    except Exception as error:
        place = "".join(traceback.format_tb(error.__traceback__))
        _log.error("A report failed with %s:\n%s", type(error).__name__, place)
        raise HTTPException(500, "The report could not be made.") from None


@_router.post("")
async def create_report(request: ReportRequest) -> Report:
    return await _made(lambda: build_report(request))


@_router.post("/pdf", response_class=_PdfResponse)
async def create_pdf(request: ReportRequest) -> Response:
    return _PdfResponse(await _made(lambda: render_pdf(Printing.of_report(request))))


@_router.post("/history")
async def describe_history(request: HistoryRequest) -> list[Section]:
    return await _made(lambda: change_sections(request))


@_documents.post("")
async def create_document(request: DocumentRequest) -> Document:
    """Of a technical one, the overview."""
    return await _made(lambda: compose(request).parts[0])


@_documents.post("/pdf", response_class=_PdfResponse)
async def create_document_pdf(request: DocumentRequest) -> Response:
    return _PdfResponse(await _made(lambda: render_pdf(compose(request))))


@_documents.post("/docx", response_class=_DocxResponse)
async def create_document_docx(request: DocumentRequest) -> Response:
    return _DocxResponse(await _made(lambda: render_docx(compose(request))))


def create_app(service_token: str) -> FastAPI:
    return internal_app("Halfsplit reporting", service_token, [_router, _documents])
