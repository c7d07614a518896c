"""One record, for each audience and in each language."""

import io
import re

import pytest
from pypdf import PdfReader

from halfsplit_engine.contract.errors import Refused
from halfsplit_reporting.documents import compose
from halfsplit_reporting.pdf import render_pdf
from halfsplit_reporting.report import build_report
from halfsplit_reporting.schemas import (
    DocumentRequest,
    HistoryRequest,
    ObservationFacts,
    SittingFacts,
)
from tests.engine.instruments.tasks.sitting import TASKS
from tests.reporting import test_task_reports as tasks
from tests.reporting.cases import changed, request, texts
from tests.reporting.test_matrices_report import matrices_request

LANGUAGES = ["en", "it", "uk"]
PROSE = "The person worked steadily and with good humour, and asked for one break. "


def task_request(name, case="completed"):
    asked = changed(request(), session={"instrument": name, "form": "standard", "policy": "fixed"})
    return asked.model_copy(update={"outcome": tasks.outcome(name, case, "fixed")})


def composed(audience, language, reports, **written):
    reports = [changed(it, language=language, shows_items=False) for it in reports]
    history = HistoryRequest(language=language, series=[])
    sitting = SittingFacts(**written)
    return compose(
        DocumentRequest(audience=audience, history=history, reports=reports, sitting=sitting)
    )


def words_of(printing):
    return " ".join(texts(*printing.parts[0].sections))


def every_test():
    return [request("graded"), matrices_request(), *map(task_request, TASKS)]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("audience", ["referrer", "family"])
def test_all_eight_tests_with_notes_and_a_conclusion_fit_on_two_pages(audience, language):
    notes = [ObservationFacts(behaviour="tired"), ObservationFacts(text=PROSE)]
    reports = [changed(it, session={"observations": notes}) for it in every_test()]
    written = {"question": PROSE * 2, "conclusion": PROSE * 12, "family_words": PROSE * 12}
    printing = composed(audience, language, reports, **written)
    assert not re.search(r"[{}]|\bNone\b|\bnan\b", words_of(printing))
    assert len(PdfReader(io.BytesIO(render_pdf(printing))).pages) <= 2


def test_what_cannot_fit_is_refused_and_never_cut():
    with pytest.raises(Refused) as refused:
        render_pdf(composed("referrer", "en", [request()], conclusion="A line.\n" * 300))
    assert refused.value.code == "report_too_long"


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_family_reads_no_statistics(language):
    assert not re.search(r"%|\d[.,]\d|\d\d|′", words_of(composed("family", language, every_test())))


def test_a_family_reads_no_model_terms_and_none_of_what_was_written_for_colleagues():
    noted = changed(request(), session={"observations": [ObservationFacts(text="QUOKKA")]})
    printing = composed(
        "family", "en", [noted, *every_test()], question="QUOKKA", conclusion="QUOKKA"
    )
    terms = "QUOKKA|estimat|interval|percentile|probit|logit|model|master|score|trial|pupil"
    assert not re.search(terms, words_of(printing), re.IGNORECASE)


@pytest.mark.parametrize("audience", ["referrer", "family"])
@pytest.mark.parametrize("case", ["stopped", "silent", "guessing"])
def test_a_test_with_no_valid_result_is_neither_a_finding_nor_on_the_chart(audience, case):
    asked = request(case) if case == "stopped" else task_request("cpt", case)
    printing = composed(audience, "en", [asked])
    assert not any(block.chart for it in printing.parts[0].sections for block in it.blocks)
    assert not re.search("expected to get|Solves|slips|were hard", words_of(printing))


@pytest.mark.parametrize("asked", [request, matrices_request])
def test_items_are_pictured_only_when_asked_for(asked):
    def pictured(shows_items):
        report = build_report(changed(asked(), shows_items=shows_items))
        blocks = [block for section in report.sections for block in section.blocks]
        cells = [cell for it in blocks if it.table for row in it.table.rows for cell in row]
        pictures = [it.chart.picture for it in blocks if it.chart] + [it.picture for it in cells]
        return sum(len(picture.svg) for picture in pictures if picture), report

    (shown, full), (hidden, bare) = pictured(True), pictured(False)
    assert hidden < shown / 2
    assert bare.score == full.score
