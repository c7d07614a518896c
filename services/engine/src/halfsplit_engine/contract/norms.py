"""Reference groups, and where one score stands in them.

POST /norms/fit       LocalSample     -> FittedSample
POST /norms/standing  StandingRequest -> NormOutcome
"""

from datetime import datetime
from typing import Literal

from pydantic import Field

from halfsplit_engine.contract.base import Schema, WholeSpan, optional
from halfsplit_engine.contract.scores import Device, MainScore
from halfsplit_engine.contract.steps import InputKind

FEWEST_PEOPLE = 5
MOST_PEOPLE = 10**7
NO_AGE = 0  # stands for the age of people who have none recorded

NormMethod = Literal["table", "mean", "linear", "quadratic"]
NormCaution = Literal["small_group", "bounded", "repeated", "device", "input", "equipment_unknown"]
# From the farthest miss to the nearest, after those that rule out all norms.
WhyNoNorms = Literal[
    "unusable",
    "none",
    "form",
    "version",
    "scale",
    "rules",
    "age",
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


class Band(Schema):
    """A row of a norm table. Ages and schooling are in whole years, and both ends count."""

    age_from: int
    age_to: int
    schooling: WholeSpan | None = optional()
    mean: float
    sd: float = Field(gt=0)
    n: int = Field(ge=FEWEST_PEOPLE, le=MOST_PEOPLE)


class Person(Schema):
    age: int
    value: float


class AgeGroup(Schema):
    """All that a regression on age needs to know about the people of one age."""

    age: int
    n: int = Field(ge=1)
    mean: float
    sum_of_squares: float = Field(ge=0, description="Around `mean`.")


class LocalSample(Schema):
    people: list[Person]


class Expected(Schema):
    age: int
    n: int
    observed: float | None = Field(description="Their mean, unless so few could be told apart.")
    fitted: float


class LocalFit(Schema):
    method: NormMethod
    sd: float = Field(description="Around the fitted line.")
    expected: list[Expected]


class FittedSample(Schema):
    fit: LocalFit
    groups: list[AgeGroup]


class Reference(Schema):
    id: str
    name: str
    source: str
    created_at: datetime


class Candidate(Schema):
    """One set of norms: a table's `bands`, or a local sample's `groups`."""

    reference: Reference
    scope: Scope
    bands: list[Band] = []
    groups: list[AgeGroup] = []
    own: Person | None = optional("What the test-taker added to `groups`, if anything.")
    equipment: Equipment = Equipment()


class StandingRequest(Schema):
    score: MainScore
    scope: Scope
    age: int | None
    schooling: int | None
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
    schooling: WholeSpan | None
    left_out: bool = Field(description="The test-taker is in the sample, and was taken out of it.")
    expected: float
    sd: float
    percentile: Ranged = Field(description="From 0 to 100. Each interval is a 95% one.")
    z: Ranged
    t_score: Ranged
    cautions: list[NormCaution]


class NormOutcome(Schema):
    standing: Standing | None = optional()
    why_none: WhyNoNorms | None = optional()
