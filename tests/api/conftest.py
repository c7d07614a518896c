"""Tests share one database of each kind and keep apart by organisation, as users do."""

from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache

import pytest
from argon2 import PasswordHasher

from halfsplit_api import wiring
from halfsplit_api.access.auth import passwords
from halfsplit_api.app import create_app
from halfsplit_api.base import outbound
from halfsplit_api.base.settings import Settings
from halfsplit_api.startup import open_context
from tests.api.clinic import Clock, Site
from tests.databases import database_url, throwaway_database  # noqa: F401

_cached_internal_app = cache(wiring.internal_app)
_cached_session_engine = cache(wiring.session_engine)


async def _loopback_only(host):
    """No test asks a name server. A name under .invalid passes the guard, and leads nowhere."""
    if host in ("127.0.0.1", "localhost"):
        return ["127.0.0.1"]
    if host.endswith(".invalid"):
        return []
    raise OSError


@pytest.fixture(autouse=True)
def _quick_and_isolated(monkeypatch):
    monkeypatch.setattr(passwords, "hasher", PasswordHasher(1, 8, 1))
    monkeypatch.setattr(wiring, "internal_app", _cached_internal_app)
    monkeypatch.setattr(wiring, "session_engine", _cached_session_engine)
    monkeypatch.setattr(outbound, "resolve", _loopback_only)
    for name in Settings.model_fields:
        monkeypatch.delenv(f"HALFSPLIT_{name.upper()}", raising=False)


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    spa = tmp_path_factory.mktemp("spa")
    (spa / "assets").mkdir()
    (spa / "index.html").write_text("<!doctype html><title>SPA</title>")
    (spa / "assets" / "main-1a2b.js").write_text("// script\n" * 500)
    return create_app(spa)


@pytest.fixture
def open_site(app, tmp_path):
    @asynccontextmanager
    async def opened(url, **more):
        settings = Settings(database_url=url, data_dir=tmp_path, service_token="t" * 32, **more)
        async with open_context(settings) as context:
            context.now = Clock()
            app.state.context = context
            yield Site(app, context)

    return opened


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def shared_database_url(request, tmp_path_factory):
    with throwaway_database(request.param, tmp_path_factory.mktemp("database")) as url:
        yield url


@pytest.fixture
async def site(open_site, shared_database_url):
    async with open_site(shared_database_url, secret_key="k" * 32) as opened:
        yield opened


@pytest.fixture
async def clinic(site):
    return await site.add_clinic()


@pytest.fixture
def clock(site):
    return site.context.now


@pytest.fixture(scope="session")
def second_app():
    return create_app()


@pytest.fixture
async def replica(site, second_app):
    """Another instance, which shares only the database, the settings and the time with `site`."""
    async with open_context(site.context.settings) as context:
        second_app.state.context = context = replace(context, now=site.context.now)
        yield Site(second_app, context)
