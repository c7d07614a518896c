"""What the respondent's device sees and sends."""

import datetime
from typing import Annotated, Literal

from pydantic import Field

from halfsplit_engine.contract.base import Respondent, Schema, optional
from halfsplit_engine.contract.instruments.quiz.answers import MAX_OPTIONS
from halfsplit_engine.contract.instruments.quiz.items import ShownOption
from halfsplit_engine.contract.instruments.quiz.rich import QuestionPicture, Rich
from halfsplit_engine.contract.instruments.quiz.unkeyed import Figure, ItemKind

MAX_ON_A_PAGE = 30
MAX_FREE_TEXT = 5000


class QuestionnaireOptions(Schema):
    respondent: Respondent | None = optional(
        "The first that the questionnaire names, unless given."
    )


class ItemReply(Schema):
    id: str = Field(max_length=64)
    choices: list[Annotated[int, Field(strict=True, ge=0, lt=MAX_OPTIONS)]] = Field(
        default=[], max_length=MAX_OPTIONS, description="One, except in a `checklist`. From 0."
    )
    number: Figure | None = optional("For a `number` or a `slider`.")
    text: Annotated[str, Field(max_length=MAX_FREE_TEXT, pattern=r"^[^\x00]*$")] | None = optional(
        "For `free_text`."
    )
    date: datetime.date | None = optional()


class PageReply(Schema):
    replies: list[ItemReply] = Field(
        default=[],
        max_length=MAX_ON_A_PAGE,
        description="All of the page's. They replace earlier ones.",
    )
    then: Literal["next", "stay", "back"] = Field(
        default="next",
        description="Only `next` needs an answer to every item that is not optional.",
    )


class ShownItem(Schema):
    id: str
    kind: ItemKind
    text: str
    picture: QuestionPicture | None = optional()
    rich: Rich | None = optional()
    note: str | None = optional()
    is_optional: bool
    options: list[ShownOption]
    low: float | None = optional()
    high: float | None = optional()
    step: float | None = optional()
    labels: list[str] | None = optional("Of a slider, from its low end.")


class QuestionnairePage(Schema):
    """One item, or the rows of a matrix. Answer it with `page`."""

    respondent: Respondent
    heading: str | None = optional()
    items: list[ShownItem]
    replies: list[ItemReply] = Field(description="Those that it has had already.")
    can_go_back: bool
    progress: float = Field(description="From 0 to 1. Branching and adapting make it jump.")


ITEM_FIELDS = {"questionnaire": QuestionnairePage}
STEP_FIELDS = {"page": PageReply}
