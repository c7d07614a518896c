"""What a questionnaire adds to a bank's questions and settings. Its items have no key."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from halfsplit_engine.contract.base import Respondent, Schema, absent_if_blank, optional

MAX_ITEMS = 1000
MAX_SCALES = 50
MAX_LOGIC = 4000
VARIABLE = r"^[a-z][a-z0-9_]{0,99}$"  # a field's name in REDCap

ItemKind = Literal[
    "rating", "choice", "checklist", "number", "slider", "free_text", "date", "instruction"
]

Figure = Annotated[float, Field(ge=-1e9, le=1e9)]
# Lists of these are typed with commas or semicolons between them.
ScaleTitle = Annotated[str, Field(min_length=1, max_length=120, pattern=r"^[^,;\x00]*$")]
Words = Annotated[str, Field(min_length=1, max_length=20_000)]
ShortWords = Annotated[str, Field(min_length=1, max_length=300, pattern=r"^[^\x00]*$")]


class OtherWordings(Schema):
    """An item's text for those who answer about the person."""

    parent: Words | None = optional()
    teacher: Words | None = optional()
    other: Words | None = optional()


class Asking(Schema):
    """How a questionnaire's item is shown and scored."""

    is_optional: bool = False
    show_if: Annotated[str, Field(min_length=1, max_length=MAX_LOGIC)] | None = optional(
        "A condition on earlier items' codes, in REDCap's notation: `[sleep] > 0`."
    )
    heading: Words | None = optional("Shown above it, or above the matrix that it begins.")
    note: Words | None = optional("Shown under it.")
    matrix: ShortWords | None = optional("Neighbours with the same name share a page.")
    wordings: OtherWordings | None = optional()
    low: Figure | None = optional("Of a number or a slider.")
    high: Figure | None = optional()
    step: Annotated[float, Field(gt=0, le=1e9)] | None = optional("1 allows whole numbers only.")
    labels: Annotated[list[ShortWords], Field(max_length=3)] | None = optional(
        "Of a slider, from its low end."
    )
    scales: Annotated[list[ScaleTitle], Field(max_length=MAX_SCALES)] | None = optional(
        "Those that it counts towards."
    )
    is_reversed: bool = Field(default=False, description="Its highest points count as its lowest.")
    form: ShortWords | None = optional("The REDCap form that it belongs to.")

    _blank_is_absent = field_validator("labels", "scales", mode="before")(absent_if_blank)

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise ValueError("`low` must be below `high`")
        return self


class ScoreBand(Schema):
    """It runs up to the next one's start."""

    start: Figure
    label: ShortWords


def _rising(bands: list[ScoreBand]) -> list[ScoreBand]:
    bands = sorted(bands, key=lambda band: band.start)
    if any(lower.start == upper.start for lower, upper in pairwise(bands)):
        raise ValueError("two bands have the same start")
    return bands


Bands = Annotated[list[ScoreBand], Field(max_length=20), AfterValidator(_rising)]


class ScaleRule(Schema):
    name: ScaleTitle = Field(description="As in its items' `scales`, in any letter case.")
    method: Literal["sum", "mean"] = "sum"
    most_missing: int = Field(
        default=0, ge=0, le=MAX_ITEMS, description="With so many or fewer, the rest are scaled up."
    )
    hidden_is_lowest: bool = Field(
        default=False,
        description="An item that branching hides scores its least, and not as missing.",
    )
    standard_error: Annotated[float, Field(gt=0, le=1e9)] | None = optional(
        "From the scale's manual. Otherwise it is estimated from each person's answers."
    )
    bands: Bands = []


class QuestionnaireSettings(Schema):
    adaptive: bool = Field(
        default=False, description="Items with parameters are chosen from the answers so far."
    )
    respondents: list[Respondent] = Field(
        default=["self"], min_length=1, max_length=4, description="The first is the default."
    )
    scales: list[ScaleRule] = Field(
        default=[],
        max_length=MAX_SCALES,
        description="Without a T-score, the first is the main score. A scale that is not listed "
        "is a sum that needs all its items.",
    )
    t_score_bands: Bands = []
    record_field: str = Field(
        default="record_id",
        pattern=VARIABLE,
        description="The first field of its REDCap project.",
    )
