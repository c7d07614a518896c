import asyncio
import pickle
import random

import httpx
import pytest
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from halfsplit_api.serving.listening import listen
from halfsplit_api.serving.relay import PIECE_BYTES, Broken, Door, Relay

SCOPE = {"type": "http", "asgi": {"spec_version": "2.3"}}


@pytest.fixture
def door():
    with listen("127.0.0.1", 0) as listener:
        yield Door(listener, b"s" * 32)


async def never():
    await asyncio.Event().wait()


async def test_the_caller_and_a_large_body_cross_whole_in_both_directions(door):
    async def echo(scope, receive, send):
        request = Request(scope, receive)
        parts = [part async for part in request.stream()]
        seen = {"x-seen": f"{request.client.host} {request.url}"}
        await StreamingResponse(iter(parts), 201, seen)(scope, receive, send)

    async def parts():
        for number in range(40):
            yield bytes([number]) * 100_000

    transport = httpx.ASGITransport(Relay(door), client=("192.0.2.7", 1))
    async with door.open_to(echo), httpx.AsyncClient(transport=transport) as client:
        reply = await client.post("https://clinic.invalid/a?b=c", content=parts())

    assert reply.status_code == 201
    assert reply.headers["x-seen"] == "192.0.2.7 https://clinic.invalid/a?b=c"
    assert reply.content == b"".join([part async for part in parts()])


@pytest.mark.parametrize("size", [0, PIECE_BYTES, PIECE_BYTES + 1, 3 * PIECE_BYTES])
async def test_a_whole_file_crosses_in_pieces_and_ends_once(door, size):
    file, messages = random.randbytes(size), []

    async def send(message):
        messages.append(message)

    async with asyncio.timeout(30), door.open_to(Response(file)):
        await Relay(door)(SCOPE, never, send)

    start, *pieces = messages
    assert (b"content-length", b"%d" % size) in start["headers"]
    assert b"".join(piece["body"] for piece in pieces) == file
    assert max(len(piece["body"]) for piece in pieces) <= PIECE_BYTES
    assert [piece for piece in pieces if not piece.get("more_body")] == pieces[-1:]


async def test_a_download_stops_being_made_when_its_reader_leaves(door):
    has_begun, has_stopped = asyncio.Event(), asyncio.Event()

    async def endless():
        try:
            yield b"first"
            await never()
        finally:
            has_stopped.set()

    async def receive():
        await has_begun.wait()
        return {"type": "http.disconnect"}

    async def send(message):
        if message.get("body"):
            has_begun.set()

    async with asyncio.timeout(30), door.open_to(StreamingResponse(endless())):
        await Relay(door)(SCOPE, receive, send)
    assert has_stopped.is_set()


async def test_lines_are_used_again_and_never_mix_two_requests_or_outlive_their_door(
    door, monkeypatch
):
    opened, open_connection, relay = [], asyncio.open_connection, Relay(door)
    monkeypatch.setattr(
        asyncio, "open_connection", lambda *where: opened.append(where) or open_connection(*where)
    )

    async def echo(scope, receive, send):
        await send(await receive())

    async def ask(number, goes_along):
        body, replies = {"type": "http.request", "body": b"%d" % number}, asyncio.Queue()

        async def receive():
            return body

        await relay(SCOPE, receive, replies.put, body if goes_along else None)
        assert (replies.get_nowait(), replies.empty()) == (body, True)

    async with asyncio.timeout(30):
        async with door.open_to(echo):
            for number in range(5):
                await ask(number, goes_along=True)
            assert len(opened) == 1
            for _ in range(3):
                await asyncio.gather(*(ask(number, number % 2) for number in range(20)))
        await asyncio.sleep(0.1)
        async with door.open_to(echo):
            await ask(0, goes_along=True)


async def test_nothing_is_read_from_a_caller_without_the_secret(door, monkeypatch):
    read = []
    monkeypatch.setattr(pickle, "loads", read.append)
    async with door.open_to(None):
        with pytest.raises(Broken):
            await Relay(Door(door.listener, b"x" * 32))(SCOPE, never, None)
    assert read == []
