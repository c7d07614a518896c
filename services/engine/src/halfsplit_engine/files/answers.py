"""A file of people's scores on items, as CSV or XLSX, in any of three layouts.

wide       a row a person and a column an item
patterns   the same, with a column that counts the people who gave each row
long       a row an answer, in the order asked: person, item and score
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.files import cells
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.kit.spreadsheets import MAX_CELLS, Row, Table, read_table, unguard_formula

MAX_PEOPLE = 200_000
MAX_ANSWERS = 10_000_000
MAX_SCORE = 10

_ITEM = ("item", "question", "problem")
_COUNT = ("count", "freq", "frequency")
_ROW_LABELS = {*cells.PERSON, "name", "state", "pattern", "notes", "remarks", "comments"}


@dataclass(frozen=True)
class AnswerFile:
    """One entry an answer, grouped by respondent: a person, or a pattern that several gave."""

    items: list[str]
    respondent: Indices
    item: Indices
    score: Indices
    row: Indices  # of each entry, as a spreadsheet shows it
    counts: Indices  # of the people behind each respondent
    ordered: bool  # each person's entries are in the order asked

    def __post_init__(self) -> None:
        if len(self.score) == 0:
            raise Refused("no_answers", "The file needs a header and a row of scores below.")
        if self.counts.sum() > MAX_PEOPLE or self.counts[self.respondent].sum() > MAX_ANSWERS:
            raise Refused(
                "file_too_large",
                f"The limit is {MAX_PEOPLE:,} people and {MAX_ANSWERS:,} answers. Use a sample.",
            )

    @classmethod
    def from_table(cls, table: ArrayLike) -> Self:
        """A row a person and a column an item, with NaN where it was not given."""
        given = Answers.from_table(table, top_score=MAX_SCORE)
        people, respondent = np.unique(given.person, return_inverse=True)
        entries = respondent, given.item, given.score, given.person + 1
        return cls(list(given.item_ids), *entries, np.ones(len(people), np.intp), ordered=False)

    def check_scores(self, top_score: int | Indices) -> None:
        """One top score, or one for each item."""
        tops = np.broadcast_to(top_score, len(self.items))[self.item]
        for at in np.flatnonzero(self.score > tops):
            place = f"item {self.items[self.item[at]]}"
            raise cells.bad_score(self.row[at], place, self.score[at], tops[at])

    def table(self) -> NDArray[np.float64]:
        """Respondents by items, with NaN where the item was not given."""
        if len(self.counts) * len(self.items) > MAX_CELLS:
            raise Refused("file_too_large", f"People times items is over {MAX_CELLS:,}.")
        table = np.full((len(self.counts), len(self.items)), np.nan)
        table[self.respondent, self.item] = self.score
        return table

    def right_wrong(self, items: Sequence[str] | None = None) -> NDArray[np.float64]:
        """The table of 1, 0 and NaN. Given `items`, it must have just those, and follows them."""
        self.check_scores(1)
        column = {item.casefold(): index for index, item in enumerate(self.items)}
        wanted = [item.casefold() for item in items or self.items]
        if differing := sorted(column.keys() ^ set(wanted)):
            where = "the answers" if differing[0] in column else "the structure"
            raise Refused("items_differ", f"Item {differing[0]} is only in {where}.")
        return self.table()[:, [column[item] for item in wanted]]

    def answers(self, top_score: int = 1) -> Answers:
        """With each pattern repeated for each of its people."""
        self.check_scores(top_score)
        given = np.bincount(self.respondent)
        lengths = np.repeat(given, self.counts)
        shifts = np.repeat(given.cumsum() - given, self.counts) - (lengths.cumsum() - lengths)
        person = np.repeat(np.arange(len(lengths)), lengths)
        entries = np.arange(len(person)) + shifts[person]
        item, score = self.item[entries], self.score[entries]
        return Answers(person, item, score, len(lengths), self.items, self.ordered)


def read_answers(data: bytes) -> AnswerFile:
    """Whoever has no answer is left out. An item that has none is kept."""
    table = read_table(data)
    header = table.header.cells
    person, item, score = (cells.find_column(header, n) for n in (cells.PERSON, _ITEM, cells.SCORE))
    if item is None or score is None:
        return _read_wide(table)
    if person is None:
        raise Refused("no_header", "With a row an answer, the file needs a column `person`.")
    return _read_long(table, person, item, score)


def _score(row: Row, column: int, item: str) -> int:
    score = cells.whole_number(row.cells[column])
    if score is None or score > MAX_SCORE:
        raise cells.bad_score(row.number, f"item {item}", row.cells[column], MAX_SCORE)
    return score


def _read_wide(table: Table) -> AnswerFile:
    count = cells.find_column(table.header.cells, _COUNT)
    columns = {at: name for at, name in _item_columns(table).items() if at != count}
    scores = np.empty((len(table.rows), len(columns)), np.int8)
    counts = np.ones(len(table.rows), np.intp)
    for at, row in enumerate(table.rows):
        cells.check_width(row, table.header)
        scores[at] = [_score(row, column, name) for column, name in columns.items()]
        if count is not None:
            counts[at] = _count(row, count)
    kept = np.flatnonzero((scores != cells.NOT_GIVEN).any(axis=1) & (counts > 0))
    respondent, item = np.nonzero(scores[kept] != cells.NOT_GIVEN)
    rows = kept[respondent]
    numbers = np.array([row.number for row in table.rows], np.intp)[rows]
    score = scores[rows, item].astype(np.intp)
    return AnswerFile([*columns.values()], respondent, item, score, numbers, counts[kept], False)


def _count(row: Row, column: int) -> int:
    count = cells.whole_number(row.cells[column])
    could_be_thousands = row.cells[column].endswith((".000", ",000"))
    if count is None or count == cells.NOT_GIVEN or could_be_thousands:
        raise Refused(
            "bad_count",
            f"Row {row.number}: the count {row.cells[column][:40]!r} must be a whole number of "
            "people, without separators.",
        )
    return min(count, MAX_PEOPLE + 1)  # enough to be refused, and no overflow


def _item_columns(table: Table) -> dict[int, str]:
    """All but those that label the rows. R leaves that heading empty."""
    header = table.header
    named = [cell for cell in header.cells if cell]
    scores = [score for cell in named if (score := cells.whole_number(cell)) is not None]
    # Items may be numbered, but no two alike, and the first pattern's count is any number.
    if len(scores) == len(named) and (len(set(scores)) < len(scores) or max(scores) < 2):
        raise Refused("no_header", f"Row {header.number} holds scores. Put item names above it.")
    columns: dict[int, str] = {}
    seen = set()
    for column, name in enumerate(map(unguard_formula, header.cells)):
        if not name and column > 0 and any(row.cells[column] for row in table.rows):
            raise Refused("no_header", f"Column {column + 1} has values but no item name.")
        if name and cells.heading(name) not in _ROW_LABELS:
            if name.casefold() in seen:
                raise Refused("duplicate_item", f"Item {name} has two columns.")
            seen.add(name.casefold())
            columns[column] = name
    return columns


def _read_long(table: Table, person_at: int, item_at: int, score_at: int) -> AnswerFile:
    people: dict[str, dict[int, tuple[int, int]]] = {}
    items: dict[str, tuple[int, str]] = {}
    for row in table.rows:
        cells.check_width(row, table.header)
        person, name = row.cells[person_at], unguard_formula(row.cells[item_at])
        score = _score(row, score_at, name)
        if not person or not name:
            if score == cells.NOT_GIVEN:
                continue
            raise Refused("bad_answer", f"Row {row.number} lacks its person or its item.")
        item, _ = items.setdefault(name.casefold(), (len(items), name))
        if score == cells.NOT_GIVEN:
            continue
        if item in (given := people.setdefault(person.casefold(), {})):
            raise Refused(
                "repeated_answer",
                f"Row {row.number}: {person} answers {name} again. Keep one attempt a person.",
            )
        given[item] = score, row.number
    entries = [
        (respondent, item, *entry)
        for respondent, given in enumerate(people.values())
        for item, entry in given.items()
    ]
    respondent, item_of, scores, rows = np.array(entries, np.intp).reshape(-1, 4).T
    names = [name for _, name in items.values()]
    return AnswerFile(names, respondent, item_of, scores, rows, np.ones(len(people), np.intp), True)
