"""The report document, and the reporting service's requests.

All text in a report is plain and already in the report's language, so the screen and the PDF only
lay it out.
"""

from datetime import date, datetime
from typing import Literal

from pydantic import Field

from halfsplit_engine.contract.base import JsonObject, Language, Respondent, Schema, optional
from halfsplit_engine.contract.change import Comparison, Occasion
from halfsplit_engine.contract.definitions import CalibrationNote
from halfsplit_engine.contract.instruments.quiz.rich import Formatted
from halfsplit_engine.contract.norms import NormOutcome, Standing
from halfsplit_engine.contract.results import Counts, Flag, RevisionReason, SessionResult
from halfsplit_engine.contract.scores import Accommodation, MainScore
from halfsplit_engine.contract.steps import Phase

MAX_BATTERY = 30  # sessions

Audience = Literal["referrer", "family", "technical"]
Behaviour = Literal["distracted", "tired", "prompted", "impulsive"]
Hand = Literal["right", "left", "both"]
Circumstance = Literal[
    "glasses",
    "glasses_missing",
    "hearing_aid",
    "non_preferred_hand",
    "second_language",
    "interpreter",
    "companion",
    "medication",
]


class Picture(Schema):
    svg: str = Field(description="A whole SVG document. Show it as an image, never inline.")
    alt: str


class Letterhead(Schema):
    text: str
    logo: Picture | None


class ObservationFacts(Schema):
    behaviour: Behaviour | None = None
    text: str = ""
    phase: Phase | None = Field(default=None, description="Of the item that was on screen, if any.")
    item_number: int | None = Field(default=None, description="Among that phase's, as shown.")


class TakerFacts(Schema):
    code: str | None = Field(description="None for a questionnaire that the examiner answered.")
    age_years: int | None = Field(description="At the time of the session.")
    age_months: int | None = None
    is_pupil: bool = False
    gender: Literal["female", "male", "other"] | None = None
    nationality: str | None = None
    years_of_schooling: int | None = None


class SessionFacts(Schema):
    id: str
    instrument: str = Field(description="The engine's name for it.")
    title: str | None = Field(default=None, description="Of an instrument that a user made.")
    informant: Respondent | None = Field(default=None, description="Who answered, if another.")
    form: str
    form_suits_age: bool
    policy: str
    instrument_version: str
    version: int | None = Field(default=None, description="The organisation's number for it.")
    calibration: CalibrationNote | None = Field(default=None, description="None has the defaults.")
    definition_hash: str
    status: Literal["running", "completed", "stopped"]
    started_at: datetime
    ended_at: datetime | None
    organisation: str
    examiner: str | None
    withdrew: bool = Field(default=False, description="It was stopped by leaving its study.")
    credited_seconds: float = Field(default=0, description="Outages that its limit left out.")
    late_counted: int = Field(default=0, description="Answers that arrived after its end.")
    late_not_counted: int = 0
    at_home: bool = False
    accommodations: list[Accommodation] = []
    extra_seconds: int = 0
    read_aloud: bool = False
    observations: list[ObservationFacts] = []


class ClassPlace(Schema):
    class_id: str
    assignment_id: str


class ClassFacts(Schema):
    """Of a pupil's attempt at an assignment."""

    place: ClassPlace
    name: str
    pupil: str = Field(description="Their number and nickname.")
    label: str = Field(description="From the class list.")
    teachers_percent: int | None = Field(description="A mark given in place of the quiz's own.")
    teachers_reason: str | None


class RevisionFacts(Schema):
    """Which of a session's results is reported."""

    number: int = 1
    latest: int = 1
    reason: RevisionReason = "first"
    note: str | None = None
    author: str | None = None
    made_at: datetime | None = None
    earlier_rules: bool = Field(default=False, description="An upgrade has since changed them.")


class TrainingFacts(Schema):
    """Training on the same instrument that was begun before the assessment ended."""

    sessions: int = Field(ge=1)
    first: date
    last: date


class OtherRespondent(Schema):
    """The same questionnaire about the same person, as someone else answered it."""

    taken_at: datetime
    outcome: SessionResult


class ReportRequest(Schema):
    language: Language
    time_zone: str = Field(default="UTC", description="An IANA name, for the dates shown.")
    taker: TakerFacts
    session: SessionFacts
    revision: RevisionFacts = RevisionFacts()
    school_class: ClassFacts | None = None
    outcome: SessionResult
    others: list[OtherRespondent] = []
    training: TrainingFacts | None = None
    norms: NormOutcome | None = None
    speed_norms: NormOutcome | None = None
    shows_items: bool = Field(
        default=True, description="Test items and keys. Files leave them out."
    )
    thumbnails: dict[str, str] = Field(default={}, description="JPEG files in base64, by id.")
    letterhead: Letterhead | None = None


class Series(Schema):
    """One person's ended sessions of one instrument."""

    instrument: str
    engine_instrument: str = Field(description="Differs only for a bank.")
    title: str | None = Field(description="A bank's own.")
    informant: Respondent | None = Field(default=None, description="Who answered, if another.")
    occasions: list[Occasion] = Field(description="Oldest first.")
    not_shown: int = Field(description="Earlier ones than these.")
    comparisons: list[Comparison]

    @property
    def of_speed(self) -> bool:
        return any(each.score.measure == "speed" for each in self.occasions)


class HistoryRequest(Schema):
    language: Language
    time_zone: str = "UTC"
    unreadable: int = Field(default=0, description="Damaged sessions that are left out.")
    series: list[Series]


class SittingFacts(Schema):
    """What the clinician wrote."""

    question: str = ""
    hand: Hand | None = None
    circumstances: list[Circumstance] = []
    remarks: str = ""
    conclusion: str = ""
    family_words: str = ""
    not_given: list[tuple[str, str | None]] = Field(
        default=[], description="The engine's name and any title of each test that was left out."
    )


class Signed(Schema):
    number: str = Field(description="What the report is known by.")
    signer: str
    qualification: str
    signed_at: datetime


class Signature(Signed):
    amends: Signed | None = None
    reason: str = ""


class DocumentRequest(Schema):
    """One person's sessions, for one kind of reader."""

    audience: Audience
    history: HistoryRequest
    reports: list[ReportRequest] = Field(min_length=1, max_length=MAX_BATTERY)
    sitting: SittingFacts = SittingFacts()
    letterhead: Letterhead | None = None
    signature: Signature | None = Field(default=None, description="Without one it is a draft.")


class TextBlock(Schema):
    text: str
    style: Literal["lead", "body", "small", "point"] = "body"


class TableColumn(Schema):
    title: str
    align: Literal["start", "end"] = "start"


class Cell(Schema):
    text: str
    picture: Picture | None = optional("Small, and shown before the text.")
    formatted: Formatted | None = optional("Shown in place of the text, by whoever can.")
    thumbnails: dict[str, Picture] | None = optional("Of the pictures in `formatted`, for a file.")


class TableBlock(Schema):
    caption: str
    columns: list[TableColumn]
    rows: list[list[Cell]]


class ChartBlock(Schema):
    caption: str
    picture: Picture
    wide: bool = Field(default=False, description="It takes the whole width of a page.")


class FlagBlock(Schema):
    code: str
    severity: Literal["note", "caution", "invalid"]
    text: str


class Block(Schema):
    """The field named by `kind` holds the content."""

    kind: Literal["text", "table", "chart", "flag"]
    text: TextBlock | None = optional()
    table: TableBlock | None = optional()
    chart: ChartBlock | None = optional()
    flag: FlagBlock | None = optional()


class Section(Schema):
    id: str = Field(description="Stable. The screen may add an instrument's own tools after it.")
    title: str
    blocks: list[Block]


class Fact(Schema):
    label: str
    value: str


class Document(Schema):
    """What begins on a new page, under its own title."""

    title: str
    partial: bool
    facts: list[Fact]
    sections: list[Section]


class Report(Schema):
    instrument: str
    language: Language
    title: str
    partial: bool = Field(description="The session was stopped or is still running.")
    revision: int = Field(default=1, description="1 is the result as first stored.")
    latest_revision: int = Field(default=1, description="The one that counts.")
    facts: list[Fact] = Field(description="Who, when and which form, for the heading.")
    counts: Counts
    result: JsonObject = Field(description="In the instrument's own result schema.")
    score: MainScore | None = optional()
    norms: Standing | None = optional("If any apply. Otherwise the summary says why not.")
    speed: MainScore | None = optional("A timed task's second score.")
    speed_norms: Standing | None = optional()
    taken_in: ClassPlace | None = optional("Of a pupil's attempt.")
    flags: list[Flag]
    sections: list[Section]
