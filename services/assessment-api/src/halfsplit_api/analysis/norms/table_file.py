"""A norm table in a CSV or XLSX file."""

import re
import unicodedata
from dataclasses import dataclass

from halfsplit_api.analysis.norms.schemas import (
    MAX_BANDS,
    TablePreview,
    TableProblem,
    TableProblemCode,
)
from halfsplit_api.analysis.norms.table_checks import SCHOOLING, check_bands, problem
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.norms import FEWEST_PEOPLE, MOST_PEOPLE, Band
from halfsplit_engine.kit.spreadsheets import Row, Table, read_tables

TEMPLATE = [["age_from", "age_to", "schooling_from", "schooling_to", "mean", "sd", "n"]]

_SPANS = {
    "age": "age ages ageband agegroup agerange età eta fasciadietà вік",
    "schooling": "schooling education yearsofschooling yearsofeducation scolarità scolarita освіта",
}
_ENDS = {"": "", "_from": "from min da від", "_to": "to max a до"}
_FIGURES = {
    "mean": "mean m average media середнє",
    "sd": "sd stdev standarddeviation ds deviazionestandard св стандартневідхилення",
    "n": "n samplesize size numerosità кількість",
}
_COLUMNS = {title: name for name, titles in _FIGURES.items() for title in titles.split()} | {
    title: span + end
    for span, nouns in _SPANS.items()
    for noun in nouns.split()
    for end, words in _ENDS.items()
    for word in words.split() or [""]
    for title in (noun + word, word + noun)
}
_WHOLE = r"([0-9]{1,3})(?:[.,]0{1,2})?"
_YEARS = re.compile(rf"{_WHOLE}(?: ?(?:[-‐-―−]|to) ?{_WHOLE})?")
_OPEN_YEARS = re.compile(rf"(<=?|>=?|≤|≥) ?{_WHOLE}|{_WHOLE} ?\+")
_NUMBER = re.compile(r"[+-]?([0-9]{1,9}([.,][0-9]*)?|[.,][0-9]+)(e[+-]?[0-9]{1,2})?")
_DATE = re.compile(r"[0-9]{4}-|[0-9]+:")  # or a time, as `read_tables` writes them
# "120.000" could as well be 120, so only other groups of three count as thousands.
_COUNT = re.compile(r"([0-9]{1,9})(?:[.,]0{1,2})?|([0-9]{1,3})(?: |[.,'](?!000))([0-9]{3})")


class _Unreadable(Exception):
    def __init__(self, found: TableProblem) -> None:
        self.problem = found


def _column(title: str) -> str | None:
    """`Age (years)`, `AGE` and `age:` are one title."""
    return _COLUMNS.get(re.sub(r"\(.*\)|[\W_]", "", unicodedata.normalize("NFC", title.casefold())))


def _is_header(cells: list[str]) -> bool:
    names = set(map(_column, cells))
    return {"mean", "sd"} <= names and bool(names & {"age", "age_from", "age_to"})


def _table(data: bytes) -> Table:
    try:
        table, *others = read_tables(data, _is_header, MAX_BANDS)
    except Refused as error:
        if error.code != "no_header":
            raise
        detail = "The file needs the columns age (or age_from and age_to), mean, sd and n."
        raise Refused(error.code, detail) from error
    if others:
        raise Refused("several_tables", "Several sheets hold a norm table. Keep only one.")
    return table


def _places(header: Row) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, title in enumerate(header.cells):
        if (name := _column(title)) and places.setdefault(name, place) != place:
            raise Refused("repeated_column", f"Row {header.number}: two columns give {name}.")
    for span in _SPANS:
        ends = [span + end in places for end in _ENDS]
        if ends not in ([True, False, False], [False, True, True], [False, False, False]):
            detail = f"Row {header.number}: give {span} alone, or {span}_from with {span}_to."
            raise Refused("unpaired_column", detail)
    if "n" not in places:
        raise Refused("no_sample_size", "The file needs a column n, with each row's sample size.")
    return places


@dataclass(frozen=True)
class _Cells:
    row: Row
    places: dict[str, int]

    def band(self) -> Band:
        ages = self._span("age")
        if ages is None:
            raise self._fault("missing", "age")
        schooling, mean, sd = self._span("schooling"), self._number("mean"), self._number("sd")
        if sd <= 0:
            raise self._fault("bad_sd", "sd")
        return Band(
            age_from=ages[0], age_to=ages[1], schooling=schooling, mean=mean, sd=sd, n=self._count()
        )

    def _cell(self, name: str) -> str:
        return self.row.cells[self.places[name]] if name in self.places else ""

    def _fault(self, code: TableProblemCode, name: str) -> _Unreadable:
        code = code if self._cell(name) else "missing"
        return _Unreadable(problem(code, self.row.number, name, self._cell(name)))

    def _text(self, name: str) -> str:
        text = " ".join(self._cell(name).casefold().replace("−", "-").split())
        if self.places.get(name) in self.row.retyped and _DATE.match(text):
            raise self._fault("became_a_date", name)
        return text

    def _number(self, name: str) -> float:
        # No score reaches a thousand, so a comma can only be a decimal one.
        if not _NUMBER.fullmatch(text := self._text(name)):
            raise self._fault("not_a_number", name)
        return float(text.replace(",", "."))

    def _count(self) -> int:
        found = _COUNT.fullmatch(self._text("n"))
        if not found or not FEWEST_PEOPLE <= (n := int("".join(found.groups("")))) <= MOST_PEOPLE:
            raise self._fault("bad_n", "n")
        return n

    def _span(self, span: str) -> tuple[int, int] | None:
        if span in self.places:
            return self._years(span) if self._cell(span) else None
        first, last = f"{span}_from", f"{span}_to"
        if not self._cell(first) and not self._cell(last):
            return None
        return self._years(first)[0], self._years(last)[1]

    def _years(self, name: str) -> tuple[int, int]:
        text = self._text(name)
        if closed := _YEARS.fullmatch(text):
            return int(closed[1]), int(closed[2] or closed[1])
        if not (opened := _OPEN_YEARS.fullmatch(text)):
            raise self._fault("not_years", name)
        if name.startswith("age"):
            raise self._fault("open_age", name)
        sign, years = opened[1] or "≥", int(opened[2] or opened[3])
        if sign[0] in "<≤":
            return SCHOOLING[0], years - (sign == "<")
        return years + (sign == ">"), SCHOOLING[1]


def read(data: bytes, limits: tuple[float, float]) -> TablePreview:
    table = _table(data)
    header, places, bands = table.header, _places(table.header), {}
    unused = [title for title in header.cells if title and not _column(title)]
    problems = [problem("ignored_column", header.number, title) for title in unused[:20]]
    if not table.rows:
        problems.append(problem("no_rows", header.number))
    for row in table.rows:
        try:
            if len(row.cells) > len(header.cells):
                raise _Unreadable(problem("too_wide", row.number))
            bands[row.number] = _Cells(row, places).band()
        except _Unreadable as error:
            problems.append(error.problem)
    # A row that could not be read would also show as a gap.
    problems += [
        each for each in check_bands(bands, limits) if each.blocks or len(bands) == len(table.rows)
    ]
    usable = not any(each.blocks for each in problems)
    problems.sort(key=lambda each: each.row)
    return TablePreview(bands=list(bands.values()) if usable else [], problems=problems)
