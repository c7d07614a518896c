"""One record, for each audience and in each language."""

import io
import re
from datetime import timedelta
from xml.etree import ElementTree

import docx
import pytest
from pypdf import PdfReader

from halfsplit_engine.contract.errors import Refused
from halfsplit_reporting.documents import compose
from halfsplit_reporting.docx import render_docx
from halfsplit_reporting.pdf import render_pdf
from halfsplit_reporting.report import build_report
from halfsplit_reporting.schemas import (
    ClassFacts,
    DocumentRequest,
    HistoryRequest,
    ObservationFacts,
    SittingFacts,
)
from tests.engine.instruments.questionnaire.answering import Respondent, compiled, item
from tests.engine.instruments.tasks.sitting import TASKS
from tests.reporting.cases import changed, chart, matrices_request, request, task_request, texts

LANGUAGES = ["en", "it", "uk"]
PROSE = "The person worked steadily and with good humour, and asked for one break. "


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


@pytest.mark.parametrize("case", ["stopped", "silent", "guessing"])
def test_a_family_is_not_told_that_nothing_was_hard_in_a_test_with_no_result(case):
    asked = request(case) if case == "stopped" else task_request("cpt", case)
    sections = composed("family", "en", [asked]).parts[0].sections
    assert [each.id for each in sections] == ["done", "signature"]


def on_two_days():
    first = request()
    later = {"id": "later", "started_at": first.session.started_at + timedelta(days=200)}
    return [first, changed(request("floor"), session=later)]


def test_a_family_can_tell_which_of_two_sittings_a_finding_is_from():
    words = words_of(composed("family", "en", on_two_days()))
    assert "Planning ahead (17 September 2026): Even puzzles that need 1 move were hard" in words
    assert "Planning ahead:" not in words


def names_on_the_chart(printing):
    root = ElementTree.fromstring(chart(printing.parts[0], "results").picture.svg)
    return " ".join(it.text for it in root.findall("{*}text") if it.get("x") == "0")


def test_the_chart_keeps_the_days_of_a_test_that_was_given_twice():
    names = names_on_the_chart(composed("referrer", "uk", on_two_days()))
    assert "1 березня 2026" in names and "17 вересня 2026" in names


def questionnaire_request(scales, title="Mood"):
    form = compiled(*(item(f"i{n}", scales=[f"Scale {n // 2}"]) for n in range(2 * scales)))
    person = Respondent(form).finish({f"i{n}": 1 for n in range(2 * scales)})
    facts = {"instrument": "questionnaire", "title": title, "policy": "fixed"}
    return changed(request(), session=facts, outcome=person.session.result())


def test_in_a_word_file_the_findings_get_the_widest_column():
    [table] = docx.Document(io.BytesIO(render_docx(composed("referrer", "en", [request()])))).tables
    test, finding, score = (cell.width for cell in table.rows[0].cells)
    assert finding > test > score


def test_a_referrer_is_told_of_a_mark_that_the_teacher_gave_instead():
    place, pupil = {"class_id": "c", "assignment_id": "a"}, {"pupil": "1 Fox", "label": ""}
    mark = {"teachers_percent": 70, "teachers_reason": "Ill that week"}
    group = ClassFacts(place=place, name="7B", **pupil, **mark)
    words = words_of(composed("referrer", "en", [changed(request(), school_class=group)]))
    assert "Teacher’s mark: 70%." in words and "Ill that week" not in words


def test_a_referrer_reads_every_scale_of_a_questionnaire_or_is_told_how_many_are_left():
    six, twelve = (
        words_of(composed("referrer", "en", [questionnaire_request(n)])) for n in (6, 12)
    )
    assert "Scale 5: 2 " in six and "Further scales" not in six
    assert "Scale 9: 2 " in twelve and "in the technical report: 2." in twelve


@pytest.mark.parametrize("title", ["Mood", "A very long title " * 10])
def test_the_chart_names_the_scale_that_it_shows(title):
    printing = composed("referrer", "en", [questionnaire_request(2, title)])
    assert names_on_the_chart(printing).endswith(": Scale 0")


def test_a_few_lines_never_get_the_second_page_to_themselves():
    lengths = []
    for lines in range(10, 34, 2):
        printing = composed("referrer", "en", [request()], conclusion="A line.\n" * lines)
        pages = PdfReader(io.BytesIO(render_pdf(printing))).pages
        assert "Signature" in pages[-1].extract_text()
        lengths.append(len(pages))
    assert lengths == sorted(lengths) and set(lengths) == {1, 2}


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
