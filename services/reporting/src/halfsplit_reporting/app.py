"""The reporting service. It keeps nothing, and logs nothing that a request held."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import APIRouter, FastAPI, HTTPException, Response

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.internal_service import internal_app
from halfsplit_reporting.comparison.battery import battery_pdf
from halfsplit_reporting.comparison.change import change_sections
from halfsplit_reporting.pdf import render_pdf
from halfsplit_reporting.report import build_report
from halfsplit_reporting.schemas import (
    MAX_BATTERY,
    BatteryRequest,
    HistoryRequest,
    Report,
    ReportRequest,
    Section,
)

MAX_BODY_BYTES = 8 * 2**20

_log = logging.getLogger(__name__)
_router = APIRouter(prefix="/reports", max_body_size=MAX_BODY_BYTES)
_battery_router = APIRouter(prefix="/battery", max_body_size=MAX_BATTERY * MAX_BODY_BYTES)


class _PdfResponse(Response):
    media_type = "application/pdf"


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
        return _PdfResponse(render_pdf(build_report(request), request.taker.code))


@_router.post("/history")
def describe_history(request: HistoryRequest) -> list[Section]:
    with _discreet_failure():
        return change_sections(request)


@_battery_router.post("/pdf", response_class=_PdfResponse)
def create_battery_pdf(request: BatteryRequest) -> Response:
    with _discreet_failure():
        return _PdfResponse(battery_pdf(request))


def create_app(service_token: str) -> FastAPI:
    return internal_app("Halfsplit reporting", service_token, [_router, _battery_router])
