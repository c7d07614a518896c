from datetime import datetime
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import Field, StringConstraints

from halfsplit_api.base.fields import OneLine, Page, Paging
from halfsplit_engine.contract.base import Schema

Age = Annotated[int, Field(strict=True, ge=1, le=120)]
Months = Annotated[int, Field(strict=True, ge=0, le=11, description="On top of `age_years`.")]
Schooling = Annotated[int, Field(strict=True, ge=0, le=40)]
Gender = Literal["female", "male", "other"]
Origin = Literal["added", "participant", "pupil", "app_user"]
Label = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=64), OneLine
]


class NewTestTaker(Schema):
    """Test-takers are pseudonymous, so any other field is refused."""

    age_years: Age
    age_months: Months | None = None
    code: Label | None = Field(
        default=None, description="Unique in the organisation, in any letter case. Made if absent."
    )
    gender: Gender | None = None
    nationality: Label | None = None
    years_of_schooling: Schooling | None = None


class TestTakerChange(Schema):
    """Fields that are left out stay as they are. Null clears any but the code and the age.

    Another `age_years` clears `age_months`, unless that is given too.
    """

    age_years: Age | None = None
    age_months: Months | None = None
    code: Label | None = None
    gender: Gender | None = None
    nationality: Label | None = None
    years_of_schooling: Schooling | None = None


class Personal(Schema):
    age_years: int | None
    age_months: int | None = Field(default=None, description="On top of `age_years`.")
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

    def aged(self, years: int | None, months: int | None = None) -> Self:
        """The recorded months hold only with the recorded years."""
        if months is None and years in (None, self.age_years):
            return self
        return self.model_copy(update={"age_years": years or self.age_years, "age_months": months})


class TestTakerPage(Page[TestTaker]):
    pass


class TestTakerQuery(Paging):
    search: str = Field(default="", max_length=200, description="Any part of a code, in any case.")
    origin: Origin | None = Field(
        default=None,
        description="Without this or a search, pupils and apps' users are left out, "
        "but for those who were shared with the caller one by one.",
    )
