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
from halfsplit_engine.files.headings import ASIDES, BACKGROUND, NOTES, PERSON
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.kit.cell_types import BadCell, as_written, name_key, whole_number
from halfsplit_engine.kit.columns import Column, Columns, Record, Sheet
from halfsplit_engine.kit.spreadsheets import MAX_CELLS, Row, read_table

MAX_PEOPLE = 200_000
MAX_ANSWERS = 10_000_000
MAX_SCORE = 10

_NOT_GIVEN = -1


def _people(text: str) -> int:
    could_be_thousands = text.endswith((".000", ",000"))
    if could_be_thousands or not _is_whole(text) or (count := whole_number(text)) is None:
        raise BadCell("a whole number of people, without separators")
    return min(count, MAX_PEOPLE + 1)  # enough to be refused, and no overflow


_ITEM = Column("item", ["item", "question", "problem"], as_written)
_SCORE = Column("score", ["score", "correct", "is correct", "response", "resp"], whole_number)
_COUNT = Column("count", ["count", "freq", "frequency"], _people)
_LABEL = Column("label", ["state", *NOTES.headings], as_written)
_COLUMNS = Columns(
    PERSON, _ITEM, _SCORE, _COUNT, _LABEL, code="bad_score", asides=ASIDES, repeats="earliest"
)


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
    left_out: Sequence[str] = ()  # columns that describe people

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
            raise _bad_score(self.row[at], self.items[self.item[at]], self.score[at], tops[at])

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
        column = {name_key(item): index for index, item in enumerate(self.items)}
        wanted = [name_key(item) for item in items or self.items]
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
    sheet = _COLUMNS.match(read_table(data)).without_total()
    if (_ITEM in sheet) != (_SCORE in sheet):
        _check_one_row_each(sheet, lacking=_SCORE if _ITEM in sheet else _ITEM)
    if _ITEM not in sheet or _SCORE not in sheet:
        return _read_wide(sheet)
    if PERSON not in sheet:
        raise Refused("no_header", "With a row an answer, the file needs a column `person`.")
    return _read_long(sheet)


def _check_one_row_each(sheet: Sheet, lacking: Column[object]) -> None:
    """A list of answers with one unknown heading must not pass for a table of two items."""
    rows: dict[str, int] = {}
    for record in sheet.records():
        person, number = record[PERSON], record.number
        if person and (first := rows.setdefault(person, number)) != number:
            raise Refused(
                "no_header",
                f"Rows {first} and {number} are of one person. With a row an answer, the file "
                f"needs a column `{lacking.name}`.",
            )


def _is_whole(text: str) -> bool:
    try:
        whole_number(text)
    except BadCell:
        return False
    return True


def _bad_score(row: int, item: str, cell: object, top_score: int) -> Refused:
    allowed = "1 (right), 0 (wrong)" if top_score == 1 else f"a whole score from 0 to {top_score}"
    return Refused(
        "bad_score",
        f"Row {row}, item {item}: {str(cell)[:40]!r} is not {allowed} or empty (not given).",
    )


def _score(row: Row, at: int, item: str) -> int:
    try:
        if (score := whole_number(row.cells[at])) is None:
            return _NOT_GIVEN
        if score <= MAX_SCORE:
            return score
    except BadCell:
        pass
    raise _bad_score(row.number, item, row.cells[at], MAX_SCORE)


def _read_wide(sheet: Sheet) -> AnswerFile:
    # Not `sheet.records()`: under numbered items, a row of scores may look just like the header.
    table, columns = sheet.table, _item_columns(sheet)
    left_out = [name for name in columns.values() if BACKGROUND.fullmatch(name)]
    columns = {at: name for at, name in columns.items() if name not in left_out}
    scores = np.empty((len(table.rows), len(columns)), np.int8)
    counts = np.ones(len(table.rows), np.intp)
    for at, row in enumerate(table.rows):
        record = Record(sheet, row)
        record.check_width()
        scores[at] = [_score(row, column, name) for column, name in columns.items()]
        if _COUNT in sheet:
            counts[at] = record[_COUNT]
    kept = np.flatnonzero((scores != _NOT_GIVEN).any(axis=1) & (counts > 0))
    respondent, item = np.nonzero(scores[kept] != _NOT_GIVEN)
    rows = kept[respondent]
    numbers = np.array([row.number for row in table.rows], np.intp)[rows]
    score = scores[rows, item].astype(np.intp)
    entries = respondent, item, score, numbers
    return AnswerFile([*columns.values()], *entries, counts[kept], False, left_out)


def _item_columns(sheet: Sheet) -> dict[int, str]:
    """All but those that label or count the rows."""
    header = sheet.table.header
    named = [cell for cell in header.cells if cell]
    scores = [whole_number(cell) or 0 for cell in named if _is_whole(cell)]
    # Items may be numbered, but no two alike, and the first pattern's count is any number.
    if len(scores) == len(named) and (len(set(scores)) < len(scores) or max(scores) < 2):
        raise Refused("no_header", f"Row {header.number} holds scores. Put item names above it.")
    meanings = map(_COLUMNS.meaning, header.cells)
    labels = {at for at, name in enumerate(meanings) if name in (PERSON.name, _LABEL.name)}
    return sheet.own_columns(labels | {sheet.places.get(_COUNT.name, -1)})


def _read_long(sheet: Sheet) -> AnswerFile:
    people: dict[str, dict[int, tuple[int, int]]] = {}
    items: dict[str, tuple[int, str]] = {}
    for record in sheet.records():
        record.check_width()
        person, name = record[PERSON], record[_ITEM]
        score = _score(record.row, sheet.places[_SCORE.name], name)
        if not person or not name:
            if score == _NOT_GIVEN:
                continue
            raise Refused("bad_answer", f"Row {record.number} lacks its person or its item.")
        item, _ = items.setdefault(name_key(name), (len(items), name))
        if score == _NOT_GIVEN:
            continue
        if item in (given := people.setdefault(person, {})):
            raise Refused(
                "repeated_answer",
                f"Row {record.number}: {record.text(PERSON.name)} answers {name} again. Keep one "
                "attempt a person.",
            )
        given[item] = score, record.number
    entries = [
        (respondent, item, *entry)
        for respondent, given in enumerate(people.values())
        for item, entry in given.items()
    ]
    respondent, item_of, scores, rows = np.array(entries, np.intp).reshape(-1, 4).T
    names = [name for _, name in items.values()]
    return AnswerFile(names, respondent, item_of, scores, rows, np.ones(len(people), np.intp), True)
