"""Marking work whose statements each find a few rows by an index, with little to do between them.

SQLite runs such statements on the event loop, and Postgres soon gives up on their silence.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_IS_BRIEF = ContextVar("is_brief", default=False)
is_brief = _IS_BRIEF.get


@contextmanager
def briefly() -> Iterator[None]:
    earlier = _IS_BRIEF.set(True)
    try:
        yield
    finally:
        _IS_BRIEF.reset(earlier)
