"""One SAV file. This runs in a process of its own, so it imports nothing of the server."""

import json
import zlib
from array import array
from functools import cache
from math import nan
from pathlib import Path
from typing import Any

from halfsplit_engine.contract.export_columns import Variable

_FORMATS = {"boolean": "F1.0", "integer": "F8.0", "number": "F10.3"}
_MAX_LABEL_BYTES = 255
_MAX_TEXT_BYTES = 32_767


def _within(text: str, size: int) -> str:
    data = text.encode()
    return text if len(data) <= size else data[: size - 3].decode(errors="ignore") + "…"


def _columns(variables: list[Variable], batches: list[bytes]) -> list[Any]:
    """At eight bytes a cell: numbers are unboxed, and equal texts are one object."""
    columns: list[Any] = [array("d") if each.kind in _FORMATS else [] for each in variables]
    fitted = cache(lambda text: _within(text or "", _MAX_TEXT_BYTES))
    for batch in batches:
        for column, cells in zip(columns, json.loads(zlib.decompress(batch)), strict=True):
            if isinstance(column, array):
                column.extend(nan if cell is None else cell for cell in cells)
            else:
                column.extend(map(fitted, cells))
    return columns


def write_sav(path: Path, variables: list[Variable], batches: list[bytes], note: str) -> None:
    """Each batch is a compressed JSON array of columns."""
    import pandas  # type: ignore[import-untyped]
    import pyreadstat

    columns = _columns(variables, batches)
    series = {
        each.name: pandas.Series(
            columns.pop(0), dtype="float64" if each.kind in _FORMATS else "object"
        )
        for each in variables
    }
    pyreadstat.write_sav(
        pandas.DataFrame(series, copy=False),
        path,
        column_labels=[_within(each.description, _MAX_LABEL_BYTES) for each in variables],
        variable_format={v.name: _FORMATS[v.kind] for v in variables if v.kind in _FORMATS},
        variable_value_labels={
            each.name: {0: "no", 1: "yes"} for each in variables if each.kind == "boolean"
        },
        note=[note[at : at + 80] for at in range(0, len(note), 80)],
        row_compress=True,
    )
