"""The reporting service. It keeps nothing, and logs nothing that a request held."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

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

MAX_BODY_BYTES = 8 * 2**20

_log = logging.getLogger(__name__)
_router = APIRouter(prefix="/reports", max_body_size=MAX_BODY_BYTES)
_documents = APIRouter(prefix="/documents", max_body_size=MAX_BATTERY * MAX_BODY_BYTES)


class _PdfResponse(Response):
    media_type = "application/pdf"


class _DocxResponse(Response):
    media_type = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


@contextmanager
def _discreet_failure() -> Iterator[None]:
    """An error's message may quote the report, so only its type and place are logged."""
    try:
        yield
    except Refused:
        raise
    except Exception as error:
        place = "".join(traceback.format_tb(error.__traceback__))
        _log.error("A report failed with %s:\n%s", type(error).__name__, place)
        raise HTTPException(500, "The report could not be made.") from None


# Plain functions run in a worker thread, which keeps the event loop free for steps.
@_router.post("")
def create_report(request: ReportRequest) -> Report:
    with _discreet_failure():
        return build_report(request)


@_router.post("/pdf", response_class=_PdfResponse)
def create_pdf(request: ReportRequest) -> Response:
    with _discreet_failure():
        return _PdfResponse(render_pdf(Printing.of_report(request)))


@_router.post("/history")
def describe_history(request: HistoryRequest) -> list[Section]:
    with _discreet_failure():
        return change_sections(request)


@_documents.post("")
def create_document(request: DocumentRequest) -> Document:
    """Of a technical one, the overview."""
    with _discreet_failure():
        return compose(request).parts[0]


@_documents.post("/pdf", response_class=_PdfResponse)
def create_document_pdf(request: DocumentRequest) -> Response:
    with _discreet_failure():
        return _PdfResponse(render_pdf(compose(request)))


@_documents.post("/docx", response_class=_DocxResponse)
def create_document_docx(request: DocumentRequest) -> Response:
    with _discreet_failure():
        return _DocxResponse(render_docx(compose(request)))


def create_app(service_token: str) -> FastAPI:
    return internal_app("Halfsplit reporting", service_token, [_router, _documents])
