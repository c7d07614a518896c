from typing import Literal

from pydantic import BaseModel, Field

from halfsplit_engine.contract.base import Schema


class Credentials(BaseModel):
    """The OAuth2 password form. Its other fields are ignored."""

    username: str = Field(max_length=320, description="The email address.")
    password: str = Field(max_length=1024, repr=False)
    otp: str = Field(
        default="",
        max_length=32,
        repr=False,
        description="With two-step sign-in: the authenticator app's code, or a recovery code.",
    )


class RefreshToken(Schema):
    refresh_token: str = Field(max_length=2000, repr=False)


class Tokens(Schema):
    access_token: str
    token_type: Literal["bearer"]
    expires_in: int = Field(description="Seconds until the access token expires.")
    refresh_token: str = Field(description="Good for one refresh. Reusing it ends the sign-in.")
