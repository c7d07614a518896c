"""Declared columns: how every table that a user brings is matched to its headings and read.

CODE = Column("code", ["code", "participant"], tidy_name, required=True)
MEAN = Column("mean", ["mean", "average"], decimal)
[sheet] = Columns(CODE, MEAN, code="bad_table").read(data)
means = {record[CODE]: record[MEAN] for record in sheet.records()}
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, TypeVar

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.cell_types import BadCell, Words, name_key
from halfsplit_engine.kit.spreadsheets import MAX_ROWS, Row, Table, read_tables, unguard_formula

Value = TypeVar("Value", covariant=True)

# Of several headings that mean one column: none, the leftmost, or that declared earliest.
Repeats = Literal["refuse", "leftmost", "earliest"]

_QUOTED = 40  # characters of a cell
_TOTAL = Words({True: ["total", "totals", "totale", "totali", "разом", "усього", "всього"]})
_RETYPED = BadCell("what was typed: the spreadsheet changed it. Format it as text", "retyped")


@dataclass(frozen=True)
class Column(Generic[Value]):
    name: str
    headings: Sequence[str]
    cell: Callable[[str], Value]
    required: bool = False
    as_typed: bool = False  # refuses a cell that the spreadsheet made a date or the like


class CellRefused(Refused):
    """Its parts are for previews, which list every fault in the user's language."""

    def __init__(self, record: "Record", column: str, cause: BadCell) -> None:
        self.row, self.column, self.fault = record.number, column, cause.fault
        self.text = record.text(column)
        found = f"{self.text[:_QUOTED]!r} is not" if self.text else "it is empty, and must be"
        place = f"Row {self.row}, column {record.sheet.heading(column)}"
        super().__init__(record.sheet.code, f"{place}: {found} {cause.expected}.")


@dataclass(frozen=True)
class Sheet:
    """A table, and where each declared column that it has stands."""

    table: Table
    places: dict[str, int]
    code: str  # of its refusals

    def __contains__(self, column: Column[Any]) -> bool:
        return column.name in self.places

    def heading(self, name: str) -> str:
        at = self.places.get(name)
        return name if at is None else self.table.header.cells[at] or f"#{at + 1}"

    def records(self) -> Iterator["Record"]:
        """Without repeats of the header, which pasting tables together leaves."""
        header = self.table.header.cells
        return (Record(self, row) for row in self.table.rows if row.cells != header)

    def without_total(self) -> "Sheet":
        """Where a row is a person, the sums below the last one must not pass for another."""
        rows = self.table.rows
        has_total = rows and _TOTAL.meaning(next(filter(None, rows[-1].cells)))
        return replace(self, table=replace(self.table, rows=rows[:-1])) if has_total else self

    def has_values(self, at: int) -> bool:
        return any(row.cells[at] for row in self.table.rows)

    def unread(self) -> dict[int, str]:
        """The other columns that have a heading or values. One without a heading is `#3`."""
        read = set(self.places.values())
        return {
            at: heading or f"#{at + 1}"
            for at, heading in enumerate(self.table.header.cells)
            if at not in read and (heading or self.has_values(at))
        }

    def own_columns(self, passed_over: Collection[int]) -> dict[int, str]:
        """Those that the user names, such as one for each item. R leaves the first unnamed."""
        columns: dict[int, str] = {}
        places: dict[str, int] = {}
        for at, name in enumerate(map(unguard_formula, self.table.header.cells)):
            if not name and at and self.has_values(at):
                raise Refused("no_header", f"Column {at + 1} has values but no name.")
            if name and at not in passed_over:
                if (first := places.setdefault(name_key(name), at)) != at:
                    detail = f"{name[:_QUOTED]} has two columns: {first + 1} and {at + 1}."
                    raise Refused("duplicate_item", detail)
                columns[at] = name
        return columns


@dataclass(frozen=True, slots=True)
class Record:
    sheet: Sheet
    row: Row

    @property
    def number(self) -> int:
        return self.row.number

    @property
    def has_extra_cells(self) -> bool:
        """Then its cells may have slipped sideways."""
        return len(self.row.cells) > len(self.sheet.table.header.cells)

    def check_width(self) -> None:
        if self.has_extra_cells:
            raise Refused(
                self.sheet.code,
                f"Row {self.number} has more cells than the header. Head every column, and put "
                "quotation marks around a cell that holds the separator.",
            )

    def text(self, name: str) -> str:
        """Empty if the table lacks the column."""
        at = self.sheet.places.get(name)
        return "" if at is None else unguard_formula(self.row.cells[at])

    def is_retyped(self, name: str) -> bool:
        return self.sheet.places.get(name) in self.row.retyped

    def __getitem__(self, column: Column[Value]) -> Value:
        changed = column.as_typed and self.is_retyped(column.name)
        try:
            value = column.cell(self.text(column.name))
        except BadCell as cause:
            raise CellRefused(self, column.name, _RETYPED if changed else cause) from None
        if changed and value is not None:
            raise CellRefused(self, column.name, _RETYPED)
        return value

    def refusal(self, column: Column[Any], expected: str, fault: str = "bad_value") -> CellRefused:
        """For a cell that is of its type, but does not fit the rest."""
        return CellRefused(self, column.name, BadCell(expected, fault))


class Columns:
    """The columns of one kind of table. `code` is that of a refused cell or row.

    `asides` is a pattern for what a heading may hold without changing its meaning. `family` names
    the column of a heading that belongs to a series, such as `Option 2`.
    """

    def __init__(
        self,
        *columns: Column[Any],
        code: str,
        asides: str = r"\.",
        repeats: Repeats = "refuse",
        family: Callable[[str], str | None] = lambda heading: None,
    ) -> None:
        self._words = Words({column.name: column.headings for column in columns}, asides)
        self._required = {column.name: column.headings[0] for column in columns if column.required}
        self._code, self._repeats, self._family = code, repeats, family

    def meaning(self, heading: str) -> str | None:
        return self._words.meaning(heading) or self._family(heading[:_QUOTED])

    def among(self, cells: Sequence[str]) -> set[str]:
        """The columns that a row would give as the header, leaving out any series."""
        return {name for cell in set(cells) if (name := self._words.meaning(cell))}

    def is_header(self, cells: Sequence[str]) -> bool:
        return self._required.keys() <= self.among(cells)

    def read(self, data: bytes, max_rows: int = MAX_ROWS) -> list[Sheet]:
        """Each sheet that has the required headings. At least one."""
        try:
            tables = list(read_tables(data, self.is_header, max_rows))
        except Refused as error:
            if error.code != "no_header":
                raise
            needed = " and ".join(f"“{heading}”" for heading in self._required.values())
            raise Refused("no_header", f"No row near the top has the headings {needed}.") from None
        return [self.match(table) for table in tables]

    def match(self, table: Table) -> Sheet:
        header = table.header
        places: dict[str, int] = {}
        for at, heading in enumerate(header.cells):
            if not (name := self.meaning(heading)) or (first := places.setdefault(name, at)) == at:
                continue
            if self._repeats == "refuse":
                row = f"{table.sheet}, row" if table.sheet else "Row"
                both = f"columns {first + 1} and {at + 1}"
                raise Refused(
                    "repeated_column",
                    f"{row} {header.number}: {both}, “{header.cells[first]}” and “{heading}”, mean "
                    "the same. Rename or remove one.",
                )
            if self._repeats == "earliest":
                places[name] = min(first, at, key=lambda each: self._words.rank(header.cells[each]))
        for name, heading in self._required.items():
            if name not in places:
                detail = f"Row {header.number}: the header needs a column `{heading}`."
                raise Refused("no_header", detail)
        return Sheet(table, places, self._code)
