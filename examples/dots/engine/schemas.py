from pydantic import Field

from halfsplit_engine.contract.base import Schema


class DotsItem(Schema):
    panels: list[list[tuple[float, float]]] = Field(description="Each dot's place, from 0 to 1.")


class DotsContent(Schema):
    fewer: int
    more: list[int]  # one number an item
    difficulties: list[float]
    length: int


class DotsRecord(Schema):
    more: int = Field(description="The number of dots in the fuller panel.")
    correct: bool = Field(description="Whether that panel was chosen.")
    elapsed_ms: float = Field(description="The time to the answer.")


class DotsResult(Schema):
    estimate: float = Field(description="The ability, in logits.")
    standard_error: float = Field(description="Of the estimate.")
    records: list[DotsRecord]


ITEM_FIELDS = {"dots": DotsItem}
