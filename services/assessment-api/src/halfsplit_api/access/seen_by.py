"""Who sees a table's rows. A table states its rule as `info=seen_by.organisation()` or the like.

Every rule holds within one organisation, whose administrators see all of its rows. A table with
no rule is seen by nobody, so a forgotten rule hides records and cannot leak them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import ColumnElement, Table, false, select, true


@dataclass(frozen=True)
class Reach:
    """What one examiner sees or, with `as_owner`, may also share, export and erase."""

    user_id: UUID
    as_owner: bool = False

    def covers(self, table: Table) -> ColumnElement[bool]:
        condition: Rule | None = table.info.get(_KEY)
        return condition(table, self) if condition else false()


Rule = Callable[[Table, Reach], ColumnElement[bool]]
_KEY = "seen_by"


def has_rule(table: Table) -> bool:
    return _KEY in table.info


def rule(condition: Rule) -> dict[str, Rule]:
    return {_KEY: condition}


def organisation() -> dict[str, Rule]:
    """Every examiner. Only for a table that is about no person, such as the question banks."""
    return rule(lambda _table, _reach: true())


def administrators() -> dict[str, Rule]:
    return rule(lambda _table, _reach: false())


def whoever_sees(column: str, otherwise: str | None = None) -> dict[str, Rule]:
    """A row goes with the record that `column` refers to, such as its test-taker or its class.

    A row that refers to none is seen by the user whom the column `otherwise` names.
    """

    def condition(table: Table, reach: Reach) -> ColumnElement[bool]:
        [key] = table.c[column].foreign_keys
        seen = select(key.column).where(reach.covers(key.column.table)).correlate(None)
        reached: ColumnElement[bool] = key.parent.in_(seen)
        if otherwise:
            reached |= key.parent.is_(None) & (table.c[otherwise] == reach.user_id)
        return reached

    return rule(condition)
