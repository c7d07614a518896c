from pydantic import TypeAdapter

from halfsplit_api.base.clients.internal import InternalClient
from halfsplit_reporting.schemas import (
    BatteryRequest,
    HistoryRequest,
    Report,
    ReportRequest,
    Section,
)

_SECTIONS = TypeAdapter(list[Section])


class ReportingClient(InternalClient):
    service = "reporting"

    async def report(self, request: ReportRequest) -> Report:
        return Report.model_validate_json((await self._call("/reports", request)).content)

    async def pdf(self, request: ReportRequest) -> bytes:
        return (await self._call("/reports/pdf", request)).content

    async def history(self, request: HistoryRequest) -> list[Section]:
        return _SECTIONS.validate_json((await self._call("/reports/history", request)).content)

    async def battery(self, request: BatteryRequest) -> bytes:
        return (await self._call("/battery/pdf", request)).content
