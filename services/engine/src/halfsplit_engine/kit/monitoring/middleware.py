"""The outermost layer of a listening service. Every step passes it, so it does little."""

import logging
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPMethod

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from halfsplit_engine.contract.problems import PROBLEM_MEDIA_TYPE, Problem
from halfsplit_engine.kit.monitoring import metrics
from halfsplit_engine.kit.monitoring.logs import REQUEST_ID_HEADER, request_id

PROBLEM_CODE = "halfsplit.problem_code"  # where in the scope an error handler leaves it

logger = logging.getLogger(__name__)

_HEADER = REQUEST_ID_HEADER.encode()
_ID = re.compile(rb"[0-9a-f]{16}")
_METHODS = frozenset(HTTPMethod)
_UNROUTED = "other"  # the SPA's files, and addresses that lead nowhere
# Not logged when they succeed. The API's readiness probe asks the engine for /instruments.
_ROUTINE = {"/healthz", "/readyz", "/instruments", _UNROUTED}
_STOPPING = Problem(
    title="Service Unavailable", status=503, code="stopping", detail="This replica is stopping."
)


@dataclass
class Monitored:
    """Adds a request id, a log line and metrics. Only a route's template is recorded, because
    paths and query strings hold codes and tokens."""

    app: ASGIApp
    internal: bool  # Its caller is the API, whose request id it takes over.
    metrics_token: str | None
    is_stopping: Callable[[], bool]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
        elif scope["path"] == "/metrics":
            await metrics.exposition(Headers(scope=scope), self.metrics_token)(scope, receive, send)
        elif scope["path"] == "/readyz" and self.is_stopping():
            reply = JSONResponse(_STOPPING.model_dump(), 503, media_type=PROBLEM_MEDIA_TYPE)
            await reply(scope, receive, send)
        else:
            await self._observe(scope, receive, send)

    def _identify(self, scope: Scope) -> str:
        if self.internal:
            for name, value in scope["headers"]:
                if name == _HEADER and _ID.fullmatch(value):
                    return str(value.decode())
        return secrets.token_hex(8)

    async def _observe(self, scope: Scope, receive: Receive, send: Send) -> None:
        identity, status, began = self._identify(scope), 500, time.perf_counter()

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (_HEADER, identity.encode())]
            await send(message)

        previous = request_id.set(identity)
        metrics.IN_PROGRESS.inc()
        try:
            await self.app(scope, receive, send_with_id)
        except Exception:
            # The app has sent its 500, or the server will cut the unfinished reply off.
            logger.exception("The request failed.")
        finally:
            metrics.IN_PROGRESS.dec()
            _record(scope, status, time.perf_counter() - began)
            request_id.reset(previous)


def _record(scope: Scope, status: int, seconds: float) -> None:
    method = scope["method"] if scope["method"] in _METHODS else "OTHER"
    route = getattr(scope.get("route"), "path", _UNROUTED)
    metrics.duration(method, route, status).observe(seconds)
    milliseconds = round(1000 * seconds, 1)
    fields = {"method": method, "route": route, "status": status, "duration_ms": milliseconds}
    if code := scope.get(PROBLEM_CODE):
        metrics.PROBLEMS.labels(code).inc()
        fields["code"] = code
    if status >= 400 or route not in _ROUTINE:
        level = logging.ERROR if status >= 500 else logging.INFO
        logger.log(level, f"{method} {route} {status}", extra={"fields": fields})
