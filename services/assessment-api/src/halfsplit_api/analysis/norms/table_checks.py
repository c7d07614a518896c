"""What is wrong with a norm table, by row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, islice, pairwise

from halfsplit_api.analysis.norms.schemas import TableProblem, TableProblemCode
from halfsplit_engine.contract.norms import FEWEST_PEOPLE, Band, PercentileBand

AnyBand = Band | PercentileBand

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
    "not_years": "{column} “{value}” is not an age or years, such as 8, 8-10 or 8:0-8:5",
    "became_a_date": "the spreadsheet turned {column} into “{value}”. Format the column as text",
    "open_age": "“{value}” has an open end. Give the youngest and oldest age that was sampled",
    "bad_range": "{column} {value} runs backwards or is not possible",
    "bad_mean": "the mean {value} is outside this score's scale",
    "bad_sd": "the SD {value} is not possible on this score's scale",
    "bad_n": f"n “{{value}}” must be a whole number, and at least {FEWEST_PEOPLE}",
    "bad_percentile": "the percentile “{value}” must be a number between 0 and 100",
    "bad_score": "the score {value} is outside this score's scale",
    "not_rising": "the scores must rise with the percentiles, and do not at percentile {value}",
    "few_percentiles": "a band needs 2 to 200 percentiles, at more than one score",
    "n_differs": "n differs from that of row {value}, which is for the same people",
    "overlap": "it covers some of the same people as row {value}",
}


def problem(code: TableProblemCode, row: int, column: str = "", value: object = "") -> TableProblem:
    shown = {"column": column[:40], "value": str(value)[:40]}
    cause = (_FAULTS | _WARNINGS)[code].format(**shown)
    message = f"Row {row}: {cause}."
    return TableProblem(code=code, blocks=code in _FAULTS, row=row, message=message, **shown)


def check_bands(bands: Mapping[int, AnyBand], limits: tuple[float, float]) -> list[TableProblem]:
    """`bands` is by row number."""
    faults = [fault for row, band in bands.items() for fault in _nonsense(row, band, limits)]
    impossible = {fault.row for fault in faults if fault.code == "bad_range"}
    ranged = {row: band for row, band in bands.items() if row not in impossible}
    return [*faults, *_overlaps(ranged), *_gaps(ranged)]


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}–{high}"


def _ages(first: int, last: int) -> str:
    """From months."""
    if (first % 12, last % 12) == (0, 11):
        return _span(first // 12, last // 12)
    return "–".join(dict.fromkeys("{}:{}".format(*divmod(end, 12)) for end in (first, last)))


def _nonsense(row: int, band: AnyBand, limits: tuple[float, float]) -> Iterator[TableProblem]:
    first, last = band.in_months
    years_agree = (first // 12, last // 12) == (band.age_from, band.age_to)
    if not (years_agree and first <= last and AGES[0] <= band.age_from and band.age_to <= AGES[1]):
        yield problem("bad_range", row, "age", _ages(first, last))
    if (span := band.schooling) and not SCHOOLING[0] <= span[0] <= span[1] <= SCHOOLING[1]:
        yield problem("bad_range", row, "schooling", _span(*span))
    if isinstance(band, PercentileBand):
        yield from islice(_odd_percentiles(row, band, limits), 1)
        return
    if not limits[0] <= band.mean <= limits[1]:
        yield problem("bad_mean", row, "mean", f"{band.mean:g}")
    if not 0.001 <= band.sd <= (limits[1] - limits[0]) * 0.55:  # five people split between the ends
        yield problem("bad_sd", row, "sd", f"{band.sd:g}")


def _odd_percentiles(
    row: int, band: PercentileBand, limits: tuple[float, float]
) -> Iterator[TableProblem]:
    points = sorted((point.percentile, point.score) for point in band.points)
    for _, score in points:
        if not limits[0] <= score <= limits[1]:
            yield problem("bad_score", row, value=f"{score:g}")
    for (_, before), (percentile, score) in pairwise(points):
        if score < before:
            yield problem("not_rising", row, value=f"{percentile:g}")
    if points[0][0] == points[-1][0] or points[0][1] == points[-1][1]:
        yield problem("few_percentiles", row)


def _overlaps(bands: Mapping[int, AnyBand]) -> Iterator[TableProblem]:
    spans = [(row, band.in_months, band.schooling or SCHOOLING) for row, band in bands.items()]
    first_met: dict[int, int] = {}
    for (other, ages, years), (row, own_ages, own_years) in combinations(spans, 2):
        if _meet(ages, own_ages) and _meet(years, own_years):
            first_met.setdefault(row, other)
    yield from (problem("overlap", row, value=other) for row, other in sorted(first_met.items()))


def _meet(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]


def _gaps(bands: Mapping[int, AnyBand]) -> Iterator[TableProblem]:
    yield from _holes("age_gap", [(*band.in_months, row) for row, band in bands.items()])
    schooling = defaultdict(list)
    for row, band in bands.items():
        if band.schooling:
            schooling[band.in_months].append((*band.schooling, row))
    for spans in schooling.values():
        yield from _holes("schooling_gap", spans)


def _holes(code: TableProblemCode, spans: Iterable[tuple[int, int, int]]) -> Iterator[TableProblem]:
    reached = None
    for low, high, row in sorted(spans):
        if reached is not None and low > reached + 1:
            yield problem(
                code, row, value=(_ages if code == "age_gap" else _span)(reached + 1, low - 1)
            )
        reached = max(high, reached or 0)
