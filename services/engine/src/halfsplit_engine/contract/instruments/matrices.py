"""The matrices test's items and result."""

from typing import Literal

from pydantic import Field

from halfsplit_engine.contract.base import Probability, Schema, optional
from halfsplit_engine.contract.knowledge import KnowledgeResult

Layout = Literal["single", "2x2", "3x3"]
ErrorType = Literal["difference", "repetition", "wrong_principle", "incomplete_correlate"]


class DrawnPath(Schema):
    """An SVG path with round caps and joins."""

    d: str = Field(pattern=r"^[MLCZ0-9 .-]+$", description="Absolute M, L, C and Z commands.")
    fill: str = Field(pattern=r"^(none|#[0-9a-f]{6})$")
    stroke: str = Field(pattern=r"^(none|#[0-9a-f]{6})$")
    stroke_width: float
    dash: list[float] | None = optional("Lengths of a dash and of a gap.")


class Drawing(Schema):
    """Paths painted in order on white, and clipped to the box from (0, 0) at the top left."""

    width: int
    height: int
    paths: list[DrawnPath]


class Gap(Schema):
    x: int
    y: int
    size: int


class MatricesItem(Schema):
    layout: Layout
    cells: list[Drawing] = Field(
        description="Row by row, without the missing last one. A single figure is one drawing."
    )
    gap: Gap | None = optional("The square to cut out of a single figure.")
    options: list[Drawing] = Field(description="Show them at the scale of the cells.")


class MatricesOutcome(Schema):
    key: int = Field(description="The right option. Only practice items give it.")


class MatricesOptions(Schema):
    stop_probability: float | None = Field(
        default=None, gt=0.5, lt=1, description="For the `paper` policy. Just over 0.5 unless set."
    )


class MatrixRecord(Schema):
    id: str = Field(description="The template of which a clone was shown.")
    number: int = Field(description="The template's place in the form, from 1.")
    layout: Layout = Field(description="A single figure, or the size of the matrix.")
    verdict: Literal["correct", "incorrect", "unanswered"] = Field(description="Accuracy.")
    skip_reason: Literal["unable", "disturbed"] | None = Field(description="Why it was skipped.")
    choice: int | None = Field(description="The option chosen, from 0.")
    key: int = Field(description="The right option, from 0.")
    error: ErrorType | None = Field(description="The type of the wrong option that was chosen.")
    option_errors: list[ErrorType | None] = Field(description="Each option's; none for the key.")
    elapsed_ms: float = Field(description="From appearance to the answer, leaving out pauses.")
    interrupted: bool = Field(description="Paused or reloaded, so its time is less reliable.")
    mastery_before: Probability = Field(description="Probability of mastery when it was chosen.")
    mastery_after: Probability = Field(description="Probability of mastery after the answer.")
    expected_mastered: float = Field(description="Estimated items mastered, after the answer.")
    expected_wrong: float = Field(description="Expected misjudged items, after the answer.")


class TemplateInfo(Schema):
    id: str
    number: int
    layout: Layout
    skills: list[str] = Field(description="Those of the form's skills that it needs.")


class ErrorCount(Schema):
    chosen: int = Field(description="Wrong answers of this type.")
    by_chance: float = Field(
        description="The count expected if each wrong answer had been a blind pick among the "
        "wrong options shown with it."
    )


class MatricesResult(KnowledgeResult):
    stop_probability: float | None = Field(description="Set under the `paper` policy.")
    skill_mastery: dict[str, Probability] = Field(
        description="For each skill of the form, that the items which it opens up are mastered."
    )
    skills_mastered: list[str] = Field(
        description="Those that the mastered items need, if they are sure enough."
    )
    skills_ready_to_learn: list[str] = Field(
        description="Each alone would add mastered items, and is surely enough not mastered."
    )
    errors: dict[ErrorType, ErrorCount]
    total_ms: float = Field(description="On all test items, leaving out pauses.")
    mean_ms: float | None = Field(description="Over the items that were answered.")
    practice_repeated: bool = Field(description="The practice items were given again.")
    templates: list[TemplateInfo] = Field(description="Every item of the form.")
    records: list[MatrixRecord] = Field(description="The test items, in the order asked.")
    shown: dict[str, MatricesItem] = Field(description="Each record's item as it was shown.")


ITEM_FIELDS = {"matrices": MatricesItem}
OUTCOME_FIELDS = {"matrices": MatricesOutcome}
