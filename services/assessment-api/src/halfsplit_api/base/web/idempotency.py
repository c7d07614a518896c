"""`Idempotency-Key`: a POST that is sent again creates nothing, and gets the first reply.

A route does nothing for this. Its first transaction also claims the key, so of two requests at
once, on any replicas, one is rolled back and waits for the other's reply.
"""

import asyncio
import hashlib
import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from datetime import timedelta
from functools import wraps
from typing import Annotated, Any
from uuid import UUID

from fastapi import Header, HTTPException, Response
from pydantic import BaseModel
from sqlalchemy import RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.problems import ApiError, Unavailable
from halfsplit_api.base.storage import replies
from halfsplit_api.base.storage.database import AROUND_WRITES, Transaction
from halfsplit_api.base.web.bodies import CheckedRequest

HEADER = "Idempotency-Key"
REPLAYED = "Idempotent-Replayed"
# How long a repeat waits for the first request, whose replica may have died.
PATIENCE = timedelta(seconds=30)
# With no token, the key is all that keeps one caller's reply from another.
_SHORTEST_WITHOUT_TOKEN = 16
_ID = re.compile(rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")

Endpoint = Callable[..., Awaitable[Any]]


async def key_header(
    _key: Annotated[
        str,
        Header(
            alias=HEADER,
            min_length=1,
            max_length=255,
            default_factory=str,
            description="A random text, such as a UUID. For 24 hours, the same request with the "
            "same key creates nothing and gets the first reply.",
        ),
    ],
) -> None:
    """Checks the header, and puts it into the spec."""


class _Taken(Exception):
    """Another request has this key."""


class _Reply(BaseModel):
    status: int
    headers: list[tuple[str, str]]
    body: str


class _Claim:
    def __init__(self, request: CheckedRequest) -> None:
        self.request = request
        self.context: Context = request.app.state.context
        self.entry: replies.Entry | None = None  # once the caller is known
        self.is_held = False
        self.about: set[UUID] = set()

    async def run(self, endpoint: Endpoint, arguments: dict[str, Any]) -> Any:
        caller_id = getattr(arguments.get("caller"), "id", None)
        self.about |= {each for each in (caller_id, *arguments.values()) if isinstance(each, UUID)}
        self.entry = entry = await _entry_for(self.context, self.request, caller_id)
        if await replies.find(self.context, entry):
            raise _Taken
        task = asyncio.current_task()

        @asynccontextmanager
        async def claiming(transaction: Transaction) -> AsyncIterator[AsyncConnection]:
            # A task that this request starts inherits the variable, and may work for others.
            claims = not self.is_held and asyncio.current_task() is task
            async with transaction as connection:
                if claims and not await replies.begin(self.context, connection, entry):
                    raise _Taken
                yield connection
            self.is_held |= claims

        earlier = AROUND_WRITES.set(claiming)
        try:
            return await endpoint(**arguments)
        except Exception as error:
            is_refusal = isinstance(error, HTTPException) and error.status_code < 500
            if self.is_held:
                # After a fault, the record may well exist.
                with suppress(Unavailable):
                    await replies.give_up(self.context, entry, frees_key=is_refusal)
            elif is_refusal and await replies.find(self.context, entry):
                raise _Taken from None  # such as a code that its twin has just taken
            raise
        finally:
            AROUND_WRITES.reset(earlier)

    async def keep(self, response: Response) -> None:
        if (entry := self.entry) is None:
            return
        body = bytes(response.body)
        headers = response.headers.items()
        reply = _Reply(status=response.status_code, headers=headers, body=body.decode("latin-1"))
        about = self.about | {UUID(each.decode()) for each in _ID.findall(body)}
        with suppress(Unavailable):  # The record exists, and this caller must hear so.
            async with self.context.database.write() as connection:
                if not (self.is_held or await replies.begin(self.context, connection, entry)):
                    raise _Taken
                stored = reply.model_dump_json().encode()
                await replies.keep(self.context, connection, entry, stored, about)


_CLAIM: ContextVar[_Claim | None] = ContextVar("claim", default=None)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


async def _entry_for(
    context: Context, request: CheckedRequest, caller_id: UUID | None
) -> replies.Entry:
    if request.parsed is not None:
        content = _digest(json.dumps(request.parsed, sort_keys=True).encode())
    elif request.expected.takes_file:
        content = await in_bulk(_digest, await request.body())
    else:
        content = ""
    key, asked = request.headers[HEADER], f"{sorted(request.query_params.multi_items())} {content}"
    # A user's token changes as it is refreshed. Other tokens stand for their holders.
    caller = caller_id or (
        request.headers.get("authorization") if request.expected.has_caller else None
    )
    if caller is None and len(key) < _SHORTEST_WITHOUT_TOKEN:
        detail = f"{HEADER} needs {_SHORTEST_WITHOUT_TOKEN} or more random characters here."
        raise ApiError(422, "invalid_request", detail)
    scope, blind = (caller or asked, request.url.path, key), context.keys.blind
    return replies.Entry(
        id=blind("reply", *scope),
        request=blind("reply to", *scope, asked),
        secret=blind("reply secret", *scope, asked),
    )


def _is_awaited(context: Context, row: RowMapping) -> bool:
    return bool(row["awaited"] and abs(context.now() - row["created_at"]) < PATIENCE)


async def _first_reply(context: Context, entry: replies.Entry) -> Response | None:
    """None if the first request was refused after all."""
    pause = 0.01
    while row := await replies.find(context, entry):
        if row["request"] not in (None, entry.request):
            detail = f"This {HEADER} was used for a different request. Use a new one."
            raise ApiError(422, "idempotency_key_reused", detail)
        if row["reply"]:
            reply = _Reply.model_validate_json(replies.opened(context, entry, row["reply"]))
            response = Response(reply.body.encode("latin-1"), reply.status, {REPLAYED: "true"})
            for name, value in reply.headers:
                if name != "content-length":
                    response.headers.append(name, value)
            return response
        if not _is_awaited(context, row):
            detail = (
                f"A request with this {HEADER} has changed the records, and its reply was lost or "
                "erased. Look for the record before you send it with a new key."
            )
            raise ApiError(409, "already_done", detail)
        await asyncio.sleep(pause)
        pause = min(2 * pause, 0.5)
    return None


def once(endpoint: Endpoint) -> Endpoint:
    """Runs after a route's dependencies, so only a caller who is still let in gets a reply."""

    @wraps(endpoint)
    async def run_once(**arguments: Any) -> Any:
        claim = _CLAIM.get()
        return await (claim.run(endpoint, arguments) if claim else endpoint(**arguments))

    return run_once


async def respond(
    request: CheckedRequest, handle: Callable[[CheckedRequest], Awaitable[Response]]
) -> Response:
    """`handle` leads to an endpoint that is wrapped in `once`."""
    while True:
        earlier = _CLAIM.set(claim := _Claim(request))
        try:
            await claim.keep(response := await handle(request))
            return response
        except _Taken:
            if claim.entry and (first := await _first_reply(claim.context, claim.entry)):
                return first
        finally:
            _CLAIM.reset(earlier)


def concerns(subject_id: UUID) -> None:
    """Ties the reply to a record whose id it may not show, so that both are erased together."""
    if claim := _CLAIM.get():
        claim.about.add(subject_id)
