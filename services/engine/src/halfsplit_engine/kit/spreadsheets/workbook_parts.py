"""The parts of an XLSX workbook.

It is written directly, as openpyxl and XlsxWriter first put every sheet on disk, unencrypted,
and can send nothing until the last row is there.
"""

import re
from collections.abc import Iterable, Sequence
from typing import IO, Any
from xml.sax.saxutils import escape
from zipfile import ZipFile

MAX_ROWS = 1_048_576
_MAX_CELL_UNITS = 32_767  # of UTF-16
_MAX_SHEET_BYTES = 2**30  # well short of needing ZIP64, which Excel often refuses

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
# Style 1 is Text, which stays text when it is edited. Style 2 is the header's.
_STYLES = (
    f'<styleSheet {_MAIN}><fonts><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills><borders><border/></borders>'
    '<cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf xfId="0"/>'
    '<xf xfId="0" numFmtId="49" applyNumberFormat="1"/><xf xfId="0" fontId="1" applyFont="1"/>'
    '</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)
_FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews>"
)
# What XML cannot hold, and text that looks like the format's own escape for it.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def _text_cell(text: str, style: int = 1) -> str:
    if len(units := text.encode("utf-16-le")) > 2 * _MAX_CELL_UNITS:
        text = units[: 2 * (_MAX_CELL_UNITS - 1)].decode("utf-16-le", "ignore") + "…"
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text))
    space = ' xml:space="preserve"' if text != text.strip() else ""
    return f'<c t="inlineStr" s="{style}"><is><t{space}>{text}</t></is></c>'


def cell_xml(value: Any) -> str:
    if value is None:
        return "<c/>"
    return _text_cell(value) if isinstance(value, str) else f"<c><v>{value}</v></c>"


def _rows_xml(rows: Sequence[str], first: int) -> bytes:
    return "".join([f'<row r="{n}">{cells}</row>' for n, cells in enumerate(rows, first)]).encode()


class Sheets:
    """One table's sheets. A full one is continued in the next, under the same header."""

    def __init__(
        self,
        archive: ZipFile,
        names: list[str],
        name: str,
        titles: Sequence[str],
        columns: Sequence[tuple[int, bool]] = (),
    ) -> None:
        """`columns` gives each one's width, and whether what is typed there should stay text."""
        self._archive, self._names, self._name, self._titles = archive, names, name, titles
        self._columns = columns or [(max(len(title) + 3, 14), False) for title in titles]
        self._parts = 0
        self._file = self._begin()

    def _begin(self) -> IO[bytes]:
        self._parts += 1
        self._names.append(self._name + (f"_{self._parts}" if self._parts > 1 else ""))
        self._rows, self._bytes = 1, 0
        widths = "".join(
            f'<col min="{n}" max="{n}" width="{width}" style="{int(is_text)}" customWidth="1"/>'
            for n, (width, is_text) in enumerate(self._columns, 1)
        )
        header = "".join(_text_cell(title, style=2) for title in self._titles)
        file = self._archive.open(f"xl/worksheets/sheet{len(self._names)}.xml", "w")
        file.write(
            f"{_DECLARATION}<worksheet {_MAIN}>{_FROZEN_HEADER}<cols>{widths}</cols>"
            f'<sheetData><row r="1">{header}</row>'.encode()
        )
        return file

    def add(self, rows: Iterable[str]) -> None:
        """Each row is the `cell_xml` of its cells, joined."""
        rows = list(rows)
        while rows:
            if self._rows == MAX_ROWS or self._bytes > _MAX_SHEET_BYTES:
                self.close()
                self._file = self._begin()
            room = MAX_ROWS - self._rows
            fitting, rows = rows[:room], rows[room:]
            self._bytes += self._file.write(_rows_xml(fitting, self._rows + 1))
            self._rows += len(fitting)

    def close(self) -> None:
        self._file.write(b"</sheetData></worksheet>")
        self._file.close()


def _relationships(targets: list[tuple[str, str]]) -> str:
    entries = "".join(
        f'<Relationship Id="rId{n}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for n, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{entries}</Relationships>'


def _package(names: list[str]) -> dict[str, str]:
    parts = [("worksheet", f"worksheets/sheet{n}.xml") for n in range(1, len(names) + 1)]
    parts.append(("styles", "styles.xml"))
    sheets = "".join(
        f'<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(names, 1)
    )
    media = "application/vnd.openxmlformats-"
    types = "".join(
        f'<Override PartName="/xl/{path}" '
        f'ContentType="{media}officedocument.spreadsheetml.{kind}+xml"/>'
        for kind, path in [*parts, ("sheet.main", "workbook.xml")]
    )
    return {
        "xl/styles.xml": _STYLES,
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "_rels/.rels": _relationships([("officeDocument", "xl/workbook.xml")]),
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{media}package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
    }


def finish(archive: ZipFile, names: list[str]) -> None:
    for path, xml in _package(names).items():
        archive.writestr(path, _DECLARATION + xml)
