"""One row that cannot be opened must not hide the others."""

import logging
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from halfsplit_api.base.storage.keys import Unreadable

logger = logging.getLogger(__name__)

Row = TypeVar("Row")
Opened = TypeVar("Opened")


def readable(rows: Iterable[Row], opened: Callable[[Row], Opened]) -> list[Opened]:
    """Whoever shows the result must say how many are missing from it."""
    found = []
    for row in rows:
        try:
            found.append(opened(row))
        except Unreadable as error:
            logger.error("Left out of a list: %s", error)
        except (ValueError, LookupError) as error:  # Its message would quote the record.
            logger.error("Left out of a list: a record gave %s.", type(error).__name__)
    return found


def readable_page(rows: Sequence[Row], total: int, opened: Callable[[Row], Any]) -> dict[str, Any]:
    """The fields of a `Page`."""
    items = readable(rows, opened)
    return {"items": items, "total": total, "unreadable": len(rows) - len(items)}
