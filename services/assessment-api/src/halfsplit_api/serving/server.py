"""Running a service until it is told to stop."""

import asyncio
import gc
import logging
import os
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import closing, suppress

import uvicorn
from starlette.types import ASGIApp
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from halfsplit_api import wiring
from halfsplit_api.access.first_run import service as first_run
from halfsplit_api.app import HEAVY_ROUTERS, create_app
from halfsplit_api.base import memory, replicas, uptime
from halfsplit_api.base.background import repeating
from halfsplit_api.base.context import Context
from halfsplit_api.base.jobs import running as jobs
from halfsplit_api.base.problems import CannotStart
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.base.web import builds
from halfsplit_api.base.web.pages import SPA_FOLDER
from halfsplit_api.catalogue.banks import unused_pictures
from halfsplit_api.operations import renewal
from halfsplit_api.operations.privacy import sweeping as retention
from halfsplit_api.operations.webhooks import sending as webhooks
from halfsplit_api.serving.crew import Crew, Others
from halfsplit_api.serving.dispatch import Dispatcher
from halfsplit_api.serving.listening import address_of, http_server, listen
from halfsplit_api.sessions import deadlines
from halfsplit_api.startup import open_context, prepare_database
from halfsplit_engine.kit.monitoring import logs
from halfsplit_engine.kit.monitoring.middleware import Monitored

logger = logging.getLogger(__name__)

Prelude = Callable[[Context], Awaitable[str]]

_BACK_OFFICE_NICENESS = 10


def _monitored(
    app: ASGIApp, settings: Settings, is_stopping: Callable[[], bool], internal: bool = False
) -> ASGIApp:
    token = settings.metrics_token.get_secret_value() if settings.metrics_token else None
    return Monitored(app, internal, token, is_stopping)


def _settle() -> None:
    """Once everything is imported."""
    gc.freeze()  # A full collection stops every thread, and imported code is never garbage.
    threadpool_limits(1)  # BLAS threads would fight the server for cores.


def _api(context: Context, is_stopping: Callable[[], bool]) -> ASGIApp:
    app = create_app(cors_origins=context.settings.cors_origins)
    app.state.context = context
    return _monitored(app, context.settings, is_stopping)


class _Worker:
    def __init__(self, context: Context, crew: Crew, member: int) -> None:
        self._context, self._crew, self._member = context, crew, member
        self._app = _api(context, self.is_stopping)
        self._server = http_server(
            Dispatcher(self._app, crew, member, HEAVY_ROUTERS), crew.settings
        )

    def is_stopping(self) -> bool:
        return self._server.should_exit

    async def serve(self, greeting: str | None = None) -> None:
        async with (
            repeating(uptime.keep, self._context, uptime.BEAT_SECONDS),
            repeating(memory.give_back, self._context, memory.SWEEP_SECONDS),
            self._crew.on_duty(self._member, self._app),
        ):
            _settle()
            if greeting:
                print(greeting, flush=True)
            await self._server.serve([self._crew.listener])


async def _serve_in_the_back_office(crew: Crew) -> None:
    crew.listener.close()
    if hasattr(os, "nice"):
        os.nice(_BACK_OFFICE_NICENESS)
    async with open_context(crew.settings) as context:
        context.uptime.follow()
        _settle()
        async with (
            repeating(jobs.keep_working, context, jobs.BEAT_SECONDS),
            repeating(renewal.sweep, context, renewal.SWEEP_SECONDS),
            repeating(memory.give_back, context, memory.SWEEP_SECONDS),
            repeating(retention.sweep, context, retention.SWEEP_SECONDS),
            repeating(unused_pictures.sweep, context, unused_pictures.SWEEP_SECONDS),
            repeating(webhooks.sweep, context, webhooks.SWEEP_SECONDS),
            crew.on_duty(crew.back_office, _api(context, lambda: False)),
        ):
            stop = asyncio.Event()
            loop = asyncio.get_running_loop()
            signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stop.set))
            await stop.wait()


async def _serve_as_another_worker(crew: Crew, member: int) -> None:
    async with open_context(crew.settings) as context:
        await _Worker(context, crew, member).serve()


def _serve_as_member(crew: Crew, member: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for worker 0, which then tells us.
    _set_up_process(crew.settings, "api" if crew.settings.engine_url else "all")
    is_worker = member != crew.back_office
    work = _serve_as_another_worker(crew, member) if is_worker else _serve_in_the_back_office(crew)
    try:
        _run(work)
    except Exception:  # multiprocessing would print its message, which may quote a value.
        logger.exception("The %s failed.", crew.name(member))
        sys.exit(1)


def _invitation(context: Context, address: str) -> str:
    if not context.settings.print_setup_link:
        return "There is no administrator yet. Run `halfsplit setup-link`."
    link = first_run.link(context, context.settings.origin(address))
    return f"Create the first administrator with this one-time link:\n  {link}"


async def _serve_as_first_worker(
    crew: Crew, others: Others, keys: Keys, address: str, prelude: Prelude | None
) -> None:
    async with open_context(crew.settings, keys) as context, replicas.announced(context):
        await builds.keep(context, SPA_FOLDER)
        lines = [f"Halfsplit is running at {address}"]
        if prelude:
            lines.append(await prelude(context))
        if await first_run.is_needed(context):
            lines.append(_invitation(context, address))
        worker = _Worker(context, crew, 0)
        watching = asyncio.create_task(others.keep_running(worker.is_stopping))
        try:
            async with repeating(deadlines.close_overdue, context, deadlines.SWEEP_SECONDS):
                await worker.serve("\n".join(lines))
        finally:
            watching.cancel()
            await asyncio.to_thread(others.close)  # while this server is still announced


def _serve_api(
    settings: Settings, host: str, port: int, workers: int, prelude: Prelude | None
) -> None:
    crew = Crew.of(settings, listen(host, port), workers)
    keys = asyncio.run(prepare_database(settings))
    if not settings.engine_url:
        wiring.session_engine()  # imported once for all
    gc.freeze()  # A collection would copy the pages that the processes share.
    with closing(Others(crew, _serve_as_member)) as others:
        _run(_serve_as_first_worker(crew, others, keys, address_of(host, crew.listener), prelude))


async def _serve_internal(settings: Settings, host: str, port: int, only: wiring.Internal) -> None:
    if settings.service_token is None:
        raise CannotStart(f"A separate {only} service needs HALFSPLIT_SERVICE_TOKEN.")
    listener = listen(host, port)
    app = wiring.internal_app(only, settings.service_token.get_secret_value())
    monitored = _monitored(app, settings, lambda: server.should_exit, internal=True)
    server: uvicorn.Server = http_server(monitored, settings)
    _settle()
    print(f"The {only} service is running at {address_of(host, listener)}", flush=True)
    await server.serve([listener])


def _set_up_process(settings: Settings, service: str) -> None:
    logs.configure(service, settings.log_format, settings.log_level)
    memory.share_between_threads()
    # Uvicorn raises the signal again once requests have drained. Unwind then, rather than die.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A request takes the interpreter back from a busy thread many times over.
    sys.setswitchinterval(0.0005)


def _run(work: Coroutine[None, None, None]) -> None:
    loop_factory = uvicorn.Config("", log_config=None).get_loop_factory()
    with asyncio.Runner(loop_factory=loop_factory) as runner, suppress(KeyboardInterrupt):
        runner.run(work)


def serve(
    settings: Settings,
    host: str,
    port: int,
    only: str | None = None,
    workers: int = 1,
    prelude: Prelude | None = None,
) -> None:
    _set_up_process(settings, only or "all")
    if only == "api" and not (settings.engine_url and settings.reporting_url):
        raise CannotStart("--only api needs HALFSPLIT_ENGINE_URL and HALFSPLIT_REPORTING_URL.")
    match only:
        case "engine" | "reporting" if workers > 1:
            raise CannotStart(f"--workers is for the API. Start more {only} services instead.")
        case "engine" | "reporting":
            _run(_serve_internal(settings, host, port, only))
        case _:
            _serve_api(settings, host, port, workers, prelude)
