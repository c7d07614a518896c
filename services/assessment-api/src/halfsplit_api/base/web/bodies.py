"""A request's body: bounded, and checked without holding up other people's steps."""

import asyncio
import time
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from halfsplit_api.base.problems import ApiError
from halfsplit_api.base.web.errors import as_api_error
from halfsplit_engine.contract.caching import cached_property

MAX_VALUES = 200_000
# Above any step. A body with more waits for its turn.
_FEW_VALUES = 2_000
_FEW_FAULTS = 100
_FIRST_FAULTS_BYTES = 8_000


@dataclass(frozen=True)
class Expected:
    """What a route takes."""

    max_body: int
    schema: Any
    takes_file: bool
    has_caller: bool

    @cached_property
    def adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.schema)


class CheckedRequest(Request):
    def __init__(self, request: Request, expected: Expected) -> None:
        super().__init__(request.scope, request.receive)
        self.expected = expected
        self.parsed: Any = None

    async def stream(self) -> AsyncGenerator[bytes, None]:
        declared = self.headers.get("content-length", "")
        self._check(int(declared) if declared.isdecimal() else 0)
        size = 0
        async for chunk in super().stream():
            size += len(chunk)
            self._check(size)
            yield chunk

    def _check(self, size: int) -> None:
        if size > (most := self.expected.max_body):
            raise ApiError(413, "body_too_large", f"The body is over {most} bytes.")

    async def json(self) -> Any:
        body = await self.body()
        values = sum(map(body.count, (b",", b"[", b"{")))  # or fewer, as texts hold these too
        if values > MAX_VALUES:
            raise ApiError(413, "body_too_large", f"The body has over {MAX_VALUES} values.")
        self.parsed = _parsed(body) if values <= _FEW_VALUES else await self._in_turn(body)
        return self.parsed

    async def _in_turn(self, body: bytes) -> Any:
        """A thread would not help, since neither parser nor validator lets another one run."""
        async with self.app.state.context.rooms.long_bodies:
            began = time.monotonic()
            parsed, faults = _checked(body, self.expected.adapter)
            await asyncio.sleep(2 * (time.monotonic() - began))
        if faults:
            raise as_api_error(RequestValidationError(faults))
        return parsed


def _parsed(body: bytes) -> Any:
    # Unlike the standard parser, this refuses NaN, lone surrogates and very deep nesting.
    try:
        return from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise ApiError(422, "invalid_json", f"The body is not valid JSON: {error}.") from error


def _checked(body: bytes, adapter: TypeAdapter[Any]) -> tuple[Any, list[dict[str, Any]]]:
    """The body, or the first of its many faults. FastAPI would take long to list them all."""
    parsed = _parsed(body)
    try:
        adapter.validate_python(parsed)
    except ValidationError as error:
        if error.error_count() > _FEW_FAULTS:
            listed = error.json(include_url=False, include_context=False, include_input=False)
            first = from_json(listed[:_FIRST_FAULTS_BYTES], allow_partial=True)[:-1]
            whole = [{"loc": [], "type": "too_many_faults", "msg": "It has too many faults"}]
            return None, [each | {"loc": ["body", *each["loc"]]} for each in first or whole]
    return parsed, []
