"""Errors that the caller can mend."""

from collections.abc import Collection
from typing import Literal

# A session that this engine cannot rebuild or carry on. It is no fault of the step that was sent.
CANNOT_CONTINUE = "cannot_continue"


class Refused(ValueError):
    """Input that the engine will not take. `code` is stable; the message names the cause."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def __reduce__(self) -> tuple[type["Refused"], tuple[str, str]]:
        """So that it can come from another process."""
        return Refused, (self.code, str(self))


class NotCached(Exception):
    """The engine needs these parts of a session's request, which callers leave out at first."""

    def __init__(self, missing: list[Literal["definition", "history"]]) -> None:
        self.missing = missing


def check_choice(what: str, value: str, known: Collection[str]) -> None:
    if value not in known:
        raise Refused(f"unknown_{what}", f"No {what} is called {value!r}. Use {', '.join(known)}.")
