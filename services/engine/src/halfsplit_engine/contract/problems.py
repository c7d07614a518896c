"""Errors on the wire."""

from pydantic import Field

from halfsplit_engine.contract.base import Schema

PROBLEM_MEDIA_TYPE = "application/problem+json"


class Problem(Schema):
    """An RFC 9457 problem document."""

    type: str = "about:blank"
    title: str
    status: int
    code: str = Field(description="Stable. Choose what to do or show by this.")
    detail: str = Field(description="The cause, in English.")
