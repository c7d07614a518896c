"""Reference groups, and where one score stands in them.

POST /norms/fit       LocalSample     -> FittedSample
POST /norms/standing  StandingRequest -> NormOutcome
"""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from halfsplit_engine.contract.base import Schema, WholeSpan, optional
from halfsplit_engine.contract.scores import Device, MainScore
from halfsplit_engine.contract.steps import InputKind

FEWEST_PEOPLE = 5
MOST_PEOPLE = 10**7
FEWEST_IN_A_PACK = 20
NO_AGE = 0  # stands for the age of people who have none recorded

NormMethod = Literal["table", "mean", "linear", "quadratic", "percentiles"]
Allowance = Literal["schooling", "spread"]
NormCaution = Literal[
    "small_group", "bounded", "repeated", "accommodation", "device", "input", "equipment_unknown"
]
# From the farthest miss to the nearest, after those that rule out all norms.
WhyNoNorms = Literal[
    "unusable",
    "none",
    "form",
    "version",
    "scale",
    "rules",
    "age",
    "no_months",
    "schooling",
    "no_schooling",
    "too_few",
]


class Scope(Schema):
    """What gave a score. Norms and retest data apply only where all of it is the same."""

    form: str | None = Field(description="None for a quiz, which has only versions.")
    scoring_identity: str = Field(description="Of the items and parameters, without wording.")
    scale: str
    earlier_rules: bool = Field(default=False, description="An upgrade has changed its scoring.")


class Equipment(Schema):
    """What responses were made on. A list is empty if that is not known."""

    devices: list[Device] = Field(default=[], max_length=3)
    inputs: list[InputKind] = Field(default=[], max_length=4)


class BandPeople(Schema):
    """Whom a row of a norm table is for. Both ends of each span count."""

    age_from: int = Field(description="In whole years.")
    age_to: int
    months: WholeSpan | None = optional("The same ages in months, if not of whole years.")
    schooling: WholeSpan | None = optional()
    n: int = Field(ge=FEWEST_PEOPLE, le=MOST_PEOPLE)

    @property
    def in_months(self) -> tuple[int, int]:
        return self.months or (12 * self.age_from, 12 * self.age_to + 11)


class Band(BandPeople):
    mean: float
    sd: float = Field(gt=0)


class PercentilePoint(Schema):
    percentile: float = Field(ge=0.01, le=99.99)
    score: float


class PercentileBand(BandPeople):
    points: list[PercentilePoint] = Field(min_length=2, max_length=200)


class Person(Schema):
    age: int
    months: int | None = None
    schooling: int | None = None
    value: float


class Sums(Schema):
    """All that a regression needs to know about a group. Two groups' sums add up."""

    ages: dict[Annotated[int, Field(ge=0, le=120)], Annotated[int, Field(ge=1, le=MOST_PEOPLE)]] = (
        Field(min_length=1, description="How many people are of each age, in years.")
    )
    schooling: WholeSpan | None = Field(description="The least and most, if all have it recorded.")
    powers: dict[str, Annotated[float, Field(ge=-1e30, le=1e30)]] = Field(
        max_length=50, description="Under `ijk`, the sum of age^i × schooling^j × score^k."
    )

    @property
    def n(self) -> int:
        return sum(self.ages.values())


class LocalSample(Schema):
    people: list[Person] = []
    pooled: list[Sums] = Field(default=[], description="Other groups, to fit together with them.")


class Expected(Schema):
    age: int
    n: int
    observed: float | None = Field(description="Their mean, unless so few could be told apart.")
    fitted: float = Field(description="At the group's mean schooling, if that is allowed for.")
    sd: float | None = optional("At this age, if the spread changes with age.")


class LocalFit(Schema):
    method: NormMethod
    allows_for: list[Allowance] = []
    sd: float = Field(description="Around the fitted line.")
    expected: list[Expected]


class FittedSample(Schema):
    fit: LocalFit
    sums: Sums
    shareable: Sums | None = Field(description="As many of them as give away nobody's score.")


class NormSource(Schema):
    """One of the samples in pooled norms."""

    site: str
    name: str
    source: str
    n: int


class Reference(Schema):
    id: str
    name: str
    source: str
    created_at: datetime


class Candidate(Schema):
    """One set of norms: a table's bands of either kind, or a sample's `sums`."""

    reference: Reference
    scope: Scope
    bands: list[Band] = []
    percentile_bands: list[PercentileBand] = []
    sums: Sums | None = None
    sources: list[NormSource] = []
    own: Person | None = optional("What the test-taker added to `sums`, if anything.")
    equipment: Equipment = Equipment()


class StandingRequest(Schema):
    score: MainScore
    scope: Scope
    age: int | None
    months: int | None = None
    schooling: int | None
    accommodated: bool = False
    equipment: Equipment = Equipment()
    repeated: bool = Field(description="The person had begun this instrument before.")
    candidates: list[Candidate] = Field(description="The first that fits is used.")


class Ranged(Schema):
    value: float
    low: float
    high: float


class Standing(Schema):
    reference: Reference
    method: NormMethod
    n: int = Field(description="People whom the score is compared with.")
    ages: WholeSpan
    months: WholeSpan | None = optional("The same ages in months, if not of whole years.")
    allows_for: list[Allowance] = []
    sources: list[NormSource] = Field(default=[], description="Of pooled norms.")
    beyond_table: Literal["below", "above"] | None = optional(
        "The score lies outside a table of percentiles, so the figures are those of its end."
    )
    schooling: WholeSpan | None
    left_out: bool = Field(description="The test-taker is in the sample, and was taken out of it.")
    expected: float = Field(
        description="With `percentiles`, the median or the nearest in the table."
    )
    sd: float
    percentile: Ranged = Field(description="From 0 to 100. Each interval is a 95% one.")
    z: Ranged
    t_score: Ranged
    cautions: list[NormCaution]


class NormOutcome(Schema):
    standing: Standing | None = optional()
    why_none: WhyNoNorms | None = optional()
