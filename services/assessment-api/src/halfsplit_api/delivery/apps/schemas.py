from datetime import datetime
from typing import Annotated
from uuid import UUID

from pydantic import BaseModel, Field, StrictBool

from halfsplit_api.access.test_takers.schemas import Age
from halfsplit_api.sessions.schemas import SessionChoices, SessionToken, Status
from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.results import Counts
from halfsplit_engine.contract.scores import MainScore

UserId = Annotated[
    str, Field(min_length=1, max_length=200, description="The app's own. Not stored.")
]


class NewAppSession(SessionChoices):
    user_id: UserId
    age_years: Age | None = Field(
        default=None, description="Chooses a test's form. Not for quizzes."
    )
    resume: StrictBool = Field(
        default=True, description="Continue a running session that the same request began."
    )


class UserLookup(Schema):
    user_id: UserId


class AppUser(Schema):
    test_taker_id: UUID
    test_taker_code: str = Field(description="What examiners see for this user.")


class AppSession(SessionToken, AppUser):
    id: UUID
    resumed: bool


class ChangeQuery(BaseModel):
    cursor: str = Field(
        default="0",
        pattern=r"^[0-9]{1,18}$",
        description="Of the last reply. Leave it out at first.",
    )
    limit: int = Field(default=100, ge=1, le=1000)


class AppResult(Schema):
    id: UUID
    test_taker_id: UUID
    instrument: str
    form: str
    status: Status
    revision: int = Field(description="Above 1, it was rescored.")
    created_at: datetime
    ended_at: datetime | None
    counts: Counts | None
    score: MainScore | None = Field(description="No finding unless it is `usable`.")
    speed: MainScore | None


class SessionChanges(Schema):
    items: list[AppResult] = Field(description="Each as it is now, earliest change first.")
    cursor: str = Field(description="Keep it for the next request.")
    more: bool = Field(description="Ask again at once.")
    unreadable: int = Field(description="Damaged records, which are left out.")
