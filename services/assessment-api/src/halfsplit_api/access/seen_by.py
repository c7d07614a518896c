"""Who sees a table's rows. A table states its rule as `info=seen_by.organisation()` or the like.

Every rule holds within one organisation, whose administrators see all of its rows. A table with
no rule is seen by nobody, so a forgotten rule hides records and cannot leak them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from sqlalchemy import Column, ColumnElement, Select, Table, false, or_, true, union_all


@dataclass(frozen=True)
class Reach:
    """What one examiner sees or, with `as_owner`, may also share, export and erase."""

    user_id: UUID
    as_owner: bool = False
    row_by_row: bool = False  # for a few rows, which is quicker than listing all that they see

    def covers(self, table: Table) -> ColumnElement[bool]:
        condition: Rule | None = table.info.get(_KEY)
        return condition(table, self) if condition else false()

    def finds(self, column: Column[Any], ids: Sequence[Select[Any]]) -> ColumnElement[bool]:
        if not self.row_by_row:
            return column.in_(union_all(*ids))
        matches = (each.where(each.selected_columns[0] == column) for each in ids)
        return or_(*(each.correlate(None).correlate(column.table).exists() for each in matches))


Rule = Callable[[Table, Reach], ColumnElement[bool]]
Listing = Callable[[Reach], list[Select[Any]]]
_KEY, _LISTING = "seen_by", "seen_ids"


def has_rule(table: Table) -> bool:
    return _KEY in table.info


def rule(condition: Rule) -> dict[str, Rule]:
    return {_KEY: condition}


def listed(ids: Listing) -> dict[str, Rule | Listing]:
    """The rows whose ids any of these queries gives."""
    return {_LISTING: ids, **rule(lambda table, reach: reach.finds(table.c.id, ids(reach)))}


def organisation() -> dict[str, Rule]:
    """Every examiner. Only for a table that is about no person, such as the question banks."""
    return rule(lambda _table, _reach: true())


def administrators() -> dict[str, Rule]:
    return rule(lambda _table, _reach: false())


def whoever_sees(column: str, otherwise: str | None = None) -> dict[str, Rule]:
    """A row goes with the record that `column` refers to, which must be a `listed` one.

    A row that refers to none is seen by the user whom the column `otherwise` names.
    """

    def condition(table: Table, reach: Reach) -> ColumnElement[bool]:
        [key] = table.c[column].foreign_keys
        reached = reach.finds(key.parent, key.column.table.info[_LISTING](reach))
        if otherwise:
            reached |= key.parent.is_(None) & (table.c[otherwise] == reach.user_id)
        return reached

    return rule(condition)
