"""Errors, as RFC 9457 problem documents."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import HTTPException
from pydantic import Field

from halfsplit_engine.contract import problems
from halfsplit_engine.contract.base import Schema, optional

PROBLEM_JSON = problems.PROBLEM_MEDIA_TYPE


class FieldProblem(Schema):
    field: str = Field(description="Such as `age_years` or `move.from_peg`. Empty for the whole.")
    code: str
    message: str


class Problem(problems.Problem):
    type: str  # Always sent, so the specification should require it.
    errors: list[FieldProblem] | None = optional("With `invalid_request`.")
    seq: int | None = optional("With a refused step: the `seq` that the session has reached.")
    row: int | None = optional("With a refused class list: the row at fault, from 1.")
    retry_after: int | None = optional("With status 429: seconds to wait.")


class ApiError(HTTPException):
    def __init__(
        self,
        status: int,
        code: str,
        detail: str,
        headers: Mapping[str, str] | None = None,
        **members: Any,
    ) -> None:
        super().__init__(status, detail, headers)
        self.problem = Problem(
            type="about:blank",
            title=HTTPStatus(status).phrase,
            status=status,
            code=code,
            detail=detail,
            **members,
        )


class NotFound(ApiError):
    """Also what another organisation's records give, so that their ids tell nothing."""

    def __init__(self, what: str) -> None:
        super().__init__(404, "not_found", f"There is no such {what}.")


class NotSignedIn(ApiError):
    def __init__(self, code: str, detail: str) -> None:
        super().__init__(401, code, detail, {"WWW-Authenticate": "Bearer"})


class Forbidden(ApiError):
    def __init__(self, detail: str) -> None:
        super().__init__(403, "forbidden", detail)


class TooMany(ApiError):
    def __init__(self, code: str, cause: str, seconds: int) -> None:
        detail = f"{cause} Try again in {seconds} s."
        super().__init__(429, code, detail, {"Retry-After": str(seconds)}, retry_after=seconds)


class Unavailable(ApiError):
    def __init__(self, part: str) -> None:
        detail = f"The {part} service is not available. Send the same request again shortly."
        super().__init__(503, f"{part}_unavailable", detail, {"Retry-After": "2"})


class CannotStart(Exception):
    """A fault in the settings, key or database that the operator has to mend."""
