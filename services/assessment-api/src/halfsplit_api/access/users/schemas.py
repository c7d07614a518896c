from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, Field, StrictBool, StringConstraints

from halfsplit_api.base.fields import Name, OneLine, Page
from halfsplit_engine.contract.base import Language, Schema

Role = Literal["admin", "examiner", "reader"]
Purposes = Annotated[
    list[Literal["clinic", "research", "teaching", "measurement", "apps"]],
    Field(max_length=5, description="Only which parts of the menu are shown. Empty for all."),
]


def _email(text: str) -> str:
    # No mail is sent, so addresses on a local network, such as ward@clinic, are welcome.
    name, _, domain = text.partition("@")
    if not name or not domain or "@" in domain or len(text.split()) > 1:
        raise ValueError("must be an email address, such as name@example.org")
    return text.lower()


Email = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=254),
    OneLine,
    AfterValidator(_email),
    Field(examples=["examiner@example.org"]),
]
Password = Annotated[str, Field(min_length=10, max_length=256, repr=False)]


class Account(Schema):
    email: Email
    password: Password
    name: Name | None = Field(default=None, description="Shown on reports, in place of the email.")
    language: Language = "en"


class NewUser(Account):
    role: Role = "examiner"


class UserChange(Schema):
    """Fields that are left out stay as they are. A null `name` clears it."""

    name: Name | None = None
    role: Role | None = None
    active: StrictBool | None = None


class ProfileChange(Schema):
    """Fields that are left out stay as they are. A null `name` clears it."""

    name: Name | None = None
    language: Language | None = None
    purposes: Purposes | None = None


class CurrentPassword(Schema):
    current_password: str = Field(max_length=1024, repr=False)


class PasswordChange(CurrentPassword):
    password: Password


class TotpCode(Schema):
    otp: str = Field(max_length=32, repr=False, description="The code that the app shows.")


class TotpRemoval(CurrentPassword, TotpCode):
    pass


class RecoveryCodes(Schema):
    recovery_codes: list[str] = Field(
        repr=False, description="Each works once in place of the app's code. Shown only now."
    )


class SignInRules(Schema):
    totp_required: StrictBool = Field(description="Every user needs two-step sign-in.")


class TotpSecret(RecoveryCodes):
    secret: str = Field(repr=False, description="In base 32, to type into an authenticator app.")
    uri: str = Field(repr=False, description="`otpauth://...`, for a QR code.")


class SignOnRule(Schema):
    label: str = Field(description="Of the organisation's OpenID Connect provider.")
    required: bool


class User(Schema):
    id: UUID
    email: str
    name: str | None
    role: Role
    active: bool
    totp_enabled: bool = Field(description="Signing in takes a code as well as the password.")
    signs_on: bool = Field(default=False, description="It is linked to the sign-on provider.")
    language: Language
    created_at: datetime


class Me(User):
    organisation: str
    purposes: Purposes
    idle_minutes: int = Field(description="An unused sign-in ends after this long. 0 for never.")
    totp_required: bool = Field(description="By the organisation, of all its users.")
    recovery_codes_left: int
    sign_on: SignOnRule | None = None
    by_sign_on: bool = Field(default=False, description="The provider then sees to a second step.")


class UserPage(Page[User]):
    pass


class AccountLink(Schema):
    link: str = Field(repr=False, description="Works once. Its token is in the fragment.")
    expires_at: datetime


class NewInvitation(Schema):
    email: Email
    role: Role = "examiner"


class Invitation(Schema):
    id: UUID
    email: str
    role: Role
    expires_at: datetime


class CreatedInvitation(Invitation, AccountLink):
    pass


class LinkToken(Schema):
    token: str = Field(max_length=2000, repr=False, description="From the link's fragment.")


class LinkPreview(Schema):
    email: str
    organisation: str
    sign_on: SignOnRule | None = None


class PasswordReset(LinkToken):
    password: Password


class Acceptance(PasswordReset):
    name: Name | None = None
    language: Language = "en"
