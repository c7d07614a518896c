"""The engine's worker process, reached in this process and over loopback."""

import asyncio
import os
from contextlib import asynccontextmanager

import httpx
import numpy as np
import pytest
from scipy.special import expit

from halfsplit_api.base.clients.engine import EngineClient
from halfsplit_api.base.clients.in_process import InProcessTransport
from halfsplit_api.base.clients.jobs import EngineBusy, try_job
from halfsplit_api.base.problems import ApiError
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.instruments.quiz.hybrid import TrainingRequest, TrainingResult
from halfsplit_engine.contract.jobs import Part, read_parts
from halfsplit_engine.jobs import routes
from halfsplit_engine.service.app import create_app
from tests.api.clinic import bearer
from tests.api.loopback import on_loopback

NOBODY = [Part("request", b'{"people": []}')]


@asynccontextmanager
async def reach(how):
    app, options = create_app("secret"), {"headers": bearer("secret"), "trust_env": False}
    if how == "in_process":
        transport = InProcessTransport(app)
        yield EngineClient(httpx.AsyncClient(transport=transport, base_url="http://e", **options))
    else:
        async with on_loopback(app) as url, httpx.AsyncClient(base_url=url, **options) as http:
            http.timeout = 60
            yield EngineClient(http)


async def until(condition):
    async with asyncio.timeout(120):
        while not (found := condition()):  # noqa: ASYNC110 - no event tells of these
            await asyncio.sleep(0.01)
    return found


async def begin(engine, parts=NOBODY):
    job = asyncio.create_task(try_job(engine, "train-hybrid", parts))
    return job, await until(lambda: routes.running.get("train-hybrid"))


@pytest.mark.parametrize("size", [1, 7, 1000])
async def test_parts_come_back_whole_however_the_stream_is_cut(size):
    parts = [Part("a", b"two\nlines 3\n"), Part("waiting"), Part("b", bytes(range(256)))]
    stream = b"".join(part.head + part.data for part in parts)

    async def chunks():
        for start in range(0, len(stream), size):
            yield stream[start : start + size]

    assert [part async for part in read_parts(chunks())] == parts


async def test_one_job_runs_at_a_time_at_low_priority_while_the_engine_keeps_serving(monkeypatch):
    monkeypatch.setattr(routes, "_SILENCE_SECONDS", 0.05)
    rng = np.random.default_rng(0)
    two_skills = rng.random((120, 12)) < expit(rng.normal(0, 3, (120, 2))[:, np.arange(12) % 2])
    people = [{f"q{n}": right for n, right in enumerate(row)} for row in two_skills.tolist()]
    parts = [Part("request", TrainingRequest(people=people).model_dump_json().encode())]
    async with reach("over_http") as engine:
        job, worker = await begin(engine, parts)
        await until(lambda: os.getpriority(os.PRIO_PROCESS, worker.pid) >= min(os.nice(0) + 10, 19))
        with pytest.raises(EngineBusy):
            await try_job(engine, "train-hybrid", parts)
        assert await engine.instruments()
        assert not job.done()
        results = await job
    result = formats.read(TrainingResult, results["result"])
    assert (result.enabled, len(result.network.question_ids)) == (True, 12)
    assert "waiting" in results


@pytest.mark.parametrize("how", ["in_process", "over_http"])
async def test_a_worker_ends_when_its_caller_leaves_and_its_death_is_reported(how):
    async with reach(how) as engine:
        job, worker = await begin(engine)
        job.cancel()
        await until(lambda: not routes.running)
        assert worker.returncode < 0

        job, worker = await begin(engine)
        worker.kill()
        with pytest.raises(ApiError, match="no result"):
            await job


async def test_a_job_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(routes, "MAX_JOB_SECONDS", 0)
    async with reach("in_process") as engine:
        with pytest.raises(ApiError, match="was stopped after"):
            await try_job(engine, "train-hybrid", NOBODY)
    assert not routes.running


async def test_an_invalid_request_is_refused_with_its_place():
    async with reach("in_process") as engine:
        with pytest.raises(ApiError, match=r"people\.0\.q"):
            await try_job(engine, "train-hybrid", [Part("request", b'{"people": [{"q": 2}]}')])
