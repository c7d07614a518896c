"""What a launch says. Names and email addresses are not among the fields, so none is kept."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from halfsplit_api.base.id_tokens import IdClaims
from halfsplit_api.base.outbound import WebAddress

CORE = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
_GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
_IN_COURSE = "http://purl.imsglobal.org/vocab/lis/v2/membership"


class Titled(BaseModel):
    id: str = Field(min_length=1, max_length=255)
    title: str | None = None


class Grades(BaseModel):
    scope: list[str] = []
    lineitem: WebAddress | None = None


class Choosing(BaseModel):
    deep_link_return_url: WebAddress
    data: str | None = None


class Presentation(BaseModel):
    locale: str | None = None


class Launch(IdClaims):
    model_config = ConfigDict(populate_by_name=True)

    version: Literal["1.3.0"] = Field(alias=CORE + "version")
    message_type: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(
        alias=CORE + "message_type"
    )
    deployment_id: str = Field(alias=CORE + "deployment_id", max_length=255)
    roles: list[str] = Field(alias=CORE + "roles")
    course: Titled | None = Field(default=None, alias=CORE + "context")
    link: Titled | None = Field(default=None, alias=CORE + "resource_link")
    custom: dict[str, Any] | None = Field(default=None, alias=CORE + "custom")
    presentation: Presentation = Field(default=Presentation(), alias=CORE + "launch_presentation")
    grades: Grades = Field(default=Grades(), alias=_GRADES)
    choosing: Choosing | None = Field(default=None, alias=DEEP_LINKING + "deep_linking_settings")

    def _is(self, *names: str) -> bool:
        """In this course. Canvas also lists the roles that someone has anywhere in the school."""
        return any(
            role in (name, f"{_IN_COURSE}#{name}") or role.startswith(f"{_IN_COURSE}/{name}#")
            for role in self.roles
            for name in names
        )

    @property
    def by_teacher(self) -> bool:
        return self._is("Instructor", "ContentDeveloper", "Administrator")

    @property
    def by_learner(self) -> bool:
        return self._is("Learner")

    @property
    def line_item(self) -> str | None:
        return self.grades.lineitem if SCORE_SCOPE in self.grades.scope else None
