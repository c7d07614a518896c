"""Opening the database, the key and the clients of the other two services."""

import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from functools import cache

import httpx
from starlette.types import ASGIApp

from halfsplit_api import wiring
from halfsplit_api.base.clients.engine import EngineClient
from halfsplit_api.base.clients.in_process import InProcessTransport
from halfsplit_api.base.clients.reporting import ReportingClient
from halfsplit_api.base.clients.spreading import Spreading
from halfsplit_api.base.context import Context
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage.database import Database
from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.base.storage.opening import prepare

_TIMEOUT = httpx.Timeout(30, connect=3)


def _imported_when_asked(service: wiring.Internal, token: str) -> ASGIApp:
    """A worker makes no reports, so it need not wait for that code or hold it."""
    app = cache(lambda: wiring.internal_app(service, token))
    return lambda scope, receive, send: app()(scope, receive, send)


def _client(settings: Settings, service: wiring.Internal) -> httpx.AsyncClient:
    url = settings.engine_url if service == "engine" else settings.reporting_url
    given = settings.service_token
    token = given.get_secret_value() if given else secrets.token_urlsafe(32)
    return httpx.AsyncClient(
        base_url=str(url or f"http://{service}"),
        transport=Spreading(httpx.AsyncHTTPTransport(trust_env=False))
        if url
        else InProcessTransport(_imported_when_asked(service, token)),
        headers={"Authorization": f"Bearer {token}"},
        timeout=_TIMEOUT,
        trust_env=False,  # Answers must not travel through whatever HTTP_PROXY names.
    )


async def prepare_database(settings: Settings) -> Keys:
    async with aclosing(Database(settings, patient=True)) as database:
        return await prepare(database, settings)


@asynccontextmanager
async def open_context(settings: Settings, keys: Keys | None = None) -> AsyncIterator[Context]:
    """Migrates the database, or raises `CannotStart`, unless `keys` show that this was done."""
    keys = keys or await prepare_database(settings)
    async with AsyncExitStack() as stack:
        database = Database(settings)
        stack.push_async_callback(database.aclose)
        engine = await stack.enter_async_context(_client(settings, "engine"))
        reporting = await stack.enter_async_context(_client(settings, "reporting"))
        in_process = None if settings.engine_url else wiring.session_engine()
        clients = EngineClient(engine, in_process), ReportingClient(reporting)
        yield Context(settings, database, keys, *clients)
