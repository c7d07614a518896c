"""What may be said about a failure.

Pydantic, the database drivers and Python itself quote values in their messages, and a value may be
a name or a token. So an exception is told by its type, its codes and its place.
"""

import errno
import traceback
from collections.abc import Iterator

from pydantic import ValidationError

from halfsplit_engine.contract.errors import Refused

_SPEAK_ONLY_OF_CODE = (ImportError, NameError)
_DATABASE_CODES = ("sqlstate", "sqlite_errorname", "constraint_name")
_MAX_CAUSES = 10


def describe(error: BaseException) -> str:
    details = ", ".join(_safe_details(error))
    return f"{type(error).__name__} ({details})" if details else type(error).__name__


def trace(error: BaseException) -> list[str]:
    """The error and then each of its causes, each followed by its frames, innermost last."""
    lines, waiting = [], [error]
    for _ in range(_MAX_CAUSES):
        if not waiting:
            break
        each = waiting.pop(0)
        lines.append(describe(each))
        lines += [
            f"  {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(each.__traceback__)
        ]
        waiting += _causes(each)
    return lines


def _causes(error: BaseException) -> list[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        return list(error.exceptions)
    cause = error.__cause__ if error.__suppress_context__ else error.__context__
    return [cause] if cause else []


def _safe_details(error: BaseException) -> Iterator[str]:
    if isinstance(error, _SPEAK_ONLY_OF_CODE):
        yield str(error)
    elif isinstance(error, OSError) and isinstance(number := error.errno, int):
        yield errno.errorcode.get(number, str(number))
    elif isinstance(error, Refused):
        yield error.code
    elif isinstance(error, ValidationError):
        # Not the places either: an unknown field's name is the sender's text.
        yield error.title
        yield from sorted({each["type"] for each in error.errors()})
    driver_error = getattr(error, "orig", error)
    yield from (str(code) for name in _DATABASE_CODES if (code := getattr(driver_error, name, "")))
