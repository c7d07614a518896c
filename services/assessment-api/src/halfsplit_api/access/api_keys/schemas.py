from datetime import datetime
from uuid import UUID

from pydantic import Field, StrictBool

from halfsplit_api.base.fields import Name
from halfsplit_engine.contract.base import Schema


class NewApiKey(Schema):
    app: Name = Field(
        description="Keys with one name share their users, so one can replace another."
    )
    instruments: list[Name] = Field(
        min_length=1, max_length=200, description="The only ones that it can start."
    )
    reads_results: StrictBool = Field(
        default=False, description="Of the sessions that its app began, with reports and history."
    )
    erases_users: StrictBool = Field(default=False, description="Its app's own.")


class ApiKey(Schema):
    id: UUID
    app: str
    instruments: list[str]
    reads_results: bool
    erases_users: bool
    hint: str = Field(description="The key's last characters.")
    created_at: datetime
    last_used_at: datetime | None
    revoked_at: datetime | None


class CreatedApiKey(ApiKey):
    key: str = Field(description="Shown only now. Keep it on the app's server.")
