"""JSON of many megabytes, such as a bank's, read or written in a thread.

One call to a parser in C or Rust stops every other thread until it returns, and with them all
running tests. These come back to Python after each small piece, which lets the others in.
"""

import json
from typing import Any

from pydantic_core import to_jsonable_python

LARGE_BYTES = 256 * 1024
_PIECE = 200  # entries of a list


def parse(text: bytes) -> Any:
    return json.loads(text, object_hook=lambda fields: fields)


def canonical(value: Any, depth: int = 2) -> str:
    """With sorted keys and no spaces. Lists within `depth` objects are written in pieces."""
    if isinstance(value, dict) and depth:
        members = (f"{_dump(name)}:{canonical(value[name], depth - 1)}" for name in sorted(value))
        return f"{{{','.join(members)}}}"
    if isinstance(value, list):
        pieces = (_dump(value[at : at + _PIECE])[1:-1] for at in range(0, len(value), _PIECE))
        return f"[{','.join(pieces)}]"
    return _dump(value)


def _dump(value: Any) -> str:
    plain = to_jsonable_python(value, inf_nan_mode="null")
    return json.dumps(plain, sort_keys=True, separators=(",", ":"))
