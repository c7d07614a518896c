"""A session or a signed report, as a DiagnosticReport with all that it refers to."""

import base64
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from sqlalchemy import select

from halfsplit_api.access.auth.callers import Actor, Staff
from halfsplit_api.analysis.documents import gathering, signing
from halfsplit_api.analysis.documents.schemas import SessionFileQuery
from halfsplit_api.analysis.fhir.resources import Findings, address, concept, reference, resource
from halfsplit_api.analysis.reports import service as reports
from halfsplit_api.analysis.reports.schemas import ReportQuery
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound
from halfsplit_api.sessions.tables import NOT_TRAINING, sessions
from halfsplit_engine.contract.base import JsonObject

_LIMITS = (
    "This is not a diagnosis. Halfsplit's own stimuli and default parameters have not been "
    "clinically validated. Read each score with its validity and the attached report."
)


async def _findings(
    context: Context, caller: Actor, session_id: UUID, query: ReportQuery, revision: int | None
) -> Findings:
    request = await reports.prepare(context, caller, session_id, query, "report.fhir", revision)
    whose = select(*sessions.c["instrument", "test_taker_id"]).filter_by(id=session_id)
    row = await context.database.first(whose.where(NOT_TRAINING))
    if row is None or row["test_taker_id"] is None:
        raise ApiError(422, "no_patient_result", "Training and examiners' ratings are no results.")
    patient = resource("Patient", str(row["test_taker_id"]))
    patient["identifier"].append({"system": "urn:halfsplit:code", "value": request.taker.code})
    return Findings(request, await context.reporting.report(request), row["instrument"], patient)


def _bundle(
    context: Context, key: UUID, parts: Sequence[Findings], pdf: bytes, **of_report: Any
) -> JsonObject:
    patient, language = parts[0].patient, parts[0].request.language
    observations = [each for part in parts for each in part.observations()]
    data = base64.b64encode(pdf).decode()
    report = resource(
        "DiagnosticReport",
        str(key),
        subject=reference(patient),
        effectivePeriod=parts[-1].when | {"start": parts[0].when["start"]},
        performer=[{"display": parts[0].request.session.organisation}],
        result=[reference(each) for each in observations],
        conclusion=_LIMITS,
        presentedForm=[{"contentType": "application/pdf", "language": language, "data": data}],
        **of_report,
    )
    every = [report, patient, *observations, *(it for part in parts for it in part.responses())]
    return {
        "resourceType": "Bundle",
        "type": "collection",
        "timestamp": context.now().isoformat(),
        "entry": [{"fullUrl": address(each), "resource": each} for each in every],
    }


async def of_session(
    context: Context, caller: Actor, session_id: UUID, query: SessionFileQuery
) -> JsonObject:
    found = await _findings(context, caller, session_id, query, query.revision)
    pdf = await gathering.session_pdf(context, caller, found.request, query)
    status = "partial" if found.report.partial else "preliminary"  # Nobody has signed it.
    code = concept("report", found.instrument, found.report.title)
    return _bundle(context, session_id, [found], pdf, status=status, code=code)


async def of_signed(
    context: Context, caller: Staff, sitting_id: UUID, report_id: UUID
) -> JsonObject:
    every = {it.id: it for it in await signing.list_all(context, caller, sitting_id)}
    if (signed := every.get(report_id)) is None:
        raise NotFound("signed report")
    if signed.replaced:
        raise ApiError(409, "report_replaced", "This report has been amended. Send the amendment.")
    first = signed
    while first.amends:
        first = every[first.amends]
    query = ReportQuery(language=signed.language)
    parts = [await _findings(context, caller, it, query, n) for it, n in signed.revisions.items()]
    return _bundle(
        context,
        first.id,
        sorted(parts, key=lambda part: part.request.session.started_at),
        await signing.pdf_of(context, caller, sitting_id, report_id),
        status="amended" if signed.amends else "final",
        code=concept("report", signed.audience, " · ".join(it.report.title for it in parts)),
        issued=signed.signed_at.isoformat(),
        resultsInterpreter=[{"display": signed.signer}],
    )
