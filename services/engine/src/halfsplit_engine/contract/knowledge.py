"""The prior and the result of a knowledge-space assessment."""

from typing import Literal

from pydantic import Field

from halfsplit_engine.contract.base import Probability, Schema


class Levels(Schema):
    """People whose level is normally distributed. See `kst.priors.level_prior`."""

    mean: float
    deviation: float
    spread: float


class PriorPart(Schema):
    share: float
    levels: Levels | None  # None is uniform over states


class KnowledgeResult(Schema):
    """The part that the results of all knowledge-space instruments share."""

    mastery: dict[str, Probability] = Field(description="For every item of the form.")
    mastered: list[str] = Field(description="The estimated knowledge state.")
    ready_to_learn: list[str] = Field(description="Its outer fringe.")
    expected_wrong: float = Field(description="Items that the model expects to have misjudged.")
    state_probability: Probability = Field(description="That `mastered` is exactly right.")
    mastered_interval: tuple[int, int] = Field(
        description="Holds the number of mastered items with a probability of at least 90%."
    )
    stop_reason: Literal["precise", "state_likely", "pool_exhausted"] | None = Field(
        description="None while the policy would go on. Under `paper`, `pool_exhausted` means "
        "that the stopping probability was not reached."
    )
