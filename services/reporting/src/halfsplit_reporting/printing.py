"""What a PDF or a Word file is made from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from halfsplit_engine.contract.base import Language
from halfsplit_reporting.report import build_report, wording_for
from halfsplit_reporting.schemas import Document, Letterhead, Report, ReportRequest


def part_of(report: Report) -> Document:
    return Document(**{name: getattr(report, name) for name in Document.model_fields})


def footer_for(request: ReportRequest) -> str:
    """Whose pages these are."""
    say, code = wording_for(request.language, request.session.instrument), request.taker.code
    if not code:
        return ""
    return f"{say('fact.pupil' if request.taker.is_pupil else 'fact.code')}: {code}"


@dataclass(frozen=True)
class Printing:
    parts: Sequence[Document]
    language: Language
    footer: str
    letterhead: Letterhead | None = None
    draft: str = ""  # the mark on each page, if it is one
    most_pages: int | None = None

    @classmethod
    def of_report(cls, request: ReportRequest) -> Self:
        parts = [part_of(build_report(request))]
        return cls(parts, request.language, footer_for(request), request.letterhead)
