"""File names hold no code, since they linger in download lists and email subjects."""

from typing import Annotated, Literal
from uuid import UUID

from fastapi import Query, Response

from halfsplit_api.access.auth.callers import Examiner, Staff
from halfsplit_api.analysis.documents import gathering, signing
from halfsplit_api.analysis.documents.schemas import (
    BatteryQuery,
    Draft,
    FileQuery,
    NewSignature,
    SessionFileQuery,
    SignedReport,
)
from halfsplit_api.analysis.reports import service as reports
from halfsplit_api.base.context import AppContext, Context
from halfsplit_api.base.web.files import MEDIA_TYPES, download, gives_file
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.apps.own_records import Reader
from halfsplit_api.delivery.batteries.stored import StoredSitting

router = make_router("reports")

_PDF = gives_file(MEDIA_TYPES["pdf"])


@router.get("/sessions/{session_id}/report.pdf", **_PDF)
async def get_report_pdf(
    context: AppContext,
    caller: Reader,
    session_id: UUID,
    query: Annotated[SessionFileQuery, Query()],
) -> Response:
    """Refusals (422): `report_too_long`, and `technical_only` for training or a rating."""
    request = await reports.prepare(
        context, caller, session_id, query, "report.download", query.revision
    )
    pdf = await gathering.session_pdf(context, caller, request, query)
    return download(pdf, f"halfsplit-report-{session_id.hex[:8]}", "pdf")


@router.get("/test-takers/{test_taker_id}/battery.pdf", **_PDF)
async def get_battery_pdf(
    context: AppContext,
    caller: Examiner,
    test_taker_id: UUID,
    query: Annotated[BatteryQuery, Query()],
) -> Response:
    """A `technical` one is an overview with the changes, and then each session's report.

    Refusal: `report_too_long` (422).
    """
    request = await gathering.of_battery(context, caller, test_taker_id, query)
    name = f"halfsplit-battery-{request.reports[-1].session.id[:8]}"
    return download(await context.reporting.document_file(request, "pdf"), name, "pdf")


@router.get("/sittings/{sitting_id}/report")
async def get_sitting_report(
    context: AppContext, caller: Examiner, sitting_id: UUID, query: Annotated[FileQuery, Query()]
) -> Draft:
    """Refusal: `nothing_given` (409)."""
    return await signing.draft(context, caller, sitting_id, query)


async def _draft_file(
    context: Context,
    caller: Staff,
    sitting_id: UUID,
    query: FileQuery,
    kind: Literal["pdf", "docx"],
) -> Response:
    sitting = await StoredSitting.find(context, caller, sitting_id)
    request = await gathering.of_sitting(context, caller, sitting, query, "report.download")
    name = f"halfsplit-draft-{query.audience}-{sitting_id.hex[:8]}"
    return download(await context.reporting.document_file(request, kind), name, kind)


@router.get("/sittings/{sitting_id}/report.pdf", **_PDF)
async def get_sitting_pdf(
    context: AppContext, caller: Examiner, sitting_id: UUID, query: Annotated[FileQuery, Query()]
) -> Response:
    """Always marked as a draft. Refusals: `nothing_given` (409), `report_too_long` (422)."""
    return await _draft_file(context, caller, sitting_id, query, "pdf")


@router.get("/sittings/{sitting_id}/report.docx", **gives_file(MEDIA_TYPES["docx"]))
async def get_sitting_docx(
    context: AppContext, caller: Examiner, sitting_id: UUID, query: Annotated[FileQuery, Query()]
) -> Response:
    """It can be edited, so it is never signed. Refusal: `nothing_given` (409)."""
    return await _draft_file(context, caller, sitting_id, query, "docx")


@router.get("/sittings/{sitting_id}/signed-reports")
async def list_signed_reports(
    context: AppContext, caller: Examiner, sitting_id: UUID
) -> list[SignedReport]:
    """Oldest first."""
    return await signing.list_all(context, caller, sitting_id)


@router.post("/sittings/{sitting_id}/signed-reports", status_code=201)
async def sign_report(
    context: AppContext, caller: Examiner, sitting_id: UUID, body: NewSignature
) -> SignedReport:
    """Stores the PDF for good, and closes the sitting.

    Refusals: `report_changed`, `sitting_running`, `nothing_given`, `name_needed`,
    `amendment_needs_reason`, `too_many_signed` (409); `report_too_long` (422).
    """
    return await signing.sign(context, caller, sitting_id, body)


@router.get("/sittings/{sitting_id}/signed-reports/{report_id}/pdf", **_PDF)
async def get_signed_pdf(
    context: AppContext, caller: Examiner, sitting_id: UUID, report_id: UUID
) -> Response:
    pdf = await signing.pdf_of(context, caller, sitting_id, report_id)
    return download(pdf, f"halfsplit-signed-{report_id.hex[:8]}", "pdf")
