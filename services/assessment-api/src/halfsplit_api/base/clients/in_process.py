"""Reaching an internal service that runs in this process."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

import httpx
from starlette.types import Message, Receive, Scope, Send

STREAMED = "halfsplit.streamed"  # the request extension that asks for a reply as it is written


class _Reply(httpx.AsyncByteStream):
    def __init__(self, messages: asyncio.Queue[Message | None], call: asyncio.Task[Any]) -> None:
        self._messages, self._call = messages, call

    async def next_message(self) -> Message | None:
        if (message := await self._messages.get()) is None:
            await self._call  # raises what the service raised
        return message

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while message := await self.next_message():
            yield message.get("body", b"")

    async def aclose(self) -> None:
        self._call.cancel()
        await asyncio.wait([self._call])


class InProcessTransport(httpx.ASGITransport):
    """httpx's own transport holds a reply back until it is whole, which would hide progress."""

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        if STREAMED not in request.extensions:
            return await super().handle_async_request(request)
        messages: asyncio.Queue[Message | None] = asyncio.Queue()

        async def tapped(scope: Scope, receive: Receive, send: Send) -> None:
            async def tap(message: Message) -> None:
                messages.put_nowait(message)
                await send({**message, "body": b""})

            await self.app(scope, receive, tap)

        call = asyncio.create_task(httpx.ASGITransport(tapped).handle_async_request(request))
        call.add_done_callback(lambda _: messages.put_nowait(None))
        reply = _Reply(messages, call)
        try:
            start = await reply.next_message()
        except asyncio.CancelledError:
            await reply.aclose()
            raise
        assert start
        return httpx.Response(start["status"], headers=start["headers"], stream=reply)
