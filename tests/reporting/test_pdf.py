import io
import sys
import unicodedata
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont
from pypdf import PdfReader

from halfsplit_reporting.pdf import _FOLDER, _UNPRINTABLE, render_pdf
from halfsplit_reporting.printing import Printing
from halfsplit_reporting.report import build_report
from halfsplit_reporting.schemas import Document, Fact
from tests.reporting.cases import changed, request, texts

_RIGHT_MARGIN = 595.3 - 51


def printed(asked):
    report = build_report(asked)
    return report, PdfReader(io.BytesIO(render_pdf(Printing.of_report(asked))))


def squeezed(text):
    return "".join(text.split())


def pages(pdf):
    return [squeezed(page.extract_text()) for page in pdf.pages]


def without_footers(report, pdf):
    return "".join(page.rpartition(squeezed(report.facts[0].label))[0] for page in pages(pdf))


@pytest.mark.parametrize(
    "session",
    [
        ("completed", "14+", "default", "en"),
        ("eventful", "9-13", "default", "uk"),
        ("stopped", "14+", "paper", "it"),
        ("running", "4-8", "default", "uk"),
        ("empty", "4-8", "default", "en"),
        ("floor", "9-13", "paper", "en"),
        ("ceiling", "4-8", "fixed", "it"),
    ],
    ids="-".join,
)
def test_the_pdf_has_all_the_text_of_the_screen_in_the_same_order(session):
    report, pdf = printed(request(*session))
    expected = [report.title, *(part for fact in report.facts for part in (fact.label, fact.value))]
    for section in report.sections:
        expected += [section.title, *texts(section)]
    whole = without_footers(report, pdf)
    position = 0
    for text in map(squeezed, expected):
        assert text in whole[position:]
        position = whole.index(text, position) + len(text)


@pytest.mark.parametrize(("case", "mark"), [("stopped", "PARTIAL"), ("completed", "")])
def test_every_page_has_the_code_its_number_and_whether_the_report_is_partial(case, mark):
    _, pdf = printed(request(case, "4-8"))
    assert len(pdf.pages) > 1
    for number, page in enumerate(pages(pdf), 1):
        assert page.endswith(f"Test-taker:P-0042{mark}Page{number}of{len(pdf.pages)}")


def test_a_table_repeats_its_header_on_each_page():
    _, pdf = printed(request("ceiling", "14+", "fixed"))
    assert sum("PlanningExecutionTotal" in page for page in pages(pdf)) >= 2


def test_the_pdf_is_tagged_a4_in_its_language_and_uses_only_the_bundled_font():
    _, pdf = printed(request("stopped", "4-8", language="uk"))
    root = pdf.root_object
    assert root["/MarkInfo"]["/Marked"].value is True
    assert root["/Lang"] == "uk"
    assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in pdf.pages} == {
        (595, 842)
    }
    fonts = {
        font.get_object()["/BaseFont"]
        for page in pdf.pages
        for font in page["/Resources"]["/Font"].values()
    }
    assert all("LiberationSans" in font for font in fonts)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ('#panic("x") *a* $b$ <c> @d \\ ] {page}', '#panic("x") *a* $b$ <c> @d \\ ] {page}'),
        ("Їжак-Ґ Èlia", "Їжак-Ґ Èlia"),
        ("H₂O ≠ √8, 10⁻³ ∈ ℝ, ⅔ ⇒ ✓", "H₂O ≠ √8, 10⁻³ ∈ ℝ, ⅔ ⇒ ✓"),
        ("ℝ\u0363", "ℝ[U+0363]"),
        ("E\u0300lia", "Èlia"),
        ("患者🙂\x00\r\u202e", "[U+60A3][U+8005][U+1F642][U+0000][U+000D][U+202E]"),
        ("W" * 200, "W" * 200),
        ("W\xa0" * 100, "W" * 100),
        ("患" * 200, "[U+60A3]" * 200),
    ],
    ids=[
        "markup",
        "letters",
        "signs",
        "accent on a sign",
        "accent",
        "no glyph",
        "long",
        "no-break spaces",
        "long CJK",
    ],
)
def test_an_odd_name_stays_text_inside_the_margins(name, shown):
    asked = changed(request("empty"), taker={"code": name}, session={"organisation": name})
    report, pdf = printed(asked)
    assert without_footers(report, pdf).count(squeezed(shown)) == 2
    starts = []

    def note(text, matrix, text_matrix, *_):
        if text.strip():
            x = text_matrix[4] * matrix[0] + matrix[4]
            starts.append((x, text_matrix[5] * matrix[3] + matrix[5], text))

    for page in pdf.pages:
        page.extract_text(visitor_text=note)
    assert all(0 < x < _RIGHT_MARGIN and 10 < y < 832 for x, y, _ in starts)
    # A line of this many would run off the page.
    assert all(text.count("W") < 65 for _, _, text in starts)


def test_every_character_either_has_a_glyph_or_is_spelled_out():
    """PDF/UA output fails on a missing glyph, in the bold title as in the text."""
    kept = _UNPRINTABLE.sub("", "".join(map(chr, range(sys.maxunicode + 1))))
    spaced = " ".join(kept[start : start + 10] for start in range(0, len(kept), 10))
    _, pdf = printed(changed(request("empty"), session={"title": spaced, "organisation": spaced}))
    assert "".join(pages(pdf)).count("Ѣ") == 2


def test_nothing_visible_that_the_bundled_font_has_is_spelled_out():
    drawn = map(chr, TTFont(_FOLDER / "fonts" / "LiberationSans-Regular.ttf").getBestCmap())
    visible = "".join(each for each in drawn if not unicodedata.category(each).startswith("C"))
    assert _UNPRINTABLE.findall(visible) == ["\u034f", "\ufffc"]  # a joiner and a placeholder


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_long_documents_do_not_pile_up_in_memory():
    def megabytes_after(number):
        facts = [Fact(label=f"{number} {row}", value="їжак " * 30) for row in range(500)]
        long = Document(title="Long", partial=False, facts=facts, sections=[])
        render_pdf(Printing([long], "uk", ""))
        return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024

    used = [megabytes_after(number) for number in range(7)]
    assert used[-1] - used[1] < 60
