"""A study's open link, for people whom the researcher never meets."""

from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import Field, StrictBool, StringConstraints, model_validator

from halfsplit_api.access.test_takers.schemas import Age, Label
from halfsplit_api.base.fields import Page, Paging
from halfsplit_api.base.outbound import WebAddress
from halfsplit_api.delivery.studies.protocol import MAX_VISITS, Consent
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_engine.contract.scores import Device

MAX_PARTICIPANTS = 20_000

Panel = Literal["none", "prolific", "sona", "cloudresearch", "other"]
# It fits no email address, and no placeholder that a panel has failed to fill in.
Word = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[A-Za-z0-9_-]{1,100}$")]
Key = Annotated[str, Field(max_length=100, description="The end of the open link's path.")]


class Ending(Schema):
    code: Word | None = Field(default=None, description="To show, or to hand to the panel.")
    redirect_url: WebAddress | None = Field(
        default=None,
        description="`{id}` stands for the panel's id. Prolific's and CloudResearch's follows from "
        "the code, and SONA's gets its `survey_code`.",
    )


class LinkSettings(Schema):
    open: StrictBool = Field(default=True, description="Those enrolled can come back either way.")
    cap: int = Field(ge=1, le=MAX_PARTICIPANTS, description="Of the whole study.")
    min_age: Age = 18
    max_age: Age = 120
    panel: Panel = "none"
    id_parameter: Word | None = Field(
        default=None, description="The panel's usual one, unless given."
    )
    endings: list[Ending] = Field(default=[], max_length=MAX_VISITS, description="By visit.")

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.max_age < self.min_age:
            raise ValueError("max_age must not be below min_age")
        if self.panel == "other" and not self.id_parameter:
            raise ValueError("the panel `other` needs its `id_parameter`")
        return self


class StoredLink(LinkSettings):
    key: str


class OpenLink(Schema):
    settings: LinkSettings | None
    link: str | None = Field(description="With the panel's placeholder for the id.")


class LinkVisitor(Schema):
    key: Key


class StudyInvitation(Schema):
    title: str
    language: Language
    consent: Consent
    devices: list[Device] = Field(description="Empty allows any.")
    id_parameter: str | None = Field(description="Where in the address the panel's id is.")
    visit_count: int
    takes_newcomers: bool


class WalkIn(LinkVisitor):
    request_id: UUID = Field(description="Random and secret. The same one gives the same person.")
    panel_id: Word | None = None
    age_years: Age
    consent_version: Label
    device: Device


class ComingBack(LinkVisitor):
    return_code: str = Field(max_length=64, repr=False)
    panel_id: Word | None = Field(default=None, description="If given, the code must be theirs.")


class Admission(Schema):
    token: str = Field(repr=False, description="Of the visit that they have got to.")
    return_code: str = Field(repr=False, description="Their way back, from any browser.")


class ReviewQuery(Paging):
    visit: int = Field(default=1, ge=1, le=MAX_VISITS)


class Concern(Schema):
    instrument: str
    session_id: UUID
    flags: list[str] = Field(description="The codes of its invalid flags, or else `stopped`.")


class Reviewed(Schema):
    id: UUID
    code: str
    panel_id: str | None
    advice: Literal["approve", "review", "unfinished", "withdrawn"]
    concerns: list[Concern]


class ReviewPage(Page[Reviewed]):
    pass
