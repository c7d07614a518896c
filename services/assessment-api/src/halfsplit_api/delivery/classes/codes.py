"""Join codes and return codes, which children read off a board or a slip of paper."""

from collections.abc import Awaitable, Callable
from typing import Literal, TypeVar

from halfsplit_api.access.test_takers import codes
from halfsplit_api.base import throttle
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError

Found = TypeVar("Found")
Kind = Literal["join", "return"]

# Only wrong codes count, so this leaves room for a whole school's slips behind one address.
WRONG_CODES_PER_ADDRESS = 500

# What a Ukrainian keyboard gives for the Latin letters of the same shape.
_LOOK_ALIKES = str.maketrans("ВСНКМРТХ", "BCHKMPTX")


def new_code(kind: Kind) -> str:
    """37 bits to join, and 56 to come back as someone."""
    return codes.generate() if kind == "join" else f"{codes.generate()}-{codes.generate()[:4]}"


def return_code_for(context: Context, *request: object) -> str:
    """The same for the same request, and as hard to guess as a new one."""
    rest, letters = int(context.keys.blind("join request", *request), 16), ""
    for _ in range(12):
        rest, place = divmod(rest, len(codes.ALPHABET))
        letters += codes.ALPHABET[place]
    return f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"


def index(context: Context, kind: Kind, typed: str) -> str:
    plain = "".join(filter(str.isalnum, typed.upper().translate(_LOOK_ALIKES)))
    return context.keys.blind(f"{kind} code", plain)


async def throttled(
    context: Context, network: str, look_up: Callable[[], Awaitable[Found | None]]
) -> Found:
    counters = [throttle.Counter(context.keys.blind("codes", network), WRONG_CODES_PER_ADDRESS)]
    await throttle.charge(context, counters)
    if (found := await look_up()) is None:
        raise ApiError(404, "unknown_code", "This code is not known. Check it with your teacher.")
    async with context.database.write() as connection:
        await throttle.refund(connection, counters)
    return found
