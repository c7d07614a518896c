from typing import Literal

from pydantic import TypeAdapter

from halfsplit_api.base.clients.internal import InternalClient
from halfsplit_engine.contract.instruments.quiz.excerpts import abridged
from halfsplit_reporting.schemas import (
    Document,
    DocumentRequest,
    HistoryRequest,
    Report,
    ReportRequest,
    Section,
)

_SECTIONS = TypeAdapter(list[Section])


def _lightened(request: ReportRequest) -> ReportRequest:
    """A quiz's questions may run to tens of megabytes, which no report prints."""
    if request.session.instrument != "quiz":
        return request
    outcome = request.outcome.model_copy(update={"result": abridged(request.outcome.result)})
    return request.model_copy(update={"outcome": outcome})


class ReportingClient(InternalClient):
    service = "reporting"

    async def report(self, request: ReportRequest) -> Report:
        reply = await self._call("/reports", _lightened(request))
        return Report.model_validate_json(reply.content)

    async def pdf(self, request: ReportRequest) -> bytes:
        return (await self._call("/reports/pdf", _lightened(request))).content

    async def history(self, request: HistoryRequest) -> list[Section]:
        return _SECTIONS.validate_json((await self._call("/reports/history", request)).content)

    async def _for_document(self, path: str, request: DocumentRequest) -> bytes:
        lightened = request.model_copy(update={"reports": [*map(_lightened, request.reports)]})
        return (await self._call(path, lightened)).content

    async def document(self, request: DocumentRequest) -> Document:
        return Document.model_validate_json(await self._for_document("/documents", request))

    async def document_file(self, request: DocumentRequest, kind: Literal["pdf", "docx"]) -> bytes:
        return await self._for_document(f"/documents/{kind}", request)
