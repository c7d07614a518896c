from typing import Literal
from uuid import UUID

from pydantic import ConfigDict, Field

from halfsplit_api.sessions.schemas import SessionFilter
from halfsplit_engine.contract.base import Schema

Format = Literal["csv", "xlsx", "spss"]


class Selection(SessionFilter):
    # A mistyped filter must not export everyone.
    model_config = ConfigDict(extra="forbid")

    study_id: UUID | None = Field(default=None, description="Adds the study's columns.")


class ExportRequest(Selection):
    format: Format = Field(
        default="csv", description="`csv` is a zipped Psych-DS folder; `spss` a ZIP of SAV files."
    )


class ExportPreview(Schema):
    sessions: int = Field(description="Those that the export would hold.")
    partial: int = Field(description="Those of them that are running or were stopped.")
    withdrawn: int = Field(description="Matching sessions left out, as the person withdrew.")
    formats: list[Format] = Field(description="Those that this server can write.")


class Download(Schema):
    address: str = Field(description="Works for a minute, with the cookie that this reply sets.")
