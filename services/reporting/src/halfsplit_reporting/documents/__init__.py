"""One person's sessions as one document, for a referrer, a family or a technical reader."""

from halfsplit_reporting.documents import family, referrer, technical
from halfsplit_reporting.documents.case import Case
from halfsplit_reporting.printing import Printing, footer_for
from halfsplit_reporting.schemas import DocumentRequest

SHORT_PAGES = 2


def compose(request: DocumentRequest) -> Printing:
    case = Case(request)
    if is_technical := request.audience == "technical":
        parts = technical.parts(case)
    else:
        parts = [(referrer if request.audience == "referrer" else family).document(case)]
    return Printing(
        parts,
        request.history.language,
        footer_for(request.reports[-1]),
        request.letterhead,
        draft="" if request.signature else case.say("document.draft"),
        most_pages=None if is_technical else SHORT_PAGES,
    )
