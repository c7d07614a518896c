"""Lays a report out as a tagged PDF."""

import json
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typst

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.excerpts import excerpt
from halfsplit_reporting.pdf.formatted import for_typst
from halfsplit_reporting.printing import Printing
from halfsplit_reporting.schemas import Cell, Document, Picture, Report
from halfsplit_reporting.wording import Wording

_FOLDER = Path(__file__).parent
_SIZES = (1, 0.94, 0.88, 0.82)  # of the type, down to the smallest that reads well
_SMALLEST_FOR_SPILL = 0.88  # to which it is reduced to save a last page of a few lines
_TOO_LONG = "too many pages"  # as report.typ says it
_FOOTER_LENGTH = 76
_BITMAP_PPI = 180
_LONG_SOURCE = 30_000  # characters
_CACHED_DOCUMENTS = 10
# What both weights of the bundled font have, but for the characters that show nothing.
_BUNDLED = (
    "\x20-\x7e\xa0-\xac\xae-\u034e\u0350-\u036f\u0374\u0375\u037a-\u037e\u0384-\u038a\u038c"
    "\u038e-\u03a1\u03a3-\u03ce\u03d0-\u0513\u051a-\u051d\u0591-\u05c7\u05d0-\u05ea\u05f0-\u05f4"
    "\u1d00-\u1dca\u1dfe-\u1e9b\u1e9e\u1ea0-\u1ef9\u1f00-\u1f15\u1f18-\u1f1d\u1f20-\u1f45"
    "\u1f48-\u1f4d\u1f50-\u1f57\u1f59\u1f5b\u1f5d\u1f5f-\u1f7d\u1f80-\u1fb4\u1fb6-\u1fc4"
    "\u1fc6-\u1fd3\u1fd6-\u1fdb\u1fdd-\u1fef\u1ff2-\u1ff4\u1ff6-\u1ffe\u2000-\u200a\u2010"
    "\u2012-\u2022\u2026\u202f\u2030\u2032-\u2034\u2039\u203a\u203c\u203e\u2044\u205e"
    "\u2090-\u2094\u20a0-\u20b5\u20bf\u20f0\u2105\u2113\u2116\u2117\u2122\u2126\u212e"
    "\u214d\u214e\u2184\u2302\u2310\u2320\u2321\u2500\u2502\u250c\u2510\u2514\u2518\u251c"
    "\u2524\u252c\u2534\u253c\u2550-\u256c\u2580\u2584\u2588\u258c\u2590-\u2593\u263a-\u263c"
    "\u263f-\u2647\u2660\u2663\u2665\u2666\u2669-\u266c\u266f\u2c60-\u2c6d\u2c71-\u2c77\u2e17"
    "\ua717-\ua721\ua788-\ua78c\ufb01\ufb02\ufb1d-\ufb36\ufb38-\ufb3c\ufb3e\ufb40\ufb41"
    "\ufb43\ufb44\ufb46-\ufb4f\ufe20-\ufe23"
)
# Typst takes these from the fonts that it comes with: raised and lowered signs, fractions, arrows,
# mathematical operators, sets of numbers, ticks and a few more.
_BUILT_IN = (
    "\u2011\u2070\u2071\u2074-\u208e\u2102\u2103\u210f\u2115\u211a\u211d\u2124\u2150\u2151"
    "\u2153-\u217f\u2190-\u22ff\u25a0-\u25ff\u2605\u2606\u266d-\u266f\u2713\u2717\u27e8\u27e9"
)
_MARKS = "\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u1dc0-\u1dff\u20f0\ufb1e\ufe20-\ufe23"
# An accent must come from the same font as what it stands on.
_UNPRINTABLE = re.compile(f"[^\n{_BUNDLED}{_BUILT_IN}]|(?<=[{_BUILT_IN}])[{_MARKS}]")


def _printable(value: Any) -> Any:
    """Spells out other characters as [U+4E2D]: empty boxes would make two codes look alike."""
    if isinstance(value, dict):
        return {key: _printable(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_printable(each) for each in value]
    if isinstance(value, str):
        composed = unicodedata.normalize("NFC", value)
        return _UNPRINTABLE.sub(lambda found: f"[U+{ord(found[0]):04X}]", composed)
    return value


def _compile(template: str, source: str, **options: Any) -> Any:
    try:
        return typst.compile(
            _FOLDER / template,
            font_paths=[_FOLDER / "fonts"],
            ignore_system_fonts=True,
            sys_inputs={"report": source},
            **options,
        )
    finally:
        if len(source) > _LONG_SOURCE:
            _empty_cache()


def _with_formulas_drawn(part: Report | Document) -> dict[str, Any]:
    dumped = part.model_dump()
    tables = (block.get("table") for section in dumped["sections"] for block in section["blocks"])
    for cell in (cell for table in tables if table for row in table["rows"] for cell in row):
        if "formatted" in cell:
            own = Cell.model_validate(cell)
            cell["formatted"] = own.formatted and for_typst(own.formatted, own.thumbnails or {})
            cell.pop("thumbnails", None)
    return dumped


def render_pdf(printing: Printing) -> bytes:
    """One with a limit on its pages is set smaller until it fits, with no nearly empty page."""
    say, letterhead = Wording(printing.language, ["halfsplit_reporting"]), printing.letterhead
    whose = _printable(printing.footer)
    content = {
        "language": printing.language,
        "parts": [_with_formulas_drawn(part) for part in printing.parts],
        "letterhead": letterhead and letterhead.model_dump(),
        "draft": printing.draft,
        "most_pages": printing.most_pages,
        "footer": {
            "taker": excerpt(whose, _FOOTER_LENGTH),
            "partial": say("status.partial"),
            "page": say("page", page="{page}", pages="{pages}"),
        },
    }
    printable = _printable(content)
    for size in _SIZES:
        try:
            source = json.dumps(
                printable | {"size": size, "avoids_spill": size > _SMALLEST_FOR_SPILL}
            )
            return bytes(_compile("report.typ", source, pdf_standards="ua-1"))
        except typst.TypstError as error:
            if _TOO_LONG not in error.message:
                raise
    raise Refused(
        "report_too_long",
        f"This does not fit on {printing.most_pages} pages. Shorten what was written, or choose "
        "fewer tests or the technical report.",
    )


def as_bitmaps(pictures: Sequence[Picture]) -> list[bytes]:
    """A PNG of each, for a format that cannot take SVG."""
    if not pictures:
        return []
    source = json.dumps(_printable([picture.svg for picture in pictures]))
    pages = _compile("pictures.typ", source, format="png", ppi=_BITMAP_PPI)
    return pages if isinstance(pages, list) else [pages]


def _empty_cache() -> None:
    """Typst keeps the layout of its last documents, and forgets one only as others follow it."""
    for _ in range(_CACHED_DOCUMENTS + 1):
        typst.compile(b"", ignore_system_fonts=True)
