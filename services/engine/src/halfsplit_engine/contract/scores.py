"""One main score a session, in the same shape for every instrument."""

from typing import Literal

from pydantic import Field

from halfsplit_engine.contract.base import Probability, Schema, Span, optional

Measure = Literal[
    "items_mastered", "logit", "d_prime", "probit", "rating", "speed", "sum", "mean", "t_score"
]
Device = Literal["phone", "tablet", "computer"]
# `centred` keeps everything in one column in the middle of the screen. `larger` enlarges it.
Accommodation = Literal["centred", "larger"]

SPEED_SCALE = "speed"  # one for each task, whatever its calibration or policy


class DayToDay(Schema):
    """How much a person's true score varies between occasions, with no lasting change."""

    sd: float = Field(ge=0, description="On each occasion, in the score's unit.")
    measured: bool = Field(description="It comes from real people's retests, or else is assumed.")


class Measurement(Schema):
    """Higher is better, except in `plt` and in users' questionnaires, where it only means more."""

    measure: Measure = Field(
        description="`items_mastered` is the expected number; `rating` runs from 0 to 100; "
        "`speed` is in responses a second."
    )
    scale: str = Field(description="An instrument's scores are on one scale only if this is equal.")
    value: float
    standard_error: float | None = Field(description="None for a `rating`.")
    interval: Span | None = Field(description="At least 95%. None for a `rating`.")
    limits: Span | None = optional("The lowest and highest value, if there are any.")
    distribution: list[Probability] | None = optional("Of 0, 1, 2, ... items being mastered.")
    mastery: dict[str, Probability] | None = optional("Of each skill, or else of each item.")
    day_to_day: DayToDay | None = optional("Left out where the one assumed for `measure` applies.")
    at_most: float | None = optional(
        "Of a run at chance, which is not usable: the most that ability can be, with a probability "
        "of 97.5%, if the person was trying."
    )


class MainScore(Measurement):
    usable: bool = Field(
        description="The session is complete and has no invalid flag. Otherwise the value is no "
        "finding, and must stay out of every comparison and average."
    )
    cautions: int = Field(default=0, description="The result's flags of that severity.")
