"""Join codes and return codes, which children read off a board or a slip of paper."""

from typing import Literal

from halfsplit_api.access.test_takers import codes
from halfsplit_api.base.context import Context
from halfsplit_api.sessions.typed_codes import plain, spelled

Kind = Literal["join", "return"]


def new_code(kind: Kind) -> str:
    """37 bits to join, and 56 to come back as someone."""
    return codes.generate() if kind == "join" else f"{codes.generate()}-{codes.generate()[:4]}"


def return_code_for(context: Context, *request: object) -> str:
    """The same for the same request, and as hard to guess as a new one."""
    return spelled(int(context.keys.blind("join request", *request), 16), 3)


def index(context: Context, kind: Kind, typed: str) -> str:
    return context.keys.blind(f"{kind} code", plain(typed))
