"""Having another process of this server answer a request.

ASGI's own messages cross a loopback connection, and a body only as the answering side asks for it.
An HTTP client would send a whole upload before it heard the refusal, and costs as much as a step.
"""

import asyncio
import hmac
import pickle
import socket
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass
from typing import Any

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from halfsplit_api.serving.listening import FINISHING_SECONDS

PIECE_BYTES = 2**18
_LENGTH_BYTES = 8
_GREETING_SECONDS = 10
_MOST_IDLE = 32
_ASK, _END = "receive", "end"
_DISCONNECT = {"type": "http.disconnect"}


class Broken(Exception):
    """The other process went away in the middle of a request."""


@dataclass
class _Line:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def put(self, value: object) -> None:
        """Like ASGI's `send`, it does nothing once the other side has left."""
        if not self.writer.is_closing():
            data = pickle.dumps(value)
            self.writer.write(len(data).to_bytes(_LENGTH_BYTES) + data)
            with suppress(OSError):
                await self.writer.drain()

    async def put_reply(self, message: Message) -> None:
        """In pieces, since the other side also takes steps, and must not copy 100 MB at once."""
        body, start = message.get("body", b""), 0
        while len(body) - start > PIECE_BYTES:
            await self.put(
                {**message, "body": body[start : start + PIECE_BYTES], "more_body": True}
            )
            start += PIECE_BYTES
        await self.put({**message, "body": body[start:]} if start else message)

    async def get(self) -> Any:
        """None once the other side has left."""
        with suppress(OSError, EOFError):
            size = int.from_bytes(await self.reader.readexactly(_LENGTH_BYTES))
            return pickle.loads(await self.reader.readexactly(size))
        return None

    def close(self) -> None:
        self.writer.close()


@dataclass(frozen=True)
class Door:
    """The server holds the port for its whole life, and nothing is read from a caller without the
    secret. So no other program can be on either end."""

    listener: socket.socket
    secret: bytes

    @asynccontextmanager
    async def open_to(self, app: ASGIApp) -> AsyncIterator[None]:
        attending: set[asyncio.Task[Any]] = set()
        answering: set[asyncio.Task[Any]] = set()

        async def attend(line: _Line) -> None:
            with closing(line):
                if await self._is_ours(line):
                    while request := await line.get():
                        if not await _started(answering, _answer(app, line, *request)):
                            return

        def admit(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            _started(attending, attend(_Line(reader, writer)))

        with closing(await asyncio.start_server(admit, sock=self.listener.dup(), backlog=2048)):
            try:
                yield
            finally:
                if answering:
                    await asyncio.wait(answering, timeout=FINISHING_SECONDS)
                for each in attending:
                    each.cancel()

    async def _is_ours(self, line: _Line) -> bool:
        with suppress(OSError, EOFError):
            async with asyncio.timeout(_GREETING_SECONDS):
                given = await line.reader.readexactly(len(self.secret))
            return hmac.compare_digest(given, self.secret)
        return False


def _started(tasks: set[asyncio.Task[Any]], work: Coroutine[None, None, Any]) -> asyncio.Task[Any]:
    tasks.add(task := asyncio.create_task(work))
    task.add_done_callback(tasks.discard)
    return task


async def _answer(app: ASGIApp, line: _Line, scope: Scope, first: Message | None) -> bool:
    """Whether the line can take another request. Once asked, the other side may yet answer."""
    arrived, is_asking = asyncio.Queue[Message](), False
    listening: asyncio.Task[None] | None = None
    if first:
        arrived.put_nowait(first)

    async def listen() -> None:
        """A task of its own, since `receive` may be cancelled in the middle of a message."""
        nonlocal is_asking
        while message := await line.get():
            is_asking = False
            arrived.put_nowait(message)
        arrived.put_nowait(_DISCONNECT)

    async def receive() -> Message:
        nonlocal is_asking, listening
        if arrived.empty() and not is_asking:
            is_asking, listening = True, listening or asyncio.create_task(listen())
            await line.put(_ASK)
        if (message := await arrived.get()) == _DISCONNECT:
            arrived.put_nowait(message)  # for every later call too
        return message

    try:
        await app(scope, receive, line.put_reply)
        await line.put(_END)
    finally:
        if listening:
            listening.cancel()
    return listening is None


class Relay:
    """One process's way to another's door. It keeps its lines, as opening one costs half a step."""

    def __init__(self, door: Door) -> None:
        self._door, self._idle = door, list[_Line]()

    async def __call__(
        self, scope: Scope, receive: Receive, send: Send, first: Message | None = None
    ) -> None:
        """`first` is the start of the body, if that has been received already."""
        line, fetches, is_reusable = await self._line(), list[asyncio.Task[None]](), False

        async def fetch() -> None:
            await line.put(await receive())

        try:
            await line.put((scope, first))
            while (message := await line.get()) != _END:
                if message is None:
                    raise Broken
                if message == _ASK:
                    fetches.append(asyncio.create_task(fetch()))
                else:
                    await send(message)
            is_reusable = not fetches and len(self._idle) < _MOST_IDLE
        finally:
            for each in fetches:
                each.cancel()
            if is_reusable:
                self._idle.append(line)
            else:
                line.close()

    async def _line(self) -> _Line:
        while self._idle:
            line = self._idle.pop()
            if not (line.reader.at_eof() or line.writer.is_closing()):
                return line
            line.close()
        line = _Line(*await asyncio.open_connection(*self._door.listener.getsockname()))
        line.writer.write(self._door.secret)
        return line
