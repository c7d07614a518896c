"""Types that every schema shares."""

import warnings
from functools import partial
from operator import is_
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

JsonObject = dict[str, Any]
Language = Literal["en", "it", "uk"]
Milliseconds = Annotated[float, Field(strict=True, ge=0, le=2**31)]
Probability = Annotated[float, Field(ge=0, le=1)]


def _two_of(kind: str) -> WithJsonSchema:
    """Client generators mangle JSON Schema's tuples, so a pair is published as an array."""
    return WithJsonSchema({"type": "array", "items": {"type": kind}, "minItems": 2, "maxItems": 2})


Span = Annotated[tuple[float, float], _two_of("number")]
WholeSpan = Annotated[tuple[int, int], _two_of("integer")]

Respondent = Literal["self", "parent", "teacher", "other"]  # who answers about a person


def absent_if_blank(value: object) -> object:
    """Generated clients send `false` or `[]` for a field that their user left alone."""
    return None if value is False or value == [] else value


# FastAPI hides this false alarm about its parameters, but not for a model that is built later.
warnings.filterwarnings("ignore", "The 'alias' attribute with value .* has no effect")


class Schema(BaseModel):
    # A process uses few of the hundreds, and building them all would be a fifth of its start-up.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True, defer_build=True)


_is_none = partial(is_, None)  # Called for most fields of every step, so it runs no Python.


def optional(description: str | None = None) -> Any:
    """A field that defaults to None and is then left out of the JSON."""
    return Field(default=None, exclude_if=_is_none, description=description)
