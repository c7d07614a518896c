"""Lays a report out as a tagged PDF."""

import json
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import typst

from halfsplit_engine.contract.base import Language, Schema
from halfsplit_reporting.schemas import Fact, Report, Section
from halfsplit_reporting.wording import Wording

_FOLDER = Path(__file__).parent
_FOOTER_CODE_LENGTH = 64
# Anything but the Latin, Greek, Cyrillic and signs that both bundled fonts have.
_UNPRINTABLE = re.compile(
    "[^\x20-\x7e\xa0-\xac\xae-\u024f\u02bc\u0384-\u038a\u038c\u038e-\u03a1\u03a3-\u03ce"
    "\u0400-\u0482\u048a-\u04ff\u1e00-\u1e9b\u1e9e\u1ea0-\u1ef9\u2010-\u2015\u2018-\u2022"
    "\u2026\u202f\u2030\u2032\u2039\u203a\u20ac\u20b4\u2116\u2122\u2190-\u2193\u2212\u2264\u2265]"
)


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


class Part(Schema):
    """What begins on a new page, under its own title."""

    title: str
    partial: bool
    facts: list[Fact]
    sections: list[Section]

    @classmethod
    def of(cls, report: Report) -> Self:
        return cls(**{name: getattr(report, name) for name in cls.model_fields})


def render_pdf(report: Report, taker_code: str | None) -> bytes:
    return render_parts([Part.of(report)], report.language, taker_code)


def render_parts(parts: Sequence[Part], language: Language, taker_code: str | None) -> bytes:
    say = Wording(language, ["halfsplit_reporting"])
    code = _printable(taker_code or "")
    if len(code) > _FOOTER_CODE_LENGTH:
        code = code[:_FOOTER_CODE_LENGTH] + "…"
    content: dict[str, Any] = {"language": language, "parts": [part.model_dump() for part in parts]}
    content["footer"] = {
        "taker": f"{say('fact.code')}: {code}" if code else "",
        "partial": say("status.partial"),
        "page": say("page", page="{page}", pages="{pages}"),
    }
    return typst.compile(
        _FOLDER / "report.typ",
        font_paths=[_FOLDER / "fonts"],
        ignore_system_fonts=True,
        sys_inputs={"report": json.dumps(_printable(content))},
        pdf_standards="ua-1",
    )
