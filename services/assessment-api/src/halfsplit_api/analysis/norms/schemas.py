from datetime import datetime
from typing import Annotated, ClassVar, Literal, Self
from uuid import UUID

from pydantic import Field, StrictBool, StringConstraints, model_validator

from halfsplit_api.access.test_takers.schemas import Age, Label
from halfsplit_api.analysis.calibrations.schemas import Identifier, SubjectName
from halfsplit_api.base.fields import Moment, Name, OneLine, Page
from halfsplit_api.sessions.schemas import Options
from halfsplit_engine.contract.base import JsonObject, Respondent, Schema, Span, WholeSpan
from halfsplit_engine.contract.change import RetestFigures
from halfsplit_engine.contract.formats import upgrader
from halfsplit_engine.contract.norms import (
    Band,
    Equipment,
    LocalFit,
    NormSource,
    PercentileBand,
    Reference,
    Sums,
)
from halfsplit_engine.contract.scores import Measure

MAX_BANDS = 1000
MAX_PEOPLE = 20_000
MAX_PACKS = 50

Source = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500), OneLine
]
TableProblemCode = Literal[
    "no_rows",
    "too_wide",
    "missing",
    "not_a_number",
    "not_years",
    "became_a_date",
    "open_age",
    "bad_range",
    "bad_mean",
    "bad_sd",
    "bad_n",
    "bad_percentile",
    "bad_score",
    "not_rising",
    "few_percentiles",
    "n_differs",
    "overlap",
    "age_gap",
    "schooling_gap",
    "ignored_column",
]


class ScoreChoice(SubjectName):
    """The version in use, as it is scored under this policy and these options."""

    policy: Identifier | None = Field(default=None, description="The first, unless given.")
    options: Options = {}
    speed: StrictBool = Field(
        default=False, description="A task's second score, in responses a second."
    )


class Scored(Schema):
    """The score that a set of norms or retest data describes."""

    instrument: str
    form: str | None = Field(description="None for a quiz, which has only versions.")
    definition_hash: str
    scale: str
    title: str | None = Field(description="A quiz's own.")
    version: int | None
    policy: str
    measure: Measure
    limits: Span | None
    informant: Respondent | None = Field(
        default=None, description="None if people answer themselves."
    )


class Described(Schema):
    name: Name
    source: Source = Field(description="A citation, or who the people were. Reports print it.")


class Record(Described):
    kind: ClassVar[str]

    id: UUID
    created_at: datetime
    retired_at: datetime | None = None
    score: Scored

    def reference(self) -> Reference:
        return Reference(
            id=str(self.id), name=self.name, source=self.source, created_at=self.created_at
        )


class Norms(Record):
    kind = "norms"

    n: int
    ages: WholeSpan = Field(description="0 stands for people whose age is not recorded.")
    bands: list[Band] = Field(description="Of an imported table.")
    percentile_bands: list[PercentileBand] = Field(default=[], description="Likewise.")
    fit: LocalFit | None = Field(description="Of local or pooled norms.")
    sources: list[NormSource] = Field(default=[], description="Of pooled norms.")
    equipment: Equipment = Field(default=Equipment(), description="What their people used.")
    rebuilt_from: UUID | None = Field(
        default=None, description="The retired norms whose members these rescore, after an upgrade."
    )


class StoredNorms(Norms):
    """No route gives out `sums`, from which one person's score can sometimes be worked out."""

    sums: Sums | None = None
    shareable: Sums | None = None


@upgrader(StoredNorms, to=2)
def _as_sums(norms: JsonObject) -> None:
    """Those of a curve on age, from each age's count, mean and sum of squares."""
    if groups := norms.pop("groups", None):
        powers = {f"{i}00": sum(it["n"] * it["age"] ** i for it in groups) for i in range(5)}
        for i in range(3):
            powers[f"{i}01"] = sum(it["n"] * it["mean"] * it["age"] ** i for it in groups)
        powers["002"] = sum(it["sum_of_squares"] + it["n"] * it["mean"] ** 2 for it in groups)
        ages = {it["age"]: it["n"] for it in groups}
        norms["sums"] = {"ages": ages, "schooling": None, "powers": powers}


class NormPack(Described):
    """One site's local norms, for others to pool. It holds nobody's score."""

    format: Literal["halfsplit-norm-pack-1"]
    site: Name = Field(description="The organisation's name.")
    site_id: UUID
    instrument: Name
    form: Name
    policy: Name
    measure: Measure
    scoring_identity: Name = Field(description="Of the items and parameters.")
    scale: Name
    equipment: Equipment
    sums: Sums


class Pooling(Schema):
    packs: list[NormPack] = Field(min_length=1, max_length=MAX_PACKS)
    local_norms_id: UUID | None = Field(default=None, description="Your own, to pool with them.")


class NewPooledNorms(Pooling, Described):
    pass


class PoolPreview(Schema):
    score: Scored
    sources: list[NormSource]
    fit: LocalFit


class RetestData(Record):
    kind = "retest"

    figures: RetestFigures


class NormsPage(Page[Norms]):
    pass


class RetestDataPage(Page[RetestData]):
    pass


class NewNormTable(Described):
    score: ScoreChoice
    bands: list[Band] = Field(default=[], max_length=MAX_BANDS)
    percentile_bands: list[PercentileBand] = Field(default=[], max_length=MAX_BANDS)
    equipment: Equipment = Field(
        default=Equipment(), description="What their people used. It matters to speed."
    )

    @model_validator(mode="after")
    def _has_one_kind(self) -> Self:
        if bool(self.bands) == bool(self.percentile_bands):
            raise ValueError("give either `bands` or `percentile_bands`")
        return self


class TableProblem(Schema):
    code: TableProblemCode
    blocks: bool = Field(description="The table cannot be imported until it is mended.")
    row: int
    column: str = ""
    value: str = Field(default="", description="The cell, the other row, or what is not covered.")
    message: str = Field(description="In English.")


class TablePreview(Schema):
    bands: list[Band] = Field(description="To send to `POST /norms`. Empty if a problem blocks.")
    percentile_bands: list[PercentileBand] = Field(default=[], description="Or else these.")
    problems: list[TableProblem]


class Group(Schema):
    """The people who meet every condition that is given, and have withdrawn from no study."""

    test_taker_ids: list[UUID] | None = Field(default=None, max_length=MAX_PEOPLE)
    code_contains: Label | None = Field(default=None, description="In any letter case.")
    class_id: UUID | None = None
    study_id: UUID | None = None
    study_group: Label | None = Field(default=None, description="Within `study_id`.")
    min_age: Age | None = Field(default=None, description="At the session.")
    max_age: Age | None = None
    with_schooling: StrictBool = Field(
        default=False, description="Schooling is modelled only if everyone has it recorded."
    )
    since: Moment | None = Field(default=None, description="Of their first valid session.")
    before: Moment | None = None

    @model_validator(mode="after")
    def _names_the_study(self) -> Self:
        if self.study_group and not self.study_id:
            raise ValueError("`study_group` needs `study_id`")
        return self


class SampleChoice(Schema):
    score: ScoreChoice
    group: Group


class NewLocalNorms(SampleChoice, Described):
    pass


class SampleTally(Schema):
    """What became of each person in the group who has ended a session of the instrument."""

    used: int = 0
    invalid: int = Field(
        default=0, description="No session was complete and valid, or it gave no speed."
    )
    other_score: int = Field(default=0, description="Another form, version or scale came first.")
    outside: int = Field(
        default=0,
        description="Of the chosen ages or dates, or with no schooling where that is asked for.",
    )
    no_age: int = Field(
        default=0, description="Most of the group have a recorded age, and these do not."
    )
    has_age: int = Field(default=0, description="Most of the group have none, and these do.")


class SamplePreview(Schema):
    tally: SampleTally
    fit: LocalFit | None = Field(description="None with too few people.")


class NewRetestData(Described):
    score: ScoreChoice
    figures: RetestFigures

    @model_validator(mode="after")
    def _spans_some_days(self) -> Self:
        if self.figures.min_days > self.figures.max_days:
            raise ValueError("`min_days` must not be more than `max_days`")
        return self
