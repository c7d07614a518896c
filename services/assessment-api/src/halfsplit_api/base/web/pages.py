"""The SPA's files and the API reference. Everything comes from this server."""

import asyncio
import mimetypes
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import anyio
from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from halfsplit_api.base.context import Context
from halfsplit_api.base.problems import ApiError, NotFound, Unavailable
from halfsplit_api.base.web import builds
from halfsplit_api.base.web.headers import ENGINE_POLICY, MAY_BE_FRAMED, page_policy

SPA_FOLDER = Path(__file__).parents[2] / "static"

# By a page's path: the sites that may frame it. No other page can be framed.
FRAMERS: dict[str, Callable[[Context], Awaitable[list[str]]]] = {}

_PAGE_HEADERS = {"content-security-policy": page_policy(), "cache-control": "no-cache"}
_HASHED_FILE = re.compile(r"/assets/([\w.-]{1,200})", re.ASCII)
# Windows takes these from its registry, where other programs change them, and a browser runs no
# script that comes as text/plain.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".json": "application/json",
    ".mp3": "audio/mpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    ".zip": "application/zip",
}


class Spa(StaticFiles):
    async def check_config(self) -> None:
        """The API works without the SPA."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        address = PurePosixPath(scope["path"])
        if address.parts[1:2] == ("api",) or "\0" in path:
            raise NotFound("route")
        hashed = address.parts[1:2] in (("assets",), ("engine",))
        # A path that names no file is one of the SPA's own screens.
        if not (hashed or address.suffix):
            path = "index.html"
            if self.lookup_path(path)[1] is None:
                raise ApiError(404, "no_frontend", "The screens are not built. Run `make setup`.")
        try:
            response = await super().get_response(path, scope)
        except HTTPException as error:
            if error.status_code != 404:
                raise
            response = await _from_another_build(scope)
        response.headers.update(_PAGE_HEADERS)
        if sites := await _framers(scope):
            response.headers["content-security-policy"] = page_policy(sites)
            scope[MAY_BE_FRAMED] = True
        if hashed and "engine.worker-" in address.name:
            response.headers["content-security-policy"] = ENGINE_POLICY
        if hashed:
            response.headers["cache-control"] = "public, max-age=31536000, immutable"
        return response


async def _framers(scope: Scope) -> list[str]:
    """None while the database is away, since a test's page must load even then."""
    if framers := FRAMERS.get(scope["path"]):
        with suppress(Unavailable, TimeoutError):
            return await asyncio.wait_for(framers(scope["app"].state.context), 2)
    return []


class _KeptFile(Response):
    """Sent from a file, because Safari plays sound only from a server that honours ranges."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with TemporaryDirectory() as folder:
            file = anyio.Path(folder, "kept")
            await file.write_bytes(self.body)
            await FileResponse(file, headers=self.headers)(scope, receive, send)


async def _from_another_build(scope: Scope) -> Response:
    named = _HASHED_FILE.fullmatch(scope["path"])
    if not named or (content := await builds.find(scope["app"].state.context, named[1])) is None:
        raise NotFound("file")
    return _KeptFile(content, media_type=mimetypes.guess_type(named[1])[0])


def _file_route(path: str, file: Path) -> Route:
    async def send_file(_request: object) -> Response:
        return FileResponse(file, headers=_PAGE_HEADERS)

    return Route(path, send_file, include_in_schema=False)


def serve_pages(app: FastAPI, spa_folder: Path) -> None:
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    own = Path(__file__).parent / "reference"
    swagger = Path(str(files("fastapi_swagger.resources")))
    app.router.routes += [
        _file_route("/docs", own / "index.html"),
        _file_route("/docs/start.js", own / "start.js"),
        *(
            _file_route(f"/docs/{name}", swagger / name)
            for name in ("swagger-ui-bundle.js", "swagger-ui.css", "favicon-32x32.png")
        ),
    ]
    spa = GZipMiddleware(Spa(directory=spa_folder, check_dir=False), compresslevel=6)
    not_found = app.router.default

    async def unrouted(scope: Scope, receive: Receive, send: Send) -> None:
        await (spa if scope["type"] == "http" else not_found)(scope, receive, send)

    # Not a mount, which would turn the API's 405 replies into the SPA's.
    app.router.default = unrouted
