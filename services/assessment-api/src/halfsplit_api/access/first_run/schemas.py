from pydantic import Field

from halfsplit_api.access.users.schemas import Account, Purposes
from halfsplit_api.base.fields import Name
from halfsplit_engine.contract.base import Schema


class SetupStatus(Schema):
    needed: bool = Field(description="No user exists yet.")


class FirstAdministrator(Account):
    token: str = Field(max_length=2000, repr=False, description="From the printed link.")
    organisation: Name
    purposes: Purposes = []
