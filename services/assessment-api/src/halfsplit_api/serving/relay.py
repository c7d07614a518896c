"""Having another process of this server answer a request.

ASGI's own messages cross a loopback connection, and a body only as the answering side asks for it.
An HTTP client would send a whole upload before it heard the refusal, and costs as much as a step.
"""

import asyncio
import hmac
import pickle
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass
from typing import Any

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from halfsplit_api.serving.listening import FINISHING_SECONDS

_LENGTH_BYTES = 8
_GREETING_SECONDS = 10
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

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        line = _Line(*await asyncio.open_connection(*self.listener.getsockname()))
        fetches: list[asyncio.Task[None]] = []

        async def fetch() -> None:
            await line.put(await receive())

        try:
            line.writer.write(self.secret)
            await line.put(scope)
            while (message := await line.get()) != _END:
                if message is None:
                    raise Broken
                if message == _ASK:
                    fetches.append(asyncio.create_task(fetch()))
                else:
                    await send(message)
        finally:
            for each in fetches:
                each.cancel()
            line.close()

    @asynccontextmanager
    async def open_to(self, app: ASGIApp) -> AsyncIterator[None]:
        answering: set[asyncio.Task[None]] = set()

        def admit(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            answering.add(task := asyncio.create_task(self._answer(app, _Line(reader, writer))))
            task.add_done_callback(answering.discard)

        with closing(await asyncio.start_server(admit, sock=self.listener.dup(), backlog=2048)):
            try:
                yield
            finally:
                if answering:
                    await asyncio.wait(answering, timeout=FINISHING_SECONDS)

    async def _is_ours(self, line: _Line) -> bool:
        with suppress(OSError, EOFError):
            async with asyncio.timeout(_GREETING_SECONDS):
                given = await line.reader.readexactly(len(self.secret))
            return hmac.compare_digest(given, self.secret)
        return False

    async def _answer(self, app: ASGIApp, line: _Line) -> None:
        arrived, is_asking = asyncio.Queue[Message](), False

        async def listen() -> None:
            """A task of its own, since `receive` may be cancelled in the middle of a message."""
            nonlocal is_asking
            while message := await line.get():
                is_asking = False
                arrived.put_nowait(message)
            arrived.put_nowait(_DISCONNECT)

        async def receive() -> Message:
            nonlocal is_asking
            if arrived.empty() and not is_asking:
                is_asking = True
                await line.put(_ASK)
            if (message := await arrived.get()) == _DISCONNECT:
                arrived.put_nowait(message)  # for every later call too
            return message

        with closing(line):
            if await self._is_ours(line) and (scope := await line.get()):
                listening = asyncio.create_task(listen())
                try:
                    await app(scope, receive, line.put)
                    await line.put(_END)
                finally:
                    listening.cancel()
