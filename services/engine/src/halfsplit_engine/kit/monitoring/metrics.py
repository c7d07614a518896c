"""Prometheus metrics. No label holds anything that a caller chose."""

import hmac
from functools import cache

from prometheus_client import CONTENT_TYPE_LATEST, Counter, Gauge, Histogram, generate_latest
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response

_DURATION = Histogram(
    "halfsplit_request_duration_seconds",
    "From a request's arrival to the end of its reply.",
    ["method", "route", "status"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30),
)
IN_PROGRESS = Gauge("halfsplit_requests_in_progress", "Requests that are being answered.")
PROBLEMS = Counter("halfsplit_problems", "Refusals and failures, by their code.", ["code"])


@cache
def duration(method: str, route: str, status: int) -> Histogram:
    return _DURATION.labels(method, route, status)


def exposition(headers: Headers, token: str | None) -> Response:
    """Only for the token's holder, and never through a proxy, which adds X-Forwarded-For."""
    if token is None or "x-forwarded-for" in headers:
        return PlainTextResponse("Not found.", 404)
    given = headers.get("authorization", "")
    if not hmac.compare_digest(given.encode(), f"Bearer {token}".encode()):
        return PlainTextResponse("Send the metrics token.", 401, {"WWW-Authenticate": "Bearer"})
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
