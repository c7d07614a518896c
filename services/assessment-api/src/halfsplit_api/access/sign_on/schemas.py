from typing import Annotated, Self
from uuid import UUID

from pydantic import Field, StrictBool, StringConstraints, model_validator

from halfsplit_api.base.fields import Name, OneLine
from halfsplit_api.base.handshakes import Secret
from halfsplit_api.base.outbound import WebAddress
from halfsplit_engine.contract.base import Language, Schema

Credential = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000), OneLine]


class ProviderSettings(Schema):
    label: Name = Field(description="On the sign-in page's button, which anyone can see.")
    issuer: WebAddress
    client_id: Credential = Field(min_length=1)
    required: StrictBool = Field(
        default=False, description="Passwords stop working, but for the caller's own."
    )


class NewProvider(ProviderSettings):
    client_secret: Credential | None = Field(
        default=None, repr=False, description="Left out, it stays. Empty is a public client."
    )


class Provider(ProviderSettings):
    id: UUID
    password_kept_by: str | None = Field(description="The administrator's email address.")


class SignOnSetup(Schema):
    provider: Provider | None
    redirect_uri: str = Field(description="To register with the provider.")
    unlinked: int = Field(description="Active users who cannot sign on yet.")


class SignOnChoice(Schema):
    id: UUID
    label: str


class SignOnStart(Schema):
    provider_id: UUID | None = None
    token: str | None = Field(
        default=None,
        max_length=2000,
        repr=False,
        description="Of an invitation or a reset link, to link its account.",
    )
    language: Language = Field(default="en", description="Of an account that an invitation makes.")

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if (self.provider_id is None) == (self.token is None):
            raise ValueError("send either `provider_id` or `token`")
        return self


class SignOnReturn(Schema):
    state: Secret
    proof: Secret
    code: str = Field(max_length=8000, repr=False)
    iss: str | None = Field(default=None, max_length=2000, description="If the provider sent it.")
