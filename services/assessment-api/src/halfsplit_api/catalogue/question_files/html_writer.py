"""Formatted text as HTML that reads back the same."""

import html
from collections.abc import Callable, Sequence
from typing import get_args

from halfsplit_api.catalogue.question_files.html_reader import LABELS
from halfsplit_api.catalogue.question_files.html_styles import PIXELS_AN_INDENT
from halfsplit_engine.contract.instruments.quiz.rich import (
    Colour,
    QuestionPicture,
    RichBlock,
    RichCell,
    TextRun,
)

AddressOf = Callable[[QuestionPicture], str]

_TAGS = {"bold": "strong", "italic": "em", "underline": "u", "strike": "s", "code": "code"}
_TAGS |= {"raised": "sup", "lowered": "sub", "highlight": "mark"}
_RULES = {"overline": "text-decoration: overline"}
_RULES |= {colour: f"color: {colour}" for colour in get_args(Colour)}


def _escaped(text: str, quote: bool = False) -> str:
    return html.escape(text, quote).replace("$", "&#36;")


def _run(run: TextRun, address_of: AddressOf) -> str:
    if held := run.picture or run.audio:
        address, about = _escaped(address_of(held), True), _escaped(held.alt, True)
        if run.picture:
            return f'<img src="{address}" alt="{about}">'
        return f'<audio controls title="{about}"><source src="{address}"></audio>'
    source = _escaped(run.text).replace("\n", "<br>")
    for style in run.styles or ():
        tag, rule = _TAGS.get(style, "span"), _RULES.get(style)
        source = f'<span style="{rule}">{source}</span>' if rule else f"<{tag}>{source}</{tag}>"
    return source


def write_runs(runs: Sequence[TextRun], address_of: AddressOf) -> str:
    inner = "".join(_run(run, address_of) for run in runs)
    return f'<span style="white-space: pre-wrap">{inner}</span>'


def _cell(cell: RichCell, address_of: AddressOf) -> str:
    tag = "th" if cell.is_heading else "td"
    spans = (("colspan", cell.columns), ("rowspan", cell.rows))
    named = "".join(f' {name}="{count}"' for name, count in spans if count)
    return f"<{tag}{named}>{write_runs(cell.runs, address_of)}</{tag}>"


def _numbering(block: RichBlock) -> str:
    """The list that would begin with this item. A lone `i` is taken as a numeral."""
    label = (block.marker or "").removesuffix(".")
    if label.isdecimal():
        return f'ol start="{int(label)}"'
    for kind in ("i", "a") if len(label) > 1 or label in "iI" else ("a",):
        if label.lower() in LABELS[kind]:
            named = kind.upper() if label.isupper() else kind
            return f'ol type="{named}" start="{LABELS[kind].index(label.lower()) + 1}"'
    return "ul"


def write_blocks(blocks: Sequence[RichBlock], address_of: AddressOf) -> str:
    parts = []
    for block in blocks:
        margin = (
            f' style="margin-left: {PIXELS_AN_INDENT * block.indent}px"' if block.indent else ""
        )
        inner = write_runs(block.runs, address_of)
        if block.kind == "table":
            rows = ("".join(_cell(it, address_of) for it in row) for row in block.rows or ())
            parts.append(f'<table border="1"><tr>{"</tr><tr>".join(rows)}</tr></table>')
        elif block.marker:
            opening = _numbering(block)
            parts.append(f"<{opening}{margin}><li>{inner}</li></{opening[:2]}>")
        else:
            tag = "pre" if block.kind == "code" else "p"
            parts.append(f"<{tag}{margin}>{inner}</{tag}>")
    return "".join(parts)
