from uuid import UUID

from pydantic import Field, StrictBool

from halfsplit_api.access.test_takers.schemas import Age
from halfsplit_api.sessions.schemas import SessionChoices, SessionToken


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
