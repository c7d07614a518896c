"""JSON of many megabytes, such as a bank's, read or written in a thread.

One call to a parser in C or Rust stops every other thread until it returns, and with them all
running tests. These come back to Python after each small piece, which lets the others in.
"""

import io
import json
from collections.abc import Iterator
from typing import Any

from pydantic_core import to_jsonable_python

LARGE_BYTES = 256 * 1024
_PIECE = 5  # entries of a list


def parse(text: bytes) -> Any:
    return json.loads(text, object_hook=lambda fields: fields)


def canonical(value: Any) -> str:
    """With sorted keys and no spaces."""
    return "".join(_pieces(value))


def canonical_bytes(value: Any) -> bytes:
    """The same in UTF-8, without a copy of the whole at up to four bytes a character."""
    written = io.BytesIO()
    written.writelines(piece.encode() for piece in _pieces(value))
    return written.getvalue()


def _pieces(value: Any, depth: int = 2) -> Iterator[str]:
    """Lists within `depth` objects are cut up."""
    if isinstance(value, dict) and value and depth:
        for at, name in enumerate(sorted(value)):
            yield f"{',' if at else '{'}{_dump(name)}:"
            yield from _pieces(value[name], depth - 1)
        yield "}"
    elif isinstance(value, list) and value:
        for at in range(0, len(value), _PIECE):
            yield ("," if at else "[") + _dump(value[at : at + _PIECE])[1:-1]
        yield "]"
    else:
        yield _dump(value)


def _dump(value: Any) -> str:
    plain = to_jsonable_python(value, inf_nan_mode="null")
    # Escaped, a Cyrillic letter would take six bytes.
    return json.dumps(plain, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
