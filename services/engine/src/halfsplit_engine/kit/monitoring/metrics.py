"""Prometheus metrics. No label holds anything that a caller chose."""

import hmac
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    Counter,
    Gauge,
    Histogram,
    Metric,
    generate_latest,
)
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector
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
_NOT_ADDED = ("_created", "_start_time_seconds", "_max_fds", "_info")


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


@dataclass
class _Families(Collector):
    by_name: dict[str, Metric]

    def collect(self) -> Iterable[Metric]:
        return self.by_name.values()


def of_processes(expositions: Mapping[str, str], apart: bool) -> Response:
    """One reply for a server of several processes: their totals, or each under a label."""
    families: dict[str, Metric] = {}
    values: dict[tuple[str, str, tuple[tuple[str, str], ...]], float] = {}
    for process, text in expositions.items():
        for own in text_string_to_metric_families(text):
            families.setdefault(own.name, Metric(own.name, own.documentation, own.type))
            for sample in own.samples:
                labels = sample.labels | ({"process": process} if apart else {})
                key = own.name, sample.name, tuple(labels.items())
                if key not in values or not sample.name.endswith(_NOT_ADDED):
                    values[key] = values.get(key, 0) + sample.value
    for (family, name, pairs), value in values.items():
        families[family].add_sample(name, dict(pairs), value)
    return Response(generate_latest(_Families(families)), media_type=CONTENT_TYPE_LATEST)
