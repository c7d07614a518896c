"""The router that every subject uses. Its routes limit the rate, and bound and check a body."""

from collections.abc import AsyncGenerator, Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic_core import from_json

from halfsplit_api.base.problems import ApiError, Problem
from halfsplit_api.base.web import rates, uploads
from halfsplit_api.base.web.files import TAKES_FILE

MAX_BODY_BYTES = 1024 * 1024


class CheckedRequest(Request):
    def __init__(self, request: Request, max_body: int) -> None:
        super().__init__(request.scope, request.receive)
        self._max_body = max_body

    async def stream(self) -> AsyncGenerator[bytes, None]:
        declared = self.headers.get("content-length", "")
        self._check(int(declared) if declared.isdecimal() else 0)
        size = 0
        async for chunk in super().stream():
            size += len(chunk)
            self._check(size)
            yield chunk

    def _check(self, size: int) -> None:
        if size > self._max_body:
            raise ApiError(413, "body_too_large", f"The body is over {self._max_body} bytes.")

    async def json(self) -> Any:
        # Unlike the standard parser, this refuses NaN, lone surrogates and very deep nesting.
        try:
            return from_json(await self.body(), allow_inf_nan=False)
        except ValueError as error:
            raise ApiError(422, "invalid_json", f"The body is not valid JSON: {error}.") from error


class CheckedRoute(APIRoute):
    max_body: int
    is_counted: bool

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        takes_file = (self.openapi_extra or {}).get("requestBody") == TAKES_FILE["requestBody"]

        async def handle_checked(request: Request) -> Response:
            if self.is_counted:
                await rates.admit(request.app.state.context, request)
            if not takes_file:
                return await handle(CheckedRequest(request, self.max_body))
            room = request.app.state.context.rooms.uploads
            async with uploads.taken_in_turn(request, room, self.max_body) as upload:
                return await handle(CheckedRequest(upload, self.max_body))

        return handle_checked


def _operation_id(route: APIRoute) -> str:
    return route.name


def make_router(tag: str, prefix: str = "/api/v1", max_body: int = MAX_BODY_BYTES) -> APIRouter:
    # Probes, which sit at the root, must never be refused.
    limits = {"max_body": max_body, "is_counted": prefix != ""}
    return APIRouter(
        prefix=prefix,
        tags=[tag],
        route_class=type("LimitedRoute", (CheckedRoute,), limits),
        generate_unique_id_function=_operation_id,
        responses={
            "4XX": {"model": Problem, "description": "Refused. Nothing was changed."},
            "5XX": {"model": Problem, "description": "A fault in the server. Try again."},
        },
    )
