"""A port, and the HTTP server on it."""

import socket

import uvicorn
from starlette.types import ASGIApp

from halfsplit_api.base.problems import CannotStart
from halfsplit_api.base.settings import Settings

FINISHING_SECONDS = 20  # for requests that are open when the server is told to stop
_BACKLOG = 2048


def listen(host: str, port: int) -> socket.socket:
    """Bound before any link is printed, so that the link never leads to another program."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        raise CannotStart(
            f"Cannot listen on {host} port {port}: {error.strerror}. Choose another with --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(host: str, listener: socket.socket) -> str:
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    shown = f"[{shown}]" if listener.family == socket.AF_INET6 else shown
    return f"http://{shown}:{listener.getsockname()[1]}"


def http_server(app: ASGIApp, settings: Settings) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,  # A search puts a test-taker's code in the query string.
        server_header=False,
        ws="none",
        backlog=_BACKLOG,
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_keep_alive=75,  # Longer than clients and proxies keep an idle connection.
        timeout_lame_duck=settings.drain_seconds,
        timeout_graceful_shutdown=FINISHING_SECONDS,
    )
    return uvicorn.Server(config)
