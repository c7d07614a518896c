"""The model, the rules and the result of a knowledge-space assessment."""

from typing import Annotated, Literal

from pydantic import Field

from halfsplit_engine.contract.base import Probability, Schema

SharpKind = Literal["structured", "replanning", "careless"]
PersonKind = Literal[SharpKind, "graded"]
Positive = Annotated[float, Field(gt=0)]


class Levels(Schema):
    """People whose level is normally distributed. See `kst.priors.level_prior`."""

    mean: float
    deviation: float
    spread: float


class PriorPart(Schema):
    share: float
    levels: Levels | None  # None is uniform over states


class SharpPart(Schema):
    """All-or-none people, with the definition's prior, slips and guesses."""

    kind: SharpKind = Field(description="`replanning` people plan afresh before each move.")
    share: Positive
    lapse: float = Field(default=0, ge=0, lt=1, description="Mastered items failed besides slips.")
    first_move_share: Probability = Field(default=0.8, description="Of those lapses.")


class GradedPart(Schema):
    """People whose success fades with difficulty. See `kst.graded`."""

    share: Positive
    mean: float
    deviation: float = Field(ge=0)
    slope: Positive
    unevenness: Positive = Field(description="The SD of an item's difficulty between people.")
    lapse: float = Field(gt=0, lt=1)
    first_move_share: float = Field(default=0.8, gt=0, lt=1, description="Of all failures.")
    reserve: bool = Field(
        default=False, description="Kept by a calibration for people unlike its sample."
    )


class GradedItem(Schema):
    difficulty: float
    guess: float = Field(ge=0, lt=1)
    uncertainty: float = Field(ge=0, description="The SD of what is unknown about `difficulty`.")


class KnowledgeMixture(Schema):
    """The kinds of people that an assessment averages over. Shares are relative."""

    sharp: list[SharpPart] = Field(min_length=1, max_length=10)
    graded: list[GradedPart] = Field(default=[], max_length=10)
    items: dict[str, GradedItem] = Field(default={}, description="For the graded parts, by id.")


class KnowledgeLimits(Schema):
    """What a verdict rests on besides the model. These are our own rules of thumb, not norms."""

    least_doubt: Probability = Field(description="An item in less doubt is not asked.")
    interval_coverage: Probability = Field(description="Of `mastered_interval`.")
    secure_probability: Probability = Field(description="The least for an item in `secure`.")
    imprecise_errors: float = Field(description="`imprecise` needs so many expected errors,")
    imprecise_share: Probability = Field(description="and this share of the form.")
    contradictions: int = Field(description="`inconsistent` needs so many answers,")
    contradicted_share: Probability = Field(description="and this share of those scored.")


class KnowledgeResult(Schema):
    """The part that the results of all knowledge-space instruments share."""

    mastery: dict[str, Probability] = Field(description="For every item of the form.")
    mastered: list[str] = Field(description="The estimated knowledge state.")
    ready_to_learn: list[str] = Field(description="Its outer fringe.")
    secure: list[str] = Field(
        description="The state within `mastered` that is known well enough to build on."
    )
    surely_ready: list[str] = Field(
        description="Those of `ready_to_learn` that are one step beyond `secure`, and as surely "
        "not mastered."
    )
    profile: dict[PersonKind, Probability] = Field(
        description="The probability of each kind of person that the model allowed for."
    )
    expected_wrong: float = Field(description="Items that the model expects to have misjudged.")
    state_probability: Probability = Field(description="That `mastered` is exactly right.")
    mastered_interval: tuple[int, int] = Field(
        description="Holds the number of mastered items with at least `interval_coverage`."
    )
    interval_coverage: Probability = Field(description="0.95, or 0.9 under an older definition.")
    stop_reason: Literal["precise", "state_likely", "pool_exhausted", "rescored"] | None = Field(
        description="None while the policy would go on. Under `paper`, `pool_exhausted` means "
        "that the stopping probability was not reached. `rescored`: other rules ended the session."
    )
