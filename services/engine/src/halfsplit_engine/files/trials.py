"""A file of a task's trials, a row each: `person`, `condition` and `correct`, and what else the
task needs. Rows are in the order given, unless a column `pos` numbers them within their `block`.
"""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from halfsplit_engine.files.headings import ASIDES, PERSON
from halfsplit_engine.kit.cell_types import amount, flag_if_given, name_key
from halfsplit_engine.kit.columns import Column, Columns, Record
from halfsplit_engine.kit.spreadsheets import read_table

CONDITION = Column("condition", ["condition", "level", "load"], amount)
CORRECT = Column("correct", ["correct", "accuracy", "score", "is correct"], flag_if_given)
BLOCK = Column("block", ["block"], name_key)
_POSITION = Column("pos", ["pos", "position"], amount)

Block = list[Record]


def read_trials(data: bytes, *needed: Column[Any]) -> list[list[Block]]:
    """Each person's blocks. `needed` are the columns beyond the three that every task has."""
    required = [replace(each, required=True) for each in (PERSON, CONDITION, CORRECT, *needed)]
    columns = Columns(
        BLOCK, _POSITION, *required, code="bad_trial", asides=ASIDES, repeats="earliest"
    )
    sheet = columns.match(read_table(data)).without_total()
    people: dict[str, dict[tuple[str, str], Block]] = defaultdict(lambda: defaultdict(list))
    for trial in sheet.records():
        trial.check_width()
        if not (person := trial[PERSON]):
            raise trial.refusal(PERSON, "a person's code")
        people[person][trial[BLOCK], trial.text(CONDITION.name).casefold()].append(trial)
    blocks = [list(each.values()) for each in people.values()]
    if _POSITION in sheet:
        for block in (block for person in blocks for block in person if block[0][BLOCK]):
            block.sort(key=lambda trial: trial[_POSITION])
    return blocks
