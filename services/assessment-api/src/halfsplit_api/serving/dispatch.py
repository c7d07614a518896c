"""Which process of the server answers a request. Each can answer any, and does if it must."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import APIRouter
from fastapi.routing import APIRoute
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from halfsplit_api.base.problems import Unavailable
from halfsplit_api.base.web.headers import API_HEADERS
from halfsplit_api.serving.crew import Crew
from halfsplit_api.serving.relay import Broken, Relay
from halfsplit_engine.contract.problems import PROBLEM_MEDIA_TYPE
from halfsplit_engine.kit.monitoring import metrics

logger = logging.getLogger(__name__)

_STEP = re.compile(r"/api/v1/sessions/([0-9a-f]{8})[^/]*/steps/\d+")


def _requests_for(routers: Sequence[APIRouter]) -> re.Pattern[str]:
    routes = [it for router in routers for it in router.routes if isinstance(it, APIRoute)]
    requests = (f"{method} {route.path}" for route in routes for method in route.methods or ())
    return re.compile("|".join(re.sub(r"{[^}]+}", "[^/]+", each) for each in requests))


class Dispatcher:
    def __init__(self, app: ASGIApp, crew: Crew, worker: int, heavy: Sequence[APIRouter]) -> None:
        self._app, self._crew, self._worker, self._heavy = app, crew, worker, _requests_for(heavy)
        self._relays = [Relay(door) for door in crew.doors]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
        elif scope["path"] == "/metrics":
            await self._gather_metrics(scope, receive, send)
        elif (member := self._member_for(scope)) == self._worker:
            await self._app(scope, receive, send)
        else:
            await self._pass(member, scope, receive, send)

    def _member_for(self, scope: Scope) -> int:
        crew = self._crew
        if step := _STEP.fullmatch(scope["path"]):
            # A device keeps its connection, so most steps arrive where the first one did.
            place = int(step[1], 16) % len(crew.holders)
            if not (holder := crew.holders[place]) or not crew.is_ready[holder - 1]:
                holder = crew.holders[place] = self._worker + 1
            return int(holder) - 1
        is_heavy = self._heavy.fullmatch(f"{scope['method']} {scope['path']}")
        return crew.back_office if is_heavy and crew.is_ready[crew.back_office] else self._worker

    async def _pass(self, member: int, scope: Scope, receive: Receive, send: Send) -> None:
        has_begun = False

        async def forward(message: Message) -> None:
            nonlocal has_begun
            has_begun = True
            await send(message)

        # A step is short, so it goes along at once. An upload waits until it is wanted.
        first = None if member == self._crew.back_office else await receive()
        try:
            await self._relays[member](scope, receive, forward, first)
        except Broken:
            logger.error("The %s ended in the middle of a request.", self._crew.name(member))
            if not has_begun:  # Otherwise the server cuts the unfinished reply off.
                problem = Unavailable("worker").problem.model_dump()
                reply = JSONResponse(problem, 503, API_HEADERS, PROBLEM_MEDIA_TYPE)
                await reply(scope, receive, send)

    async def _gather_metrics(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Each process checks the token, and gives its own."""
        crew, texts = self._crew, {}
        for member, relay in enumerate(self._relays):
            if crew.is_ready[member]:
                reply = _Kept()
                await relay(scope, receive, reply.send)
                if reply.status != 200:
                    await self._app(scope, receive, send)
                    return
                texts[crew.name(member)] = reply.body.decode()
        apart = scope["query_string"] == b"by=process"
        await metrics.of_processes(texts, apart)(scope, receive, send)


@dataclass
class _Kept:
    status: int = 0
    body: bytes = b""

    async def send(self, message: Message) -> None:
        self.status = message.get("status", self.status)
        self.body += message.get("body", b"")
