"""Codes that test-takers read off a board or a slip of paper, in place of a link."""

import hmac
from collections.abc import Awaitable, Callable
from typing import TypeVar
from uuid import UUID

from sqlalchemy import select

from halfsplit_api.access.test_takers.codes import ALPHABET
from halfsplit_api.base import throttle, tokens
from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError
from halfsplit_api.sessions.passes import Pass, Subject
from halfsplit_api.sessions.tables import passes

Found = TypeVar("Found")

# Only wrong codes count, so this leaves room for a whole school's slips behind one address.
WRONG_CODES_PER_ADDRESS = 500

# What a Ukrainian keyboard gives for the Latin letters of the same shape.
_LOOK_ALIKES = str.maketrans("ВСНКМРТХ", "BCHKMPTX")
# A code's first group is the top 18 bits of its pass's id, which is how the pass is found.
_REST_OF_ID_BITS = 110


def plain(typed: str) -> str:
    return "".join(filter(str.isalnum, typed.upper().translate(_LOOK_ALIKES)))


def spelled(number: int, groups: int) -> str:
    """The number's lowest digits, lowest first, in groups of four letters."""
    letters = ""
    for _ in range(4 * groups):
        number, place = divmod(number, len(ALPHABET))
        letters += ALPHABET[place]
    return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))


async def throttled(
    context: Context, network: str, look_up: Callable[[], Awaitable[Found | None]]
) -> Found:
    counters = [throttle.Counter(context.keys.blind("codes", network), WRONG_CODES_PER_ADDRESS)]
    await throttle.charge(context, counters)
    if (found := await look_up()) is None:
        detail = "This code is not known. Check it with whoever gave it to you."
        raise ApiError(404, "unknown_code", detail)
    async with context.database.write() as connection:
        await throttle.refund(connection, counters)
    return found


def code_of(context: Context, issued: Pass) -> str:
    """55 bits, signed with the key of the pass's token, so that the two end together."""
    signature = hmac.digest(context.keys.signing.encode(), b"code" + issued.id.bytes, "sha256")
    place = spelled(issued.id.int >> _REST_OF_ID_BITS, 1)
    return f"{place}-{spelled(int.from_bytes(signature), 2)}"


async def pass_with(context: Context, purpose: tokens.Purpose, typed: str) -> Pass | None:
    code = plain(typed)
    if not set(code) <= set(ALPHABET):
        return None
    place = sum(ALPHABET.index(it) * len(ALPHABET) ** power for power, it in enumerate(code[:4]))
    lowest, highest = place << _REST_OF_ID_BITS, ((place + 1) << _REST_OF_ID_BITS) - 1
    if highest.bit_length() > 128:
        return None
    nearby = select(passes).where(passes.c.id.between(UUID(int=lowest), UUID(int=highest)))
    for row in await context.database.all(nearby.filter_by(purpose=purpose)):
        found = Pass.of(Subject.with_key(purpose, row["subject"]), row)
        if hmac.compare_digest(plain(code_of(context, found)), code):
            return found
    return None
