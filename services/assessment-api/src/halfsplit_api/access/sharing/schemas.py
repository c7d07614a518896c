from typing import Literal
from uuid import UUID

from pydantic import Field

from halfsplit_api.access.users.schemas import Role
from halfsplit_engine.contract.base import Schema

Access = Literal["owner", "shared", "none"]


class Colleague(Schema):
    id: UUID
    name: str | None
    email: str
    role: Role = Field(description="An administrator sees every record, whatever `access` says.")
    active: bool
    access: Access
    inherited: bool = Field(description="They see this person through a class or a study.")


class Sharing(Schema):
    can_manage: bool = Field(description="The caller is the owner or an administrator.")
    takes_owner: bool = Field(description="False for a person whom a class or a study holds.")
    colleagues: list[Colleague] = Field(
        description="Those who see it and, if `can_manage`, every other active user."
    )


class SharingChange(Schema):
    user_id: UUID
    access: Access = Field(description="With `owner`, the former owner keeps it as `shared`.")


class Holdings(Schema):
    """What one user owns. Pupils and participants go with their class or study."""

    test_takers: int
    classes: int
    studies: int


class HandOver(Schema):
    to_user_id: UUID
