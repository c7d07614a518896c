"""Turns every failure into a problem document."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from halfsplit_api.base.problems import PROBLEM_JSON, ApiError, FieldProblem
from halfsplit_api.base.web.headers import API_HEADERS
from halfsplit_engine.kit.monitoring.middleware import PROBLEM_CODE

_MAX_FIELD_PROBLEMS = 20


def _field_problem(error: dict[str, Any]) -> FieldProblem:
    """Never echoes the value, which may be a password or a name."""
    field = ".".join(str(part)[:80] for part in error["loc"][1:])
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        message = "This field is not accepted"
    return FieldProblem(field=field, code=error["type"], message=message)


def as_api_error(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case RequestValidationError():
            fields = [_field_problem(each) for each in error.errors()[:_MAX_FIELD_PROBLEMS]]
            detail = " ".join(f"{each.field or 'body'}: {each.message}." for each in fields)
            return ApiError(422, "invalid_request", detail, errors=fields)
        case HTTPException():
            code = HTTPStatus(error.status_code).name.lower()
            return ApiError(error.status_code, code, error.detail, error.headers)
        case ClientDisconnect():
            return ApiError(400, "bad_request", "The request was cut off.")
    return ApiError(500, "internal_error", "The server failed. Its log has the cause.")


async def _respond(request: Request, error: Exception) -> Response:
    known = as_api_error(error)
    request.scope[PROBLEM_CODE] = known.problem.code
    # A 500 is sent from outside all middleware, so it needs its own headers.
    headers = {**API_HEADERS, **(known.headers or {})}
    return Response(known.problem.model_dump_json(), known.status_code, headers, PROBLEM_JSON)


def handle_errors(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _respond)
