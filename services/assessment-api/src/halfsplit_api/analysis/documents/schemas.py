from typing import Annotated
from uuid import UUID

from pydantic import Field, StrictBool, StringConstraints

from halfsplit_api.analysis.reports.schemas import ReportQuery, RevisionQuery
from halfsplit_api.base.fields import OneLine, TimeZone
from halfsplit_api.delivery.batteries.schemas import Brief
from halfsplit_engine.contract.base import Language, Schema
from halfsplit_reporting.schemas import MAX_BATTERY, Audience, Document, Signed


class FileQuery(ReportQuery):
    audience: Audience = Field(
        default="technical", description="`referrer` and `family` are at most two pages."
    )
    with_items: bool = Field(
        default=False, description="Prints test items and their keys, in a technical report."
    )


class SessionFileQuery(FileQuery, RevisionQuery):
    pass


class BatteryQuery(FileQuery):
    session_id: list[UUID] = Field(min_length=1, max_length=MAX_BATTERY)


class Draft(Schema):
    document: Document = Field(description="Of a technical report, its overview.")
    digest: str = Field(description="Of all that it is made from. Send it to sign exactly this.")


class NewSignature(Schema):
    audience: Audience
    language: Language
    time_zone: TimeZone = "UTC"
    with_items: StrictBool = False
    digest: Annotated[str, StringConstraints(max_length=64)] = Field(
        description="Of the draft that was read with these same choices."
    )
    qualification: Annotated[
        str, StringConstraints(strip_whitespace=True, max_length=120), OneLine
    ] = Field(default="", description="Printed after the signer's name.")
    reason: Brief = Field(default="", description="Required of an amendment, and printed in it.")


class SignedFacts(Signed):
    audience: Audience
    language: Language
    amends: UUID | None = Field(description="The earlier one of this audience and language.")
    reason: str
    sha256: str = Field(description="Of the PDF.")
    revisions: dict[UUID, int] = Field(description="Of each session's result, as it was signed.")


class SignedReport(SignedFacts):
    id: UUID
    replaced: bool = Field(description="An amendment has been signed.")
    outdated: bool = Field(description="A test has been rescored or added since.")
