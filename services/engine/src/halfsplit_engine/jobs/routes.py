"""Starting a worker and passing its parts on. `contract.jobs` describes the protocol."""

import asyncio
import os
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.responses import StreamingResponse

from halfsplit_engine.contract.jobs import (
    MAX_JOB_BYTES,
    Calibratable,
    JobKind,
    JobRefusal,
    Part,
    read_head,
)
from halfsplit_engine.contract.problems import Problem
from halfsplit_engine.instruments.registry import INSTRUMENTS
from halfsplit_engine.instruments.shared.recalibration import can_recalibrate

MAX_JOB_SECONDS = 3600
_SILENCE_SECONDS = 5  # then a `waiting` part tells the caller, and any proxy, that we are alive
_CHUNK = 256 * 1024
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_PARTS: dict[str, Any] = {
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
}

ROUTER = APIRouter(max_body_size=MAX_JOB_BYTES)

running: dict[JobKind, Process | None] = {}


async def _spawn(kind: JobKind) -> Process:
    # It reads users' files, and needs none of our secrets.
    inherited = {name: value for name, value in os.environ.items() if "HALFSPLIT_" not in name}
    command = [sys.executable, "-P", "-m", "halfsplit_engine.jobs.worker", kind]
    return await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, env=inherited | _ONE_THREAD
    )


async def _feed(worker: Process, body: list[bytes]) -> None:
    assert worker.stdin
    with suppress(ConnectionError):  # It has died, which its output shows.
        for chunk in [*body, Part("end").head]:
            worker.stdin.write(chunk)
            await worker.stdin.drain()


async def _worker(kind: JobKind, request: Request) -> AsyncIterator[Process]:
    """One of each kind at a time. It lives until the reply ends or its reader leaves."""
    body = [chunk async for chunk in request.stream()]
    if kind in running:
        raise HTTPException(429, "Another job of this kind is running.")
    running[kind] = None
    try:
        worker = running[kind] = await _spawn(kind)
        feeding = asyncio.create_task(_feed(worker, body))
        try:
            yield worker
        finally:
            feeding.cancel()
            with suppress(ProcessLookupError):
                worker.kill()
            assert worker.stdin
            worker.stdin.close()
            await worker.communicate()
    finally:
        del running[kind]


async def _output(worker: Process) -> AsyncIterator[bytes]:
    assert worker.stdout
    deadline = time.monotonic() + MAX_JOB_SECONDS
    while time.monotonic() < deadline:
        try:
            head = await asyncio.wait_for(worker.stdout.readline(), _SILENCE_SECONDS)
        except TimeoutError:
            yield Part("waiting").head
            continue
        if not head:
            return
        yield head
        _, size = read_head(head)
        while size and (chunk := await worker.stdout.read(min(size, _CHUNK))):
            size -= len(chunk)
            yield chunk
    detail = f"The fit was stopped after {MAX_JOB_SECONDS // 60} minutes. Give it fewer answers."
    refusal = Part("refused", JobRefusal(code="too_slow", detail=detail).model_dump_json().encode())
    yield refusal.head + refusal.data


@ROUTER.post(
    "/jobs/{kind}",
    response_class=StreamingResponse,
    responses={200: _PARTS, 429: {"model": Problem}},
    openapi_extra={"requestBody": _PARTS},
)
async def run_job(worker: Annotated[Process, Depends(_worker)]) -> StreamingResponse:
    return StreamingResponse(_output(worker), media_type="application/octet-stream")


@ROUTER.get("/calibratable")
def list_calibratable() -> list[Calibratable]:
    return [
        Calibratable(instrument=name, takes_files=instrument.calibrates_from_files)
        for name, instrument in INSTRUMENTS.items()
        if can_recalibrate(name)
    ]
