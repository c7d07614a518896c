"""A norm table in a CSV or XLSX file."""

import re
from collections.abc import Callable
from typing import cast

from halfsplit_api.analysis.norms.schemas import MAX_BANDS, TablePreview, TableProblemCode
from halfsplit_api.analysis.norms.table_checks import SCHOOLING, check_bands, problem
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.norms import FEWEST_PEOPLE, MOST_PEOPLE, Band
from halfsplit_engine.kit.cell_types import BadCell, decimal, one_line
from halfsplit_engine.kit.columns import CellRefused, Column, Columns, Record, Sheet
from halfsplit_engine.kit.spreadsheets import read_tables

TEMPLATE = [["age_from", "age_to", "schooling_from", "schooling_to", "mean", "sd", "n"]]

_SPANS = {
    "age": "age ages ageband agegroup agerange età eta fasciadietà вік",
    "schooling": "schooling education yearsofschooling yearsofeducation scolarità scolarita освіта",
}
_ENDS = {"": "", "_from": "from min da від", "_to": "to max a до"}
_WHOLE = r"([0-9]{1,3})(?:[.,]0{1,2})?"
_YEARS = re.compile(rf"{_WHOLE}(?: ?(?:[-‐-―−]|to) ?{_WHOLE})?")
_OPEN_YEARS = re.compile(rf"(<=?|>=?|≤|≥) ?{_WHOLE}|{_WHOLE} ?\+")
# Or a time, as `read_tables` writes them.
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-|[0-9]+:[0-9]{2}:|[0-9]+ days?,")
# "120.000" could as well be 120, so only other groups of three count as thousands.
_COUNT = re.compile(r"([0-9]{1,9})(?:[.,]0{1,2})?|([0-9]{1,3})(?: |[.,'](?!000))([0-9]{3})")


Years = tuple[int, int]


def _typed(text: str) -> str:
    if _DATE.match(text):
        raise BadCell("what was typed", "became_a_date")
    return one_line(text.casefold().replace("−", "-"))


def _figure(text: str) -> float:
    return decimal(_typed(text))


def _sample_size(text: str) -> int:
    found = _COUNT.fullmatch(_typed(text))
    if not found or not FEWEST_PEOPLE <= (n := int("".join(found.groups("")))) <= MOST_PEOPLE:
        raise BadCell("a number of people", "bad_n")
    return n


def _schooling(text: str) -> Years:
    if closed := _YEARS.fullmatch(text := _typed(text)):
        return int(closed[1]), int(closed[2] or closed[1])
    if not (opened := _OPEN_YEARS.fullmatch(text)):
        raise BadCell("whole years", "not_years")
    sign, years = opened[1] or "≥", int(opened[2] or opened[3])
    if sign[0] in "<≤":
        return SCHOOLING[0], years - (sign == "<")
    return years + (sign == ">"), SCHOOLING[1]


def _ages(text: str) -> Years:
    if _OPEN_YEARS.fullmatch(_typed(text)):
        raise BadCell("a span with both its ends", "open_age")
    return _schooling(text)


def _span_columns(span: str, cell: Callable[[str], Years]) -> list[Column[Years]]:
    """One for the whole span, and one for each end."""

    def headings(words: str) -> list[str]:
        pairs = [(noun, word) for noun in _SPANS[span].split() for word in words.split() or [""]]
        return [heading for noun, word in pairs for heading in (noun + word, word + noun)]

    return [Column(span + end, headings(words), cell) for end, words in _ENDS.items()]


_AGE = _span_columns("age", _ages)
_SCHOOLING = _span_columns("schooling", _schooling)
_MEAN = Column("mean", ["mean", "m", "average", "media", "середнє"], _figure, required=True)
_SD = Column(
    "sd",
    [
        *("sd", "stdev", "standard deviation"),
        *("ds", "deviazione standard", "св", "стандартне відхилення"),
    ],
    _figure,
    required=True,
)
_N = Column("n", ["n", "sample size", "size", "numerosità", "кількість"], _sample_size)
# A unit in brackets changes nothing, unless it is months: those ages must not pass for years.
_ASIDES = r"\((?!months|mesi|міс).*\)|\W"
_COLUMNS = Columns(*_AGE, *_SCHOOLING, _MEAN, _SD, _N, code="bad_norms", asides=_ASIDES)


def _is_header(cells: list[str]) -> bool:
    return _COLUMNS.is_header(cells) and any(age.name in _COLUMNS.among(cells) for age in _AGE)


def _sheet(data: bytes) -> Sheet:
    try:
        table, *others = read_tables(data, _is_header, MAX_BANDS)
    except Refused as error:
        if error.code != "no_header":
            raise
        detail = "The file needs the columns age in years (or age_from and age_to), mean, sd and n."
        raise Refused(error.code, detail) from error
    if others:
        raise Refused("several_tables", "Several sheets hold a norm table. Keep only one.")
    sheet = _COLUMNS.match(table)
    for whole, first, last in (_AGE, _SCHOOLING):
        if (first in sheet) != (last in sheet) or (whole in sheet and first in sheet):
            advice = f"give {whole.name} alone, or {first.name} with {last.name}"
            raise Refused("unpaired_column", f"Row {table.header.number}: {advice}.")
    if _N not in sheet:
        raise Refused("no_sample_size", "The file needs a column n, with each row's sample size.")
    return sheet


def _span(record: Record, columns: list[Column[Years]]) -> Years | None:
    whole, first, last = columns
    if not any(record.text(column.name) for column in columns):
        return None
    return record[whole] if whole in record.sheet else (record[first][0], record[last][1])


def _band(record: Record) -> Band:
    if (ages := _span(record, _AGE)) is None:
        raise record.refusal(_AGE[0], "an age")
    schooling, mean, sd = _span(record, _SCHOOLING), record[_MEAN], record[_SD]
    if sd <= 0:
        raise record.refusal(_SD, "above 0", "bad_sd")
    return Band(
        age_from=ages[0], age_to=ages[1], schooling=schooling, mean=mean, sd=sd, n=record[_N]
    )


def read(data: bytes, limits: tuple[float, float]) -> TablePreview:
    sheet, bands = _sheet(data), {}
    top, records = sheet.table.header.number, list(sheet.records())
    problems = [problem("ignored_column", top, title) for title in sheet.unread().values()][:20]
    if not records:
        problems.append(problem("no_rows", top))
    for record in records:
        if record.has_extra_cells:
            problems.append(problem("too_wide", record.number))
            continue
        try:
            bands[record.number] = _band(record)
        except CellRefused as cell:
            code = cast(TableProblemCode, cell.fault) if cell.text else "missing"
            problems.append(problem(code, cell.row, cell.column, cell.text))
    # A row that could not be read would also show as a gap.
    problems += [
        each for each in check_bands(bands, limits) if each.blocks or len(bands) == len(records)
    ]
    usable = not any(each.blocks for each in problems)
    problems.sort(key=lambda each: each.row)
    return TablePreview(bands=list(bands.values()) if usable else [], problems=problems)
