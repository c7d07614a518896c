"""Running a fit in the engine's worker process."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress

import httpx

from halfsplit_api.base.clients.engine import EngineClient
from halfsplit_api.base.clients.in_process import STREAMED
from halfsplit_api.base.problems import ApiError, Unavailable
from halfsplit_engine.contract.jobs import JobKind, JobProgress, JobRefusal, Part, read_parts
from halfsplit_engine.kit.monitoring.logs import REQUEST_ID_HEADER, request_id

logger = logging.getLogger(__name__)

_CHUNK = 256 * 1024
_BUSY_SECONDS = 5


class EngineBusy(Exception):
    """It is running another job of this kind."""


async def _body(parts: Sequence[Part]) -> AsyncIterator[bytes]:
    for part in parts:
        yield part.head
        for start in range(0, len(part.data), _CHUNK):
            yield part.data[start : start + _CHUNK]
            await asyncio.sleep(0)  # In one process nothing else would let a step in.


async def run_job(
    engine: EngineClient,
    kind: JobKind,
    parts: Sequence[Part],
    on_progress: Callable[[JobProgress], None] = lambda progress: None,
) -> dict[str, bytes]:
    """Waits its turn, since another replica's job may have the engine."""
    while True:
        with suppress(EngineBusy):
            return await try_job(engine, kind, parts, on_progress)
        await asyncio.sleep(_BUSY_SECONDS)


async def try_job(
    engine: EngineClient,
    kind: JobKind,
    parts: Sequence[Part],
    on_progress: Callable[[JobProgress], None] = lambda progress: None,
) -> dict[str, bytes]:
    """The results, by name. Cancelling this call ends the worker."""
    results = {}
    try:
        async with engine.http.stream(
            "POST",
            f"/jobs/{kind}",
            content=_body(parts),
            headers={REQUEST_ID_HEADER: request_id.get()},
            extensions={STREAMED: True},
        ) as reply:
            if reply.status_code == 429:
                raise EngineBusy
            # Read to the very end, by when the engine is free for the next job.
            async for name, data in read_parts(reply.raise_for_status().aiter_raw()):
                if name == "progress":
                    on_progress(JobProgress.model_validate_json(data))
                else:
                    results[name] = data
    except httpx.HTTPError as error:
        logger.error("The engine did not finish a %s job: %r", kind, error)
        raise Unavailable("engine") from error
    if "refused" in results:
        refusal = JobRefusal.model_validate_json(results["refused"])
        raise ApiError(422, refusal.code, refusal.detail)
    if "end" not in results:
        detail = "The fit ended with no result, by a fault or for lack of memory. See the log."
        raise ApiError(500, "fit_failed", detail)
    return results
