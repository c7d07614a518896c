"""Item parameters in a table, under the headings that catR and mirt give them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal

from pydantic import BaseModel, Field

from halfsplit_api.catalogue.question_files.notices import Skip
from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.questions import rise
from halfsplit_engine.kit.cell_types import BadCell, Words, decimal
from halfsplit_engine.kit.encodings import Encoding
from halfsplit_engine.kit.spreadsheets import Row, Table

StepModel = Literal["graded", "gpcm"]

_NAMES = Words(
    {
        "a": ["a", "a1", "alpha", "alphaj", "slope", "discrimination"],
        "b": ["b", "bj", "location", "difficulty"],
        "c": ["c", "g", "guess", "guessing"],
        "d": ["d"],  # the upper asymptote in catR, and the intercept in mirt
        "intercept": ["intercept"],
        "u": ["u", "upper"],
        "slip": ["slip"],
        "lambda": ["lambda", "lambdaj"],
        "scaling": ["scaling"],
    },
    asides=r"\.|^irt",
)
_SERIES = {"threshold": "b", "step": "b", "betaj": "beta", "cb": "beta", "deltaj": "delta"}
_NUMBERED = re.compile(r"(a|ak|b|c|d|threshold|step|betaj?|cb|deltaj?)([0-9]{1,2})")
_BLANK = ("", "na", "n/a", "-")
_PLAUSIBLE = {"a": (0.01, 10), "b": (-20, 20), "c": (0, 0.6)}
_NORMAL_SCALING = (1.7, 1.702)


class Reading(BaseModel):
    """Answers to what a file leaves open."""

    form: str | None = Field(
        default=None, max_length=100, description="The one REDCap form to read."
    )
    encoding: Encoding | None = Field(default=None, description="Of a text file, if not detected.")
    without_passages: list[int] = Field(
        default=[], max_length=500, description="The numbers of descriptions that are no passage."
    )
    overwrite_edits: bool = Field(
        default=False, description="A changed question replaces one that was edited here."
    )
    keep_both: bool = Field(default=False, description="A changed question is added as a new one.")
    letters: Literal["options", "parameters"] | None = Field(
        default=None, description="What the columns a to d hold, beside questions."
    )
    model: StepModel | None = Field(default=None, description="Of thresholds headed b1, b2 or d1.")
    scaling: float | None = Field(
        default=None, ge=1, le=2, description="D, such as 1.7. Otherwise the file's own, or 1."
    )


def parameter_named(heading: str) -> str | None:
    if name := _NAMES.meaning(heading):
        return name
    found = _NUMBERED.fullmatch(re.sub(r"^irt|[ ._-]", "", heading[:40].casefold()))
    return f"{_SERIES.get(found[1], found[1])}{int(found[2])}" if found else None


def locate_items(names: Sequence[str | None]) -> bool:
    """Whether these columns say how hard each item is."""
    has_intercept = "a" in names and not {"d", "intercept", "d1"}.isdisjoint(names)
    return has_intercept or not {"b", "b1", "beta1", "delta1"}.isdisjoint(names)


def _numbers(table: Table, at: int) -> list[float]:
    """Empty unless most of its filled cells are numbers."""
    filled = [row.cells[at] for row in table.rows if row.cells[at].casefold() not in _BLANK]
    numbers = []
    for cell in filled:
        try:
            numbers.append(decimal(cell))
        except BadCell:
            continue
    return numbers if 2 * len(numbers) > len(filled) else []


def _could_be_parameters(table: Table, letters: dict[int, str]) -> bool:
    columns = {name: _numbers(table, at) for at, name in letters.items()}
    ranges = _PLAUSIBLE | {"d": (0.6, 1.702) if "b" in columns else (-40, 40)}
    return (
        locate_items([*columns])
        and all(columns.values())
        and not all(value.is_integer() for values in columns.values() for value in values)
        and all(
            low <= value <= high
            for name, (low, high) in ranges.items()
            for value in columns.get(name, ())
        )
    )


def _beside_questions(
    table: Table, meaning: Callable[[str], str | None], reading: Reading
) -> dict[int, str]:
    """`meaning` says what a heading is in a table of questions."""
    headings = table.header.cells
    named = {at: name for at, it in enumerate(headings) if (name := parameter_named(it))}
    letters = {at: name for at, name in named.items() if len(headings[at]) == 1}
    own = {at: name for at, name in named.items() if not meaning(headings[at])}
    options = [meaning(heading) for heading in headings]
    is_open = not (reading.letters or locate_items([*own.values()]))
    if any(options.count(headings[at].upper()) > 1 for at in letters):
        own |= {at: name for at, name in letters.items() if headings[at].islower()}
    elif reading.letters == "parameters":
        own |= letters
    elif is_open and _could_be_parameters(table, letters):
        raise Refused(
            "letters_ambiguous",
            f"Row {table.header.number}: the columns {', '.join(letters.values())} could be "
            "options or item parameters. Set `letters` to say which.",
        )
    if "a" in own.values() and not locate_items([*own.values()]):
        own |= {at: name for at, name in named.items() if name == "b" and at not in letters}
    has_figures = [name for at, name in own.items() if _numbers(table, at)]
    return own if locate_items(has_figures) else {}


@dataclass(frozen=True)
class ParameterColumns:
    table: Table
    places: dict[str, int]
    reading: Reading

    @classmethod
    def of(
        cls, table: Table, reading: Reading, meaning: Callable[[str], str | None] | None
    ) -> "ParameterColumns | None":
        """Without `meaning`, the table holds no questions."""
        header, places = table.header, dict[str, int]()
        named = {at: name for at, it in enumerate(header.cells) if (name := parameter_named(it))}
        for at, name in (_beside_questions(table, meaning, reading) if meaning else named).items():
            if (name == "d" and set(_numbers(table, at)) in ({it} for it in _NORMAL_SCALING)) or (
                name == "d" and header.cells[at] == "D" and "d" in header.cells
            ):
                name = "scaling"
            if (first := places.setdefault(name, at)) != at:
                both = f"“{header.cells[first]}” and “{header.cells[at]}”"
                raise Refused("repeated_column", f"Row {header.number}: {both} mean the same.")
            if re.fullmatch("a[0-9]+", name) and any(_numbers(table, at)):
                detail = (
                    f"The column “{header.cells[at]}” is a second slope. A quiz has one ability."
                )
                raise Refused("unsupported_model", detail)
        return cls(table, places, reading) if places else None

    @property
    def headings(self) -> list[str]:
        return [self.table.header.cells[at] for at in self.places.values()]

    @property
    def has_intercepts(self) -> bool:
        return self.places.keys().isdisjoint({"b", "b1", "beta1", "delta1"})

    def without_them(self) -> Table:
        def emptied(row: Row) -> Row:
            return replace(row, cells=["" if at in ours else it for at, it in enumerate(row.cells)])

        ours = set(self.places.values())
        return replace(
            self.table, header=emptied(self.table.header), rows=[*map(emptied, self.table.rows)]
        )

    @cached_property
    def rows(self) -> dict[int, Row]:
        return {row.number: row for row in self.table.rows}

    @cached_property
    def scaling(self) -> float:
        """Of the first row, if the table has a column for it."""
        own = _numbers(self.table, self.places["scaling"]) if "scaling" in self.places else []
        return self.reading.scaling or next(iter(own), 1)

    def model_of(self, thresholds: Sequence[Sequence[float]]) -> StepModel:
        if not self.places.keys().isdisjoint({"delta1", "d0", "ak0"}):
            return "gpcm"
        if not self.places.keys().isdisjoint({"beta1", "c1"}):
            return "graded"
        if self.reading.model:
            return self.reading.model
        if self.has_intercepts:  # mirt gives its partial credit model a d0
            return "graded"
        if all(map(rise, thresholds)):
            raise Refused(
                "model_ambiguous",
                f"Row {self.table.header.number}: these thresholds could be of the graded response "
                "or the generalised partial credit model. Set `model` to graded or gpcm.",
            )
        return "gpcm"

    def read(self, row: Row) -> dict[str, Any] | None:
        """On the logistic scale, with difficulties and not intercepts. None for an empty row."""
        values = {}
        for name, at in self.places.items():
            try:
                if row.cells[at].casefold() not in _BLANK:
                    values[name] = decimal(row.cells[at])
            except BadCell:
                raise Skip("not_a_number", row.cells[at]) from None
        if not values.keys() - {"scaling"}:
            return None
        if (slope := values.get("a", 1 if "a" not in self.places else 0)) <= 0:
            raise Skip("bad_parameters", "a")
        steps = self._steps(values, slope)
        upper = values.get("u", 1 if self.has_intercepts else values.get("d", 1))
        return {
            "difficulty": sum(steps) / len(steps),
            "discrimination": slope * (self.reading.scaling or values.get("scaling", self.scaling)),
            "guess": values.get("c", 0),
            "slip": values.get("slip", round(1 - upper, 12)),
            "thresholds": steps if len(steps) > 1 else None,
        }

    def _steps(self, values: dict[str, float], slope: float) -> list[float]:
        def series(name: str) -> list[float]:
            numbered = sorted(
                int(it[len(name) :]) for it in values if re.fullmatch(name + "[1-9][0-9]?", it)
            )
            if numbered != list(range(1, len(numbered) + 1)):
                raise Skip("bad_parameters", f"{name}1…{name}{numbered[-1]}")
            return [values[f"{name}{number}"] for number in numbered]

        if any(weight != score for score, weight in enumerate(series("ak"), 1)):
            raise Skip("bad_parameters", "ak")  # the nominal model
        if steps := series("b") or series("beta") or series("delta"):
            return [values.get("lambda", 0) + step for step in steps]
        if "b" in values:
            return [values["b"] - step for step in series("c") or [0]]
        if not self.has_intercepts:
            raise Skip("bad_parameters", "b")
        intercepts = series("d") or [values[it] for it in ("intercept", "d") if it in values][:1]
        if not intercepts:
            raise Skip("bad_parameters", "d")
        if self.model_of([]) == "gpcm":
            intercepts = [b - a for a, b in pairwise([values.get("d0", 0), *intercepts])]
        return [-intercept / slope for intercept in intercepts]
