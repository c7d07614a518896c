from typing import Annotated
from uuid import UUID

from fastapi import Query, Response
from pydantic_core import to_json

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.analysis.documents.schemas import SessionFileQuery
from halfsplit_api.analysis.fhir import bundles
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.files import MEDIA_TYPES, download, gives_file
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.delivery.apps.own_records import Reader

router = make_router("reports")

_BUNDLE = gives_file(MEDIA_TYPES["fhir.json"])


@router.get("/sessions/{session_id}/fhir", **_BUNDLE)
async def get_session_fhir(
    context: AppContext,
    caller: Reader,
    session_id: UUID,
    query: Annotated[SessionFileQuery, Query()],
) -> Response:
    """A FHIR R4 Bundle, with the PDF. Refusal: `no_patient_result` (422)."""
    bundle = await bundles.of_session(context, caller, session_id, query)
    return download(to_json(bundle), f"halfsplit-report-{session_id.hex[:8]}", "fhir.json")


@router.get("/sittings/{sitting_id}/signed-reports/{report_id}/fhir", **_BUNDLE)
async def get_signed_fhir(
    context: AppContext, caller: Examiner, sitting_id: UUID, report_id: UUID
) -> Response:
    """With the PDF and the results as they were signed. Refusal: `report_replaced` (409)."""
    bundle = await bundles.of_signed(context, caller, sitting_id, report_id)
    return download(to_json(bundle), f"halfsplit-signed-{report_id.hex[:8]}", "fhir.json")
