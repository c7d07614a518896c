"""A file of a task's trials, a row each: `person`, `condition` and `correct`, and what else the
task needs. Rows are in the order given, unless a column `pos` numbers them within their `block`.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.files import cells
from halfsplit_engine.kit.spreadsheets import Row, read_table

_CONDITION = ("condition", "level", "load")


@dataclass(frozen=True, slots=True)
class TrialRow:
    row: Row
    header: Row
    columns: dict[str, int]

    def text(self, name: str) -> str:
        return self.row.cells[self.columns[name]].casefold() if name in self.columns else ""

    def refusal(self, name: str, expected: str) -> Refused:
        column = self.columns[name]
        place = f"Row {self.row.number}, column {self.header.cells[column]}"
        return Refused("bad_trial", f"{place}: {self.row.cells[column][:40]!r} is not {expected}.")

    def flag(self, name: str) -> bool:
        if (value := cells.whole_number(self.text(name))) not in (0, 1):
            raise self.refusal(name, "1 or 0")
        return value == 1

    def number(self, name: str) -> float:
        if (value := cells.number(self.text(name))) is None:
            raise self.refusal(name, "a number")
        return value

    @property
    def answered(self) -> bool:
        return cells.whole_number(self.text("correct")) != cells.NOT_GIVEN


Block = list[TrialRow]


def read_trials(data: bytes, needed: Collection[str]) -> list[list[Block]]:
    """Each person's blocks. `needed` names columns beyond the three that every task has."""
    table = read_table(data)
    spellings: dict[str, Collection[str]] = {
        "person": cells.PERSON,
        "condition": _CONDITION,
        "correct": ("correct", "accuracy", "score"),
        "pos": ("pos", "position"),
    } | {name: (cells.heading(name),) for name in ("block", *needed)}
    found = {name: cells.find_column(table.header.cells, each) for name, each in spellings.items()}
    for name in ("person", "condition", "correct", *needed):
        if found[name] is None:
            raise Refused(
                "no_header", f"This task's file has a row a trial, with a column `{name}`."
            )
    columns = {name: column for name, column in found.items() if column is not None}
    people: dict[str, dict[tuple[str, str], Block]] = defaultdict(lambda: defaultdict(list))
    for row in table.rows:
        cells.check_width(row, table.header)
        trial = TrialRow(row, table.header, columns)
        if not (person := trial.text("person")):
            raise trial.refusal("person", "a person's code")
        people[person][trial.text("block"), trial.text("condition")].append(trial)
    blocks = [list(each.values()) for each in people.values()]
    if "pos" in columns:
        for block in (block for person in blocks for block in person if block[0].text("block")):
            block.sort(key=lambda trial: trial.number("pos"))
    return blocks
