"""Running a service until it is told to stop."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress

import uvicorn
from fastapi import FastAPI
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from halfsplit_api import wiring
from halfsplit_api.access.first_run import service as first_run
from halfsplit_api.app import create_app
from halfsplit_api.base import memory, replicas, uptime
from halfsplit_api.base.background import repeating
from halfsplit_api.base.context import Context
from halfsplit_api.base.jobs import running as jobs
from halfsplit_api.base.problems import CannotStart
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.web import builds
from halfsplit_api.base.web.pages import SPA_FOLDER
from halfsplit_api.catalogue.banks import unused_pictures
from halfsplit_api.operations import renewal
from halfsplit_api.operations.privacy import sweeping as retention
from halfsplit_api.operations.webhooks import sending as webhooks
from halfsplit_api.sessions import deadlines
from halfsplit_api.startup import open_context
from halfsplit_engine.kit.monitoring import logs
from halfsplit_engine.kit.monitoring.middleware import Monitored

Prelude = Callable[[Context], Awaitable[str]]

_BACKLOG = 2048


def _listen(host: str, port: int) -> tuple[socket.socket, str]:
    """Bound before any link is printed, so that the link never leads to another program."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        raise CannotStart(
            f"Cannot listen on {host} port {port}: {error.strerror}. Choose another with --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    shown = f"[{shown}]" if family == socket.AF_INET6 else shown
    return listener, f"http://{shown}:{listener.getsockname()[1]}"


async def _run(
    app: FastAPI, settings: Settings, listener: socket.socket, greeting: str, internal: bool = False
) -> None:
    token = settings.metrics_token.get_secret_value() if settings.metrics_token else None
    config = uvicorn.Config(
        Monitored(app, internal, token, is_stopping=lambda: server.should_exit),
        log_config=None,
        access_log=False,  # A search puts a test-taker's code in the query string.
        server_header=False,
        ws="none",
        backlog=_BACKLOG,
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_keep_alive=75,  # Longer than clients and proxies keep an idle connection.
        timeout_lame_duck=settings.drain_seconds,
        timeout_graceful_shutdown=20,
    )
    server: uvicorn.Server = uvicorn.Server(config)
    # A full collection stops every thread, so spare it the imported code, which is never garbage.
    gc.freeze()
    # A step takes the interpreter back from an export's or a PDF's thread many times over.
    sys.setswitchinterval(0.0005)
    print(greeting, flush=True)
    with threadpool_limits(1):  # BLAS threads would fight the server for cores.
        await server.serve([listener])


def _invitation(context: Context, address: str) -> str:
    if not context.settings.print_setup_link:
        return "There is no administrator yet. Run `halfsplit setup-link`."
    link = first_run.link(context, context.settings.origin(address))
    return f"Create the first administrator with this one-time link:\n  {link}"


async def _serve_api(settings: Settings, host: str, port: int, prelude: Prelude | None) -> None:
    listener, address = _listen(host, port)
    async with open_context(settings) as context, replicas.announced(context):
        app = create_app(cors_origins=settings.cors_origins)
        app.state.context = context
        await builds.keep(context, SPA_FOLDER)
        lines = [f"Halfsplit is running at {address}"]
        if prelude:
            lines.append(await prelude(context))
        if await first_run.is_needed(context):
            lines.append(_invitation(context, address))
        async with (
            repeating(uptime.keep, context, uptime.BEAT_SECONDS),
            repeating(deadlines.close_overdue, context, deadlines.SWEEP_SECONDS),
            repeating(jobs.keep_working, context, jobs.BEAT_SECONDS),
            repeating(renewal.sweep, context, renewal.SWEEP_SECONDS),
            repeating(memory.give_back, context, memory.SWEEP_SECONDS),
            repeating(retention.sweep, context, retention.SWEEP_SECONDS),
            repeating(unused_pictures.sweep, context, unused_pictures.SWEEP_SECONDS),
            repeating(webhooks.sweep, context, webhooks.SWEEP_SECONDS),
        ):
            await _run(app, settings, listener, "\n".join(lines))


async def _serve_internal(settings: Settings, host: str, port: int, only: wiring.Internal) -> None:
    if settings.service_token is None:
        raise CannotStart(f"A separate {only} service needs HALFSPLIT_SERVICE_TOKEN.")
    listener, address = _listen(host, port)
    app = wiring.internal_app(only, settings.service_token.get_secret_value())
    greeting = f"The {only} service is running at {address}"
    await _run(app, settings, listener, greeting, internal=True)


def serve(
    settings: Settings, host: str, port: int, only: str | None, prelude: Prelude | None = None
) -> None:
    logs.configure(only or "all", settings.log_format, settings.log_level)
    if only == "api" and not (settings.engine_url and settings.reporting_url):
        raise CannotStart("--only api needs HALFSPLIT_ENGINE_URL and HALFSPLIT_REPORTING_URL.")
    # Uvicorn raises the signal again once requests have drained. Unwind then, rather than die.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    loop_factory = uvicorn.Config("", log_config=None).get_loop_factory()
    with asyncio.Runner(loop_factory=loop_factory) as runner, suppress(KeyboardInterrupt):
        match only:
            case "engine" | "reporting":
                runner.run(_serve_internal(settings, host, port, only))
            case _:
                runner.run(_serve_api(settings, host, port, prelude))
