"""An app that only the assessment API may call: a service token, probes and problem documents."""

import hmac
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.problems import PROBLEM_MEDIA_TYPE, Problem

_PROBLEMS: dict[int | str, dict[str, Any]] = {401: {"model": Problem}, 422: {"model": Problem}}


class _ServiceToken(HTTPBearer):
    def __init__(self, token: str) -> None:
        if not token:
            raise ValueError("The service token must not be empty.")
        super().__init__(scheme_name="HTTPBearer")
        self._expected = f"Bearer {token}".encode()

    async def __call__(self, request: HTTPConnection) -> None:
        given = request.headers.get("authorization", "")
        if not hmac.compare_digest(given.encode(), self._expected):
            raise HTTPException(401, "The service token is wrong.")


def internal_app(title: str, service_token: str, routers: Iterable[APIRouter]) -> FastAPI:
    check_token = _ServiceToken(service_token)
    app = FastAPI(
        title=title,
        version="1",
        openapi_url=None,
        generate_unique_id_function=lambda route: route.name,
        # Its records of failed requests would hold answers.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    for router in routers:
        app.include_router(router, dependencies=[Depends(check_token)], responses=_PROBLEMS)

    @app.get("/healthz", operation_id="healthz")
    @app.get("/readyz", operation_id="readyz")
    async def probe() -> dict[str, str]:
        return {"status": "ok"}

    @app.exception_handler(Refused)
    async def refuse(request: Request, error: Refused) -> JSONResponse:
        return _problem(422, error.code, str(error))

    @app.exception_handler(RequestValidationError)
    async def reject(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        return _problem(
            422, "invalid_request", f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        )

    @app.exception_handler(HTTPException)
    async def fail(request: Request, error: HTTPException) -> JSONResponse:
        return _problem(error.status_code, HTTPStatus(error.status_code).name.lower(), error.detail)

    return app


def _problem(status: int, code: str, detail: str) -> JSONResponse:
    printable = detail.encode(errors="replace").decode()
    problem = Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=printable)
    return JSONResponse(problem.model_dump(), status_code=status, media_type=PROBLEM_MEDIA_TYPE)
