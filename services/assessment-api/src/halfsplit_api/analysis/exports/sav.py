"""SPSS's system file, with bytecode compression.

It is written directly, as pyreadstat needs pandas, a whole table in memory, and a file on the
disk, unencrypted. The tests read it back with pyreadstat.
"""

from collections.abc import Iterator
from datetime import datetime
from itertools import count
from struct import pack
from sys import float_info
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from halfsplit_api.analysis.exports.rows import Column, Rows, Tier
from halfsplit_engine.contract.export_columns import Variable

_NUMBER_FORMATS = {"boolean": (1, 0), "integer": (8, 0), "number": (10, 3)}  # width and decimals
_MAX_LABEL_BYTES = 255
_MAX_TEXT_BYTES = 32_767
_SEGMENT = 255  # A longer text is stored as several variables.
_BYTES_AT_ONCE = 2**20

# A row is made of words of eight bytes, and a code stands for each. Only a raw one is written.
_BIAS, _RAW, _SPACES, _MISSING = 100, 253, 254, 255
_BLANK = int.from_bytes(b" " * 8)
_SYSTEM_MISSING = -float_info.max


class _Cells(NamedTuple):
    values: NDArray[Any]  # numbers, or places in `texts`
    texts: list[bytes]


Columns = list[_Cells]


def _within(text: str, size: int) -> bytes:
    data = text.encode()
    return data if len(data) <= size else f"{data[: size - 3].decode(errors='ignore')}…".encode()


def _cells(column: Column) -> _Cells:
    if column.kind in _NUMBER_FORMATS:
        return _Cells(np.array(column.cells, np.float64), [])  # None becomes NaN.
    places = dict(zip(dict.fromkeys(column.cells), count()))
    texts = [_within(text or "", _MAX_TEXT_BYTES) for text in places]
    return _Cells(np.fromiter(map(places.__getitem__, column.cells), np.int32), texts)


def spell(tier: Tier) -> Columns:
    return [*map(_cells, tier.columns)]


class Shape:
    """What a file must say of its rows before the first."""

    def __init__(self, variables: list[Variable]) -> None:
        self.variables, self.rows = variables, 0
        self.widths = [0 if each.kind in _NUMBER_FORMATS else 1 for each in variables]

    def take_in(self, rows: Rows[Columns]) -> None:
        self.rows += rows.size
        for at, cells in enumerate(each for tier in rows.tiers for each in tier):
            self.widths[at] = max([self.widths[at], *map(len, cells.texts)])

    @property
    def words(self) -> int:
        return sum(_words(segment) for width in self.widths for segment in _segments(width))


def _segments(width: int) -> list[int]:
    """Their widths. The format counts 252 bytes to a full one, though it holds 255."""
    full = (width - 1) // 252 if width > _SEGMENT else 0
    return [_SEGMENT] * full + [width - 252 * full]


def _words(segment: int) -> int:
    return (segment + 7) // 8 or 1


def _integers(*values: int) -> bytes:
    return pack(f"<{len(values)}i", *values)


def _extension(subtype: int, size: int, data: bytes) -> bytes:
    return _integers(7, subtype, size, len(data) // size) + data if data else b""


def _variable_record(name: str, variable: Variable, width: int, is_labelled: bool) -> bytes:
    shown, decimals = _NUMBER_FORMATS.get(variable.kind, (width, 0))
    form = (1 if width else 5) << 16 | shown << 8 | decimals  # A or F
    record = _integers(2, width, is_labelled, 0, form, form) + name.ljust(8).encode()
    if is_labelled:
        label = _within(variable.description, _MAX_LABEL_BYTES)
        record += _integers(len(label)) + label + b" " * (-len(label) % 4)
    continuation = _integers(2, -1, 0, 0, 0x11D01, 0x11D01) + b" " * 8
    return record + continuation * (_words(width) - 1)


def _header(shape: Shape, made_at: datetime) -> bytes:
    product = b"$FL2@(#) SPSS DATA FILE - Halfsplit".ljust(64)
    layout = _integers(2, shape.words, 1, 0, shape.rows) + pack("<d", _BIAS)
    return product + layout + f"{made_at:%d %b %y%H:%M:%S}".encode().ljust(17 + 64) + bytes(3)


def dictionary(shape: Shape, made_at: datetime, note: str) -> bytes:
    """All that comes before the rows. `note` is in ASCII."""
    records, labels, display, names, long_texts = b"", b"", b"", [], ""
    word = 1
    for variable, width in zip(shape.variables, shape.widths, strict=True):
        names.append(f"V{word}={variable.name}")  # A record has room for eight letters.
        if width > _SEGMENT:
            long_texts += f"V{word}={width:05}\0\t"
        if variable.kind == "boolean":
            labels += _integers(3, 2) + pack("<d8pd8p", 0, b"no", 1, b"yes") + _integers(4, 1, word)
        for at, segment in enumerate(_segments(width)):
            is_labelled = at == 0 and bool(variable.description)
            records += _variable_record(f"V{word}", variable, segment, is_labelled)
            display += _integers(0, 8, int(not width))  # no level of measurement; numbers right
            word += _words(segment)
    lines = -(-len(note) // 80)
    lowest = np.nextafter(_SYSTEM_MISSING, 0)
    return b"".join(
        [
            _header(shape, made_at),
            records,
            labels,
            _integers(6, lines) + note.encode().ljust(80 * lines),
            _extension(3, 4, _integers(20, 0, 0, -1, 1, 1, 2, 65001)),  # IEEE, little-endian, UTF-8
            _extension(4, 8, pack("<3d", _SYSTEM_MISSING, float_info.max, lowest)),
            _extension(11, 4, display),
            _extension(13, 1, "\t".join(names).encode()),
            _extension(14, 1, long_texts.encode()),
            _extension(16, 8, pack("<2q", 1, shape.rows)),
            _extension(20, 1, b"UTF-8"),
            _integers(999, 0),
        ]
    )


_Coded = tuple[NDArray[np.uint64], NDArray[np.uint8]]  # words and their codes, a row for each cell


def _coded_numbers(numbers: NDArray[np.float64]) -> _Coded:
    is_small = (numbers == np.rint(numbers)) & (numbers > -_BIAS) & (numbers < 252 - _BIAS)
    codes = np.where(is_small, numbers + _BIAS, np.where(np.isnan(numbers), _MISSING, _RAW))
    return numbers.astype("<f8").view("<u8")[:, None], codes.astype(np.uint8)[:, None]


def _coded_texts(cells: _Cells, width: int) -> _Coded:
    used, places = np.unique(cells.values, return_inverse=True)
    sizes = [(_SEGMENT * at, 8 * _words(it)) for at, it in enumerate(_segments(width))]
    padded = (
        cells.texts[at][start : start + _SEGMENT].ljust(size)
        for at in used
        for start, size in sizes
    )
    words = np.frombuffer(b"".join(padded), "<u8").reshape(len(used), -1)
    return words[places], np.where(words == _BLANK, _SPACES, _RAW).astype(np.uint8)[places]


def cases(shape: Shape, rows: Rows[Columns]) -> Iterator[bytes]:
    spans = [np.array(each, np.intp) for each in (*rows.spans, [1])]
    columns = [
        _Cells(np.repeat(cells.values, span), cells.texts)
        for tier, span in zip(rows.tiers, spans, strict=True)
        for cells in tier
    ]
    step = max(1, _BYTES_AT_ONCE // (8 * shape.words))
    for start in range(0, rows.size, step):
        some = (_Cells(it.values[start : start + step], it.texts) for it in columns)
        coded = [
            _coded_texts(cells, width) if width else _coded_numbers(cells.values)
            for cells, width in zip(some, shape.widths, strict=True)
        ]
        words, codes = (np.hstack(each) for each in zip(*coded, strict=True))
        yield _compressed(words, codes)


def _compressed(words: NDArray[np.uint64], codes: NDArray[np.uint8]) -> bytes:
    """Each eight codes are followed by their raw words. A row's last are filled up with zeros."""
    filling = (0, 0), (0, -codes.shape[1] % 8)
    eights = np.pad(codes, filling).reshape(-1, 8)
    blocks = np.hstack([eights.view("<u8"), np.pad(words, filling).reshape(-1, 8)])
    is_written = np.hstack([np.ones((len(eights), 1), bool), eights == _RAW])
    return bytes(blocks[is_written].tobytes())
