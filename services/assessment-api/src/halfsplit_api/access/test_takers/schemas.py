from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field, StringConstraints

from halfsplit_api.base.fields import OneLine, Page, Paging
from halfsplit_engine.contract.base import Schema

Age = Annotated[int, Field(strict=True, ge=1, le=120)]
Schooling = Annotated[int, Field(strict=True, ge=0, le=40)]
Gender = Literal["female", "male", "other"]
Origin = Literal["added", "participant", "pupil", "app_user"]
Label = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=64), OneLine
]


class NewTestTaker(Schema):
    """Test-takers are pseudonymous, so any other field is refused."""

    age_years: Age
    code: Label | None = Field(
        default=None, description="Unique in the organisation, in any letter case. Made if absent."
    )
    gender: Gender | None = None
    nationality: Label | None = None
    years_of_schooling: Schooling | None = None


class TestTakerChange(Schema):
    """Fields that are left out stay as they are. Null clears any but the code and the age."""

    age_years: Age | None = None
    code: Label | None = None
    gender: Gender | None = None
    nationality: Label | None = None
    years_of_schooling: Schooling | None = None


class Personal(Schema):
    age_years: int | None
    gender: Gender | None
    nationality: str | None
    years_of_schooling: int | None


class TestTaker(Personal):
    id: UUID
    code: str
    origin: Origin = Field(description="`added` by an examiner, or by a study, a class or an app.")
    created_at: datetime
    session_count: int
    last_session_at: datetime | None


class TestTakerPage(Page[TestTaker]):
    pass


class TestTakerQuery(Paging):
    search: str = Field(default="", max_length=200, description="Any part of a code, in any case.")
    origin: Origin | None = Field(
        default=None,
        description="Without this or a search, pupils and apps' users are left out, "
        "but for those who were shared with the caller one by one.",
    )
