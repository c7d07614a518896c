from datetime import datetime
from uuid import UUID

from pydantic import Field, StrictBool

from halfsplit_api.access.test_takers.schemas import Age
from halfsplit_api.base.fields import Name
from halfsplit_api.sessions.schemas import SessionChoices, SessionToken
from halfsplit_engine.contract.base import Schema


class NewApiKey(Schema):
    app: Name = Field(
        description="Keys with one name share their users, so one can replace another."
    )
    instruments: list[Name] = Field(
        min_length=1, max_length=200, description="The only ones that it can start."
    )


class ApiKey(Schema):
    id: UUID
    app: str
    instruments: list[str]
    hint: str = Field(description="The key's last characters.")
    created_at: datetime
    last_used_at: datetime | None
    revoked_at: datetime | None


class CreatedApiKey(ApiKey):
    key: str = Field(description="Shown only now. Keep it on the app's server.")


class NewAppSession(SessionChoices):
    user_id: str = Field(min_length=1, max_length=200, description="The app's own. Not stored.")
    age_years: Age | None = Field(
        default=None, description="Chooses a test's form. Not for quizzes."
    )
    resume: StrictBool = Field(
        default=True, description="Continue a running session that the same request began."
    )


class AppSession(SessionToken):
    id: UUID
    test_taker_code: str = Field(description="What examiners see for this user.")
    resumed: bool
