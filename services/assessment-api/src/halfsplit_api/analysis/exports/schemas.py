from typing import Annotated, Literal
from uuid import UUID

from pydantic import ConfigDict, Field

from halfsplit_api.sessions.schemas import SessionFilter
from halfsplit_engine.contract.base import Respondent, Schema

Format = Literal["csv", "xlsx", "spss", "redcap"]


class Selection(SessionFilter):
    # A mistyped filter must not export everyone.
    model_config = ConfigDict(extra="forbid")

    study_id: UUID | None = Field(default=None, description="Adds the study's columns.")


class ExportRequest(Selection):
    format: Format = Field(
        default="csv",
        description="`csv` is a zipped Psych-DS folder; `spss` a ZIP of SAV files; "
        "`redcap` a CSV file of the answers to one questionnaire, named in `instrument`.",
    )
    redcap_respondent: Respondent = Field(default="self", description="Whose answers it holds.")
    redcap_repeats: bool = Field(default=False, description="Its forms repeat in REDCap.")
    redcap_events: list[Annotated[str, Field(pattern=r"^[a-z0-9_]{1,100}$")]] = Field(
        default=[],
        max_length=12,
        description="REDCap's event for each visit of a study, or one for all.",
    )


class ExportPreview(Schema):
    sessions: int = Field(description="Those that the export would hold.")
    partial: int = Field(description="Those of them that are running or were stopped.")
    withdrawn: int = Field(description="Matching sessions left out, as the person withdrew.")
    formats: list[Format] = Field(description="Those that can hold these sessions.")


class Download(Schema):
    address: str = Field(description="Works for a minute, with the cookie that this reply sets.")
