"""Files wait in the network until there is room for them, and leave the memory with their reply."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TypeVar

from fastapi import HTTPException, Request
from starlette.types import Message

from halfsplit_api.base.heavy import Room, in_bulk
from halfsplit_api.base.problems import ApiError
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.archives import ZIP_SIGNATURE
from halfsplit_engine.kit.encodings import Encoding, decode_text

Content = TypeVar("Content")

# A sender who has stopped must not keep the room from others.
GRACE_SECONDS = 30.0
SLOWEST_BYTES_A_SECOND = 8_000


@asynccontextmanager
async def taken_in_turn(request: Request, room: Room, max_body: int) -> AsyncIterator[Request]:
    """The same request. It takes room when its body is first read, so once the caller is known."""
    declared = request.headers.get("content-length", "")
    clock, deadline = asyncio.get_running_loop().time, None

    async def receive() -> Message:
        nonlocal deadline
        if deadline is None:
            await held.enter_async_context(
                room.take(int(declared) if declared.isdecimal() else max_body)
            )
            deadline = clock() + GRACE_SECONDS
        try:
            async with asyncio.timeout_at(deadline):
                message = await request.receive()
        except TimeoutError:
            detail = "The file stopped arriving. Check the network, and send it again."
            raise ApiError(408, "upload_stalled", detail) from None
        earned = len(message.get("body", b"")) / SLOWEST_BYTES_A_SECOND
        deadline = min(deadline + earned, clock() + GRACE_SECONDS)
        return message

    async with AsyncExitStack() as held:
        try:
            yield Request(request.scope, receive)
        except HTTPException as refusal:
            _drop_frames(refusal)
            raise


def _drop_frames(error: BaseException | None) -> None:
    """They hold the file, and one that names the error would keep it until a full collection."""
    if error is not None and error.__traceback__ is not None:
        error.__traceback__ = None
        _drop_frames(error.__cause__)
        _drop_frames(error.__context__)


async def read_file(
    reader: Callable[[bytes], Content], data: bytes, encoding: Encoding | None
) -> Content:
    """A table that may be text in the encoding that its sender names."""
    try:
        if encoding and not data.startswith(ZIP_SIGNATURE):
            data = (await in_bulk(decode_text, data, encoding)).encode("utf-8-sig")
        return await in_bulk(reader, data)
    except Refused as error:
        raise ApiError(422, error.code, str(error)) from error
