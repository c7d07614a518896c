"""What is wrong with a norm table, by row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from halfsplit_api.analysis.norms.schemas import TableProblem, TableProblemCode
from halfsplit_engine.contract.norms import FEWEST_PEOPLE, Band

AGES = (1, 120)
SCHOOLING = (0, 40)

_WARNINGS: dict[TableProblemCode, str] = {
    "age_gap": "no row covers age {value}, so those people get no norms",
    "schooling_gap": "no row of these ages covers {value} years of schooling",
    "ignored_column": "the column “{column}” is not used",
}
_FAULTS: dict[TableProblemCode, str] = {
    "no_rows": "there is nothing under the header",
    "too_wide": "there are more cells than titles. Put decimal commas in quotation marks",
    "missing": "{column} is empty",
    "not_a_number": "{column} “{value}” is not a number",
    "not_years": "{column} “{value}” is not whole years, such as 8 or 8-10",
    "became_a_date": "the spreadsheet turned {column} into “{value}”. Format the column as text",
    "open_age": "“{value}” has an open end. Give the youngest and oldest age that was sampled",
    "bad_range": "{column} {value} runs backwards or is not possible",
    "bad_mean": "the mean {value} is outside this score's scale",
    "bad_sd": "the SD {value} is not possible on this score's scale",
    "bad_n": f"n “{{value}}” must be a whole number, and at least {FEWEST_PEOPLE}",
    "overlap": "it covers some of the same people as row {value}",
}


def problem(code: TableProblemCode, row: int, column: str = "", value: object = "") -> TableProblem:
    shown = {"column": column[:40], "value": str(value)[:40]}
    cause = (_FAULTS | _WARNINGS)[code].format(**shown)
    message = f"Row {row}: {cause}."
    return TableProblem(code=code, blocks=code in _FAULTS, row=row, message=message, **shown)


def check_bands(bands: Mapping[int, Band], limits: tuple[float, float]) -> list[TableProblem]:
    """`bands` is by row number."""
    faults = [fault for row, band in bands.items() for fault in _nonsense(row, band, limits)]
    impossible = {fault.row for fault in faults if fault.code == "bad_range"}
    ranged = {row: band for row, band in bands.items() if row not in impossible}
    return [*faults, *_overlaps(ranged), *_gaps(ranged)]


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}–{high}"


def _nonsense(row: int, band: Band, limits: tuple[float, float]) -> Iterator[TableProblem]:
    spans = [("age", (band.age_from, band.age_to), AGES), ("schooling", band.schooling, SCHOOLING)]
    for column, span, possible in spans:
        if span and not possible[0] <= span[0] <= span[1] <= possible[1]:
            yield problem("bad_range", row, column, _span(*span))
    if not limits[0] <= band.mean <= limits[1]:
        yield problem("bad_mean", row, "mean", f"{band.mean:g}")
    if not 0.001 <= band.sd <= (limits[1] - limits[0]) * 0.55:  # five people split between the ends
        yield problem("bad_sd", row, "sd", f"{band.sd:g}")


def _overlaps(bands: Mapping[int, Band]) -> Iterator[TableProblem]:
    taken: dict[tuple[int, int], int] = {}
    for row, band in bands.items():
        fewest, most = band.schooling or SCHOOLING
        for people in product(range(band.age_from, band.age_to + 1), range(fewest, most + 1)):
            if (other := taken.setdefault(people, row)) != row:
                yield problem("overlap", row, value=other)
                break


def _gaps(bands: Mapping[int, Band]) -> Iterator[TableProblem]:
    ages = [(band.age_from, band.age_to, row) for row, band in bands.items()]
    yield from _holes("age_gap", ages)
    schooling = defaultdict(list)
    for row, band in bands.items():
        if band.schooling:
            schooling[band.age_from, band.age_to].append((*band.schooling, row))
    for spans in schooling.values():
        yield from _holes("schooling_gap", spans)


def _holes(code: TableProblemCode, spans: Iterable[tuple[int, int, int]]) -> Iterator[TableProblem]:
    reached = None
    for low, high, row in sorted(spans):
        if reached is not None and low > reached + 1:
            yield problem(code, row, value=_span(reached + 1, low - 1))
        reached = max(high, reached or 0)
