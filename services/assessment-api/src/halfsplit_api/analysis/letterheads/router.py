from typing import Annotated

from fastapi import Request
from pydantic import AfterValidator, Field, StringConstraints

from halfsplit_api.access.auth.callers import Administrator, Examiner
from halfsplit_api.analysis.letterheads import service
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.fields import Paragraphs
from halfsplit_api.base.web.files import TAKES_FILE
from halfsplit_api.base.web.routing import make_router
from halfsplit_api.catalogue.banks.images import MAX_PICTURE_BYTES
from halfsplit_engine.contract.base import Schema
from halfsplit_reporting.schemas import Letterhead

router = make_router("reports", prefix="/api/v1/letterhead", max_body=MAX_PICTURE_BYTES)

_MOST_LINES, _LONGEST_LINE = 5, 60


def _fits(text: str) -> str:
    lines = text.splitlines()
    if len(lines) > _MOST_LINES or any(len(line) > _LONGEST_LINE for line in lines):
        raise ValueError(f"must have at most {_MOST_LINES} lines of {_LONGEST_LINE} characters")
    return text


class LetterheadText(Schema):
    text: Annotated[str, StringConstraints(max_length=400), Paragraphs, AfterValidator(_fits)] = (
        Field(description="Up to five lines of 60 characters, such as an address.")
    )


@router.get("")
async def get_letterhead(context: AppContext, caller: Examiner) -> Letterhead:
    return await service.of(context, caller) or Letterhead(text="", logo=None)


@router.put("", status_code=204)
async def set_letterhead(context: AppContext, caller: Administrator, body: LetterheadText) -> None:
    """Reports that are already signed keep the one that they have."""
    await service.change(context, caller, text=body.text)


@router.put("/logo", status_code=204, openapi_extra=TAKES_FILE)
async def set_logo(context: AppContext, caller: Administrator, request: Request) -> None:
    """The body is a PNG, JPEG, GIF or WebP. Refusal: `picture_unusable` (422)."""
    await service.set_logo(context, caller, await request.body())


@router.delete("/logo", status_code=204)
async def remove_logo(context: AppContext, caller: Administrator) -> None:
    await service.change(context, caller, logo=None)
