"""Routes whose body may hold a whole bank."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import Request, Response
from fastapi.routing import APIRoute

from halfsplit_engine.contract import large_json


class _Request(Request):
    async def json(self) -> Any:
        body = await self.body()
        if len(body) < large_json.LARGE_BYTES:
            return await super().json()
        return await asyncio.to_thread(large_json.parse, body)


class LargeBodyRoute(APIRoute):
    """Parses a large body off the event loop."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_large(request: Request) -> Response:
            return await handle(_Request(request.scope, request.receive))

        return handle_large
