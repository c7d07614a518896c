"""A study's runs of each task, and their statistics. A figure that n cannot give is None."""

from pydantic import Field

from halfsplit_engine.contract.base import Schema, Span
from halfsplit_engine.contract.definitions import Definition, Setup

FIXED, ADAPTIVE = "fixed", "adaptive"


class ForecastRequest(Schema):
    definition: Definition
    setup: Setup


class ScoredRun(Schema):
    person: int = Field(description="Has at most one run of a task under each policy.")
    group: str | None
    policy: str
    scale: str
    estimate: float
    standard_error: float
    pleasantness: int | None


class StudyRuns(Schema):
    groups: list[str] = Field(description="The first that has runs is the reference.")
    tasks: list[list[ScoredRun]]
    performances: list[dict[int, float]] = Field(default=[], description="Scores by person.")
    ratings: list[dict[int, float]] = Field(default=[], description="To correlate each with.")


class Sample(Schema):
    n: int
    mean: float | None
    standard_deviation: float | None


class MeanDifference(Schema):
    difference: float
    interval: Span = Field(description="95%.")
    t: float
    degrees_of_freedom: float
    p: float = Field(description="Two-sided, with no correction for the number of tests.")
    d: float


class PairedMeasure(Schema):
    fixed: Sample
    adaptive: Sample
    test: MeanDifference | None = Field(
        description="Paired t of fixed minus adaptive. d is the mean of the differences over "
        "their standard deviation."
    )


class Correlation(Schema):
    r: float
    interval: Span = Field(description="95%, by Fisher's z.")


class FormComparison(Schema):
    """Of the people who have both forms."""

    one_scale: bool = Field(
        description="If not, as in plt, scores and standard errors get no test and no ratio."
    )
    correlation: Correlation | None
    standard_deviation_ratio: float | None = Field(description="Adaptive over fixed.")
    estimate: PairedMeasure
    standard_error: PairedMeasure
    pleasantness: PairedMeasure = Field(description="Of those who rated both.")


class GroupScores(Sample):
    policy: str
    group: str | None = Field(description="None is everyone, with a group or without.")
    reference: str | None = Field(description="The group that `test` compares this one with.")
    test: MeanDifference | None = Field(
        description="Welch's t of this group minus the reference. d uses the pooled standard "
        "deviation."
    )


class GroupGain(Sample):
    """The fixed form's standard error minus the adaptive one's, of a group's people with both."""

    group: str
    reference: str | None
    test: MeanDifference | None = Field(
        description="Welch's t of this group's gain minus the reference's: the interaction of "
        "group and form."
    )


class TaskStatistics(Schema):
    forms: FormComparison
    groups: list[GroupScores]
    gains: list[GroupGain] = Field(default=[], description="Empty without two groups on one scale.")


class Association(Schema):
    n: int = Field(description="People with both scores.")
    correlation: Correlation | None


class StudyStatistics(Schema):
    tasks: list[TaskStatistics]
    associations: list[list[Association]] = Field(description="Performances by ratings.")
