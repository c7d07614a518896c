"""Lays a report out as a Word file, for those who edit it or paste it into their own."""

import io
import re
from collections.abc import Iterator

import docx
from docx.document import Document as WordFile
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Length, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from halfsplit_reporting.charts.svg import TEAL
from halfsplit_reporting.pdf import as_bitmaps
from halfsplit_reporting.printing import Printing
from halfsplit_reporting.schemas import Block, Cell, Document, Picture, TableBlock

_MARGIN, _TEXT_WIDTH = Mm(18), Mm(174)
_LETTER, _CELL_MARGINS = Mm(2), Mm(4)
_LONGEST_WORD, _LONGEST_LINE = 20, 80  # characters
_TEAL = RGBColor.from_string(TEAL.removeprefix("#"))
_SIZES = {"lead": Pt(12), "small": Pt(8.5)}
# XML cannot hold these, and a typed answer or a question can.
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _pictures(printing: Printing) -> Iterator[Picture]:
    if printing.letterhead and printing.letterhead.logo:
        yield printing.letterhead.logo
    for block in (b for part in printing.parts for s in part.sections for b in s.blocks):
        if block.chart:
            yield block.chart.picture
        rows = block.table.rows if block.table else []
        yield from (cell.picture for row in rows for cell in row if cell.picture)


def _write(paragraph: Paragraph, text: str, size: Length | None = None, bold: bool = False) -> None:
    run = paragraph.add_run(_CONTROLS.sub("\ufffd", text))
    run.font.size, run.bold = size, bold or None


def _widths(table: TableBlock) -> list[Length]:
    """Each column has room for its longest word, and longer lines share what is left."""
    least, wanted = [], []
    for at, column in enumerate(table.columns):
        cells = "\n".join([column.title, *(row[at].text for row in table.rows)])
        word, line = (max(map(len, it), default=0) for it in (cells.split(), cells.splitlines()))
        least.append(_CELL_MARGINS + _LETTER * min(word, _LONGEST_WORD))
        wanted.append(1 + min(line - word, _LONGEST_LINE))
    spare = _TEXT_WIDTH - sum(least)
    shares = wanted if spare > 0 else least
    return [Length(it + spare * n // sum(shares)) for it, n in zip(least, shares, strict=True)]


def _blank(printing: Printing) -> WordFile:
    file = docx.Document()
    [page] = file.sections
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    normal = file.styles["Normal"]
    normal.font.name, normal.font.size = "Arial", Pt(10)
    normal.paragraph_format.space_after = Pt(6)
    language = OxmlElement("w:lang", {qn("w:val"): printing.language})
    normal.element.get_or_add_rPr().append(language)
    for name in ("Title", "Heading 1", "Heading 2"):
        file.styles[name].font.color.rgb = _TEAL
    about = file.core_properties
    about.title, about.author, about.comments = printing.parts[0].title[:255], "", ""
    footer = " · ".join(filter(None, [printing.footer, printing.draft.upper()]))
    _write(page.footer.paragraphs[0], footer, _SIZES["small"])
    return file


class _Writer:
    def __init__(self, printing: Printing) -> None:
        self.file = _blank(printing)
        pictures = list(dict.fromkeys(_pictures(printing)))
        self._bitmaps = dict(zip(pictures, as_bitmaps(pictures), strict=True))

    def picture(self, paragraph: Paragraph, picture: Picture, **size: Length) -> None:
        shape = paragraph.add_run().add_picture(io.BytesIO(self._bitmaps[picture]), **size)
        shape._inline.docPr.set("descr", _CONTROLS.sub("", picture.alt))

    def part(self, part: Document, is_first: bool) -> None:
        title = self.file.add_heading(level=0 if is_first else 1)
        title.paragraph_format.page_break_before = not is_first
        _write(title, part.title)
        for fact in part.facts:
            line = self.file.add_paragraph()
            line.paragraph_format.space_after = Pt(0)
            _write(line, f"{fact.label}: ", bold=True)
            _write(line, fact.value)
        for section in part.sections:
            _write(self.file.add_heading(level=1 if is_first else 2), section.title)
            for block in section.blocks:
                self._block(block)

    def _block(self, block: Block) -> None:
        add = self.file.add_paragraph
        if text := block.text:
            style = "List Bullet" if text.style == "point" else None
            _write(add(style=style), text.text, _SIZES.get(text.style))
        elif flag := block.flag:
            _write(add(), flag.text, bold=flag.severity != "note")
        elif chart := block.chart:
            self.picture(add(), chart.picture, width=_TEXT_WIDTH if chart.wide else Mm(110))
            _write(add(), chart.caption, _SIZES["small"])
        elif table := block.table:
            self._table(table)

    def _table(self, table: TableBlock) -> None:
        caption = self.file.add_paragraph()
        caption.paragraph_format.keep_with_next = True
        _write(caption, table.caption, bold=True)
        grid = self.file.add_table(0, len(table.columns), "Table Grid")
        for column, width in zip(grid.columns, _widths(table), strict=True):
            column.width = width
        heading = [Cell(text=column.title) for column in table.columns]
        for row in [heading, *table.rows]:
            for cell, column, content in zip(grid.add_row().cells, table.columns, row, strict=True):
                [paragraph] = cell.paragraphs
                if column.align == "end":
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                if content.picture:
                    self.picture(paragraph, content.picture, height=Pt(20))
                _write(paragraph, content.text, _SIZES["small"], bold=row is heading)
        self.file.add_paragraph()


def render_docx(printing: Printing) -> bytes:
    writer = _Writer(printing)
    if head := printing.letterhead:
        if head.logo:
            writer.picture(writer.file.add_paragraph(), head.logo, height=Mm(16))
        _write(writer.file.add_paragraph(), head.text, _SIZES["small"])
    for place, part in enumerate(printing.parts):
        writer.part(part, is_first=place == 0)
    writer.file.save(saved := io.BytesIO())
    return saved.getvalue()
