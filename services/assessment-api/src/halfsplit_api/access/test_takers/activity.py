"""What the list of test-takers says of each one's tests. The layer that keeps them registers it."""

from datetime import datetime
from typing import Any

from sqlalchemy import Column, ColumnElement, Label, func, select

from halfsplit_api.access.test_takers.tables import test_takers

COLUMNS: list[Label[Any]] = []


def register(person: Column[Any], at: Column[datetime], counts: ColumnElement[bool]) -> None:
    theirs = select().where(person == test_takers.c.id, counts)
    COLUMNS[:] = [
        theirs.add_columns(func.count(at)).label("session_count"),
        theirs.add_columns(func.max(at)).label("last_session_at"),
    ]
