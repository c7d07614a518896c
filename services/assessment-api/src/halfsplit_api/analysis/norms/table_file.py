"""A norm table in a CSV or XLSX file: means and SDs, or percentiles across or down the page."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import cast

from halfsplit_api.analysis.norms import table_cells as cells
from halfsplit_api.analysis.norms.schemas import (
    MAX_BANDS,
    TablePreview,
    TableProblem,
    TableProblemCode,
)
from halfsplit_api.analysis.norms.table_cells import Years
from halfsplit_api.analysis.norms.table_checks import AnyBand, check_bands, problem
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.norms import Band, BandPeople, PercentileBand, PercentilePoint
from halfsplit_engine.kit.columns import CellRefused, Column, Columns, Record, Sheet
from halfsplit_engine.kit.spreadsheets import read_tables

TEMPLATE = [["age_from", "age_to", "schooling_from", "schooling_to", "mean", "sd", "n"]]

_MOST_ROWS = 10_000  # with a row for each score
_MOST_POINTS = 200
_OF_AGE = "age ages ageband agegroup agerange età eta fasciadietà вік"
_OF_SCHOOLING = "schooling education yearsofschooling yearsofeducation scolarità scolarita освіта"
_IN_MONTHS = "months inmonths mesi inmesi міс місяці місяців вмісяцях"
_ENDS = {"": "", "_from": "from min da від", "_to": "to max a до"}


def _span_columns(
    span: str, nouns: list[str], cell: Callable[[str], Years], units: str = ""
) -> list[Column[Years]]:
    """One for the whole span, and one for each end."""

    def headings(words: str) -> list[str]:
        return [
            heading
            for noun in nouns
            for word in words.split() or [""]
            for unit in units.split() or [""]
            for heading in (noun + word + unit, noun + unit + word, word + noun + unit)
        ]

    return [Column(span + end, headings(words), cell) for end, words in _ENDS.items()]


_AGE = _span_columns("age", _OF_AGE.split(), cells.ages)
_MONTHS = _span_columns("months", ["", *_OF_AGE.split()], cells.months, _IN_MONTHS)
_SCHOOLING = _span_columns("schooling", _OF_SCHOOLING.split(), cells.schooling)
_MEAN = Column("mean", ["mean", "m", "average", "media", "середнє"], cells.figure)
_SD = Column(
    "sd",
    [
        *("sd", "stdev", "standard deviation"),
        *("ds", "deviazione standard", "св", "стандартне відхилення"),
    ],
    cells.figure,
)
_N = Column("n", ["n", "sample size", "size", "numerosità", "кількість"], cells.sample_size)
_SCORE = Column("score", ["score", "raw score", "raw", "punteggio", "бал"], cells.figure)
_PERCENTILE = Column(
    "percentile", ["percentile", "percentile rank", "pr", "centile", "процентиль"], cells.percentile
)
_WHO = [*_AGE, *_MONTHS, *_SCHOOLING, _N]
# A unit in brackets changes nothing, unless it is months: those ages must not pass for years.
_ASIDES = r"\((?!(?:in )?(?:months|mesi)|(?:в )?міс).*\)|\W"


def _across(heading: str) -> str | None:
    value = cells.percentile_named(heading)
    return f"p{value:g}" if value else None


_MEANS = Columns(*_WHO, _MEAN, _SD, code="bad_norms", asides=_ASIDES)
_DOWN = Columns(*_WHO, _SCORE, _PERCENTILE, code="bad_norms", asides=_ASIDES)
_ACROSS = Columns(*_WHO, code="bad_norms", asides=_ASIDES, family=_across)


def _kind_of(header: list[str]) -> Columns | None:
    if not any(age.name in _MEANS.among(header) for age in _AGE + _MONTHS):
        return None
    if {_MEAN.name, _SD.name} <= _MEANS.among(header):
        return _MEANS
    if {_SCORE.name, _PERCENTILE.name} <= _DOWN.among(header):
        return _DOWN
    return _ACROSS if sum(bool(_across(heading[:40])) for heading in header) >= 2 else None


def _sheet(data: bytes) -> Sheet:
    try:
        table, *others = read_tables(data, lambda row: bool(_kind_of(row)), _MOST_ROWS)
    except Refused as error:
        if error.code != "no_header":
            raise
        detail = (
            "The file needs the columns age (or age_from and age_to) and n, with mean and sd, "
            "with score and percentile, or with a column for each percentile, such as P5."
        )
        raise Refused(error.code, detail) from error
    if others:
        raise Refused("several_tables", "Several sheets hold a norm table. Keep only one.")
    sheet = (_kind_of(table.header.cells) or _MEANS).match(table)
    for whole, first, last in (_AGE, _MONTHS, _SCHOOLING):
        if (first in sheet) != (last in sheet) or (whole in sheet and first in sheet):
            advice = f"give {whole.name} alone, or {first.name} with {last.name}"
            raise Refused("unpaired_column", f"Row {table.header.number}: {advice}.")
    if all(any(column in sheet for column in span) for span in (_AGE, _MONTHS)):
        advice = "give ages in months, or in years, or as 8:6 in one column"
        raise Refused("two_ages", f"Row {table.header.number}: {advice}.")
    if _N not in sheet:
        raise Refused("no_sample_size", "The file needs a column n, with each row's sample size.")
    return sheet


def _span(record: Record, columns: list[Column[Years]]) -> Years | None:
    whole, first, last = columns
    if not any(record.text(column.name) for column in columns):
        return None
    return record[whole] if whole in record.sheet else (record[first][0], record[last][1])


def _people(record: Record) -> BandPeople:
    if (months := _span(record, _AGE) or _span(record, _MONTHS)) is None:
        raise record.refusal(_AGE[0], "an age")
    first, last = months
    return BandPeople(
        age_from=first // 12,
        age_to=last // 12,
        months=None if (first % 12, last % 12) == (0, 11) else months,
        schooling=_span(record, _SCHOOLING),
        n=record[_N],
    )


def _points(record: Record) -> list[PercentilePoint]:
    if _PERCENTILE in record.sheet:
        if (percentile := record[_PERCENTILE]) is None:
            return []
        return [PercentilePoint(percentile=percentile, score=record[_SCORE])]
    named = {name: cells.percentile_named(name) for name in record.sheet.places}
    return [
        PercentilePoint(percentile=value, score=record[Column(name, [], cells.figure)])
        for name, value in named.items()
        if value and record.text(name).strip("-–—")
    ]


@dataclass
class _Reading:
    """Bands are by the number of their first row."""

    bands: dict[int, AnyBand] = field(default_factory=dict)
    problems: list[TableProblem] = field(default_factory=list)
    _gathered: dict[int, tuple[BandPeople, list[PercentilePoint]]] = field(default_factory=dict)
    _first_rows: dict[object, int] = field(default_factory=dict)

    def add(self, record: Record) -> None:
        people, row = _people(record), record.number
        if _MEAN in record.sheet:
            mean, sd = record[_MEAN], record[_SD]
            if sd <= 0:
                raise record.refusal(_SD, "above 0", "bad_sd")
            self.bands[row] = Band(**dict(people), mean=mean, sd=sd)
            return
        if _PERCENTILE in record.sheet:
            row = self._first_rows.setdefault((people.in_months, people.schooling), row)
        first, points = self._gathered.setdefault(row, (people, []))
        if first.n != people.n:
            self.problems.append(problem("n_differs", record.number, value=row))
        points += _points(record)

    def finish(self) -> None:
        for row, (people, points) in self._gathered.items():
            if 2 <= len(points) <= _MOST_POINTS:
                rising = sorted(points, key=lambda point: (point.percentile, point.score))
                self.bands[row] = PercentileBand(**dict(people), points=rising)
            elif not any(each.row == row for each in self.problems):
                self.problems.append(problem("few_percentiles", row))
        if len(self.bands) > MAX_BANDS:
            raise Refused("too_many_rows", f"A norm table has at most {MAX_BANDS:,} bands.")


def read(data: bytes, limits: tuple[float, float]) -> TablePreview:
    sheet, reading = _sheet(data), _Reading()
    top, records = sheet.table.header.number, list(sheet.records())
    for record in records:
        if record.has_extra_cells:
            reading.problems.append(problem("too_wide", record.number))
            continue
        try:
            reading.add(record)
        except CellRefused as cell:
            code = cast(TableProblemCode, cell.fault) if cell.text else "missing"
            reading.problems.append(problem(code, cell.row, cell.column, cell.text))
    reading.finish()
    problems = [problem("ignored_column", top, title) for title in sheet.unread().values()][:20]
    problems += reading.problems if records else [problem("no_rows", top)]
    # A row that could not be read would also show as a gap.
    problems += [
        it for it in check_bands(reading.bands, limits) if it.blocks or not reading.problems
    ]
    bands = [] if any(each.blocks for each in problems) else list(reading.bands.values())
    return TablePreview(
        bands=[band for band in bands if isinstance(band, Band)],
        percentile_bands=[band for band in bands if isinstance(band, PercentileBand)],
        problems=sorted(problems, key=lambda each: each.row),
    )
