"""The router that every subject uses. Its routes limit rates, check bodies and act once."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute

from halfsplit_api.base.web import idempotency, rates, uploads
from halfsplit_api.base.web.bodies import CheckedRequest, Expected
from halfsplit_api.base.web.files import TAKES_FILE

MAX_BODY_BYTES = 1024 * 1024

# Each may refuse a request to any route, before its body is read.
GATES: list[Callable[[Request], Awaitable[None]]] = []


class CheckedRoute(APIRoute):
    max_body: int
    is_counted: bool
    creates: bool

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        # Every POST, so that a new route cannot forget it. A preview changes nothing.
        self.creates &= "POST" in options["methods"] and not path.endswith("preview")
        if self.creates:
            endpoint = idempotency.once(endpoint)
            options["dependencies"] = [*options["dependencies"], Depends(idempotency.key_header)]
        super().__init__(path, endpoint, **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        expected = Expected(
            self.max_body,
            schema=self.body_field.field_info.annotation if self.body_field else Any,
            takes_file=(self.openapi_extra or {}).get("requestBody") == TAKES_FILE["requestBody"],
            has_caller=any(need.name == "caller" for need in self.dependant.dependencies),
        )

        async def respond(request: Request) -> Response:
            checked = CheckedRequest(request, expected)
            if self.creates and idempotency.HEADER in request.headers:
                return await idempotency.respond(checked, handle)
            return await handle(checked)

        async def handle_checked(request: Request) -> Response:
            if self.is_counted:
                await rates.admit(request.app.state.context, request)
            for gate in GATES:
                await gate(request)
            if not expected.takes_file:
                return await respond(request)
            room = request.app.state.context.rooms.uploads
            async with uploads.taken_in_turn(request, room, self.max_body) as upload:
                return await respond(upload)

        return handle_checked


def _operation_id(route: APIRoute) -> str:
    return route.name


def make_router(
    tag: str, prefix: str = "/api/v1", max_body: int = MAX_BODY_BYTES, creates: bool = True
) -> APIRouter:
    # Probes, which sit at the root, must never be refused.
    limits = {"max_body": max_body, "is_counted": prefix != "", "creates": creates}
    return APIRouter(
        prefix=prefix,
        tags=[tag],
        route_class=type("LimitedRoute", (CheckedRoute,), limits),
        generate_unique_id_function=_operation_id,
        responses={
            "4XX": {"description": "Refused. Nothing was changed."},
            "5XX": {"description": "A fault in the server. Try again."},
        },
    )
