"""A question's formatted text as data for `formatted.typ`. A formula goes as a drawing."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import Any

from halfsplit_engine.contract.instruments.quiz.rich import (
    Formatted,
    RichBlock,
    RichCell,
    TextRun,
    media_in,
)
from halfsplit_reporting.schemas import Picture

Json = dict[str, Any]

_FORMULA = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)
_MACRO = re.compile(r"\\(def|(re)?new|Declare)")  # which could expand without end
_LONGEST_FORMULA = 400
_SIZE = 10  # of the type in which a formula is drawn and measured
_MOST_COLUMNS = 30


@lru_cache(256)
def _drawn(tex: str) -> Json | None:
    """None for what cannot be typeset, which is then printed as it was typed."""
    if len(tex) > _LONGEST_FORMULA or _MACRO.search(tex):
        return None
    import ziamath  # It loads a font, which most reports never need.

    ziamath.config.svg2 = False
    try:
        formula = ziamath.Latex(tex, size=_SIZE, inline=True)
        svg = formula.svgxml()
    except Exception:  # The converter has a class for each fault, and no base for them.
        return None
    _, top, width, height = map(float, svg.attrib["viewBox"].split())
    size = {"width": width / _SIZE, "depth": (height + top) / _SIZE}
    return {"formula": formula.svg(), "alt": tex, **size} if width and height else None


def _runs(runs: list[TextRun], thumbnails: Mapping[str, Picture], is_code: bool) -> Iterator[Json]:
    for run in runs:
        styles = run.styles or []
        if held := run.picture or run.audio:
            found = thumbnails.get(held.id)
            sign = "♪" if run.audio else "▣"
            yield (
                found.model_dump()
                if found
                else {"text": f"[{sign} {held.alt}".strip() + "]", "styles": []}
            )
            continue
        start = 0
        for formula in () if is_code or "code" in styles else _FORMULA.finditer(run.text):
            if drawn := _drawn(formula[1] or formula[2]):
                yield {"text": run.text[start : formula.start()].expandtabs(4), "styles": styles}
                yield drawn
                start = formula.end()
        yield {"text": run.text[start:].expandtabs(4), "styles": styles}


def _placed(rows: list[list[RichCell]], thumbnails: Mapping[str, Picture]) -> Iterator[Json]:
    """Each cell in the first free place, as a browser puts it. Typst refuses any overlap."""
    taken = set[tuple[int, int]]()
    for y, row in enumerate(rows):
        x = 0
        for cell in row:
            across, down = min(cell.columns or 1, _MOST_COLUMNS), min(cell.rows or 1, len(rows) - y)
            while taken & (covered := set(product(range(x, x + across), range(y, y + down)))):
                x += 1
            taken |= covered
            runs = list(_runs(cell.runs, thumbnails, False))
            yield {
                "x": x,
                "y": y,
                "across": across,
                "down": down,
                "runs": runs,
                "bold": bool(cell.is_heading),
            }


def for_typst(shown: Formatted, thumbnails: Mapping[str, Picture]) -> list[Json]:
    blocks = shown.rich or [RichBlock(runs=[TextRun(text=shown.text)])]
    if shown.picture and shown.picture not in media_in(blocks):
        blocks = [*blocks, RichBlock(runs=[TextRun(picture=shown.picture)])]
    return [
        {
            **block.model_dump(include={"kind"}),
            "marker": block.marker,
            "indent": block.indent or 0,
            "runs": list(_runs(block.runs, thumbnails, block.kind == "code")),
            "cells": list(_placed(block.rows or [], thumbnails)),
        }
        for block in blocks
    ]
