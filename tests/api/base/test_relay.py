import asyncio
import pickle

import httpx
import pytest
from starlette.requests import Request
from starlette.responses import StreamingResponse

from halfsplit_api.serving.listening import listen
from halfsplit_api.serving.relay import Broken, Door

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

    transport = httpx.ASGITransport(door, client=("192.0.2.7", 1))
    async with door.open_to(echo), httpx.AsyncClient(transport=transport) as client:
        reply = await client.post("https://clinic.invalid/a?b=c", content=parts())

    assert reply.status_code == 201
    assert reply.headers["x-seen"] == "192.0.2.7 https://clinic.invalid/a?b=c"
    assert reply.content == b"".join([part async for part in parts()])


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
        await door(SCOPE, receive, send)
    assert has_stopped.is_set()


async def test_nothing_is_read_from_a_caller_without_the_secret(door, monkeypatch):
    read = []
    monkeypatch.setattr(pickle, "loads", read.append)
    async with door.open_to(None):
        with pytest.raises(Broken):
            await Door(door.listener, b"x" * 32)(SCOPE, never, None)
    assert read == []
