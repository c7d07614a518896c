"""One person's sessions of one instrument, and the changes between them.

POST /change  ChangeRequest -> ChangeReply
"""

from datetime import datetime
from typing import Literal

from pydantic import Field

from halfsplit_engine.contract.base import Schema, optional
from halfsplit_engine.contract.norms import FEWEST_PEOPLE, MOST_PEOPLE, Ranged, Reference
from halfsplit_engine.contract.scores import Accommodation, DayToDay, Device, MainScore

ChangeMethod = Literal["posterior", "reliable_change", "retest"]
ChangeVerdict = Literal["higher", "lower", "within_error", "not_comparable"]
Difference = Literal["form", "version", "policy", "device", "input", "accommodation"]


class Occasion(Schema):
    session_id: str
    taken_at: datetime
    turn: int = Field(description="1 for the first session of the instrument that was begun.")
    form: str | None = Field(description="None for a quiz, which has only versions.")
    definition_hash: str
    scoring_identity: str = Field(description="Of the items and parameters, without wording.")
    revision: int = Field(default=1, description="Of the result. Above 1, it was rescored.")
    version: int | None
    policy: str
    devices: list[Device]
    inputs: list[str]
    accommodations: list[Accommodation] = []
    score: MainScore


class RetestFigures(Schema):
    """Of people who were tested twice, and had no reason to change."""

    n: int = Field(strict=True, ge=FEWEST_PEOPLE, le=MOST_PEOPLE)
    mean_change: float = Field(strict=True, description="The second score less the first.")
    sd_change: float = Field(strict=True, gt=0, description="Of those differences.")
    min_days: int = Field(
        strict=True, ge=0, le=36_500, description="The shortest interval covered."
    )
    max_days: int = Field(strict=True, ge=0, le=36_500)


class Retest(Schema):
    reference: Reference
    definition_hash: str
    scoring_identity: str
    scale: str
    earlier_rules: bool = Field(default=False, description="An upgrade has changed its scoring.")
    figures: RetestFigures


class Change(Schema):
    observed: float = Field(description="The later score less the earlier.")
    practice: float | None = optional("What retest data expect of the same two sessions.")
    net: Ranged = Field(description="`observed` less `practice`, with a 95% interval.")
    method: ChangeMethod
    retest: Retest | None = optional()
    day_to_day: DayToDay | None = optional("What the interval allows for, unless `retest` does.")
    gained: list[str] = Field(description="Keys of `mastery`.")
    lost: list[str]


class Comparison(Schema):
    earlier: str = Field(description="A session's id.")
    later: str
    verdict: ChangeVerdict
    change: Change | None = Field(description="None if the scores are not on one scale.")
    differences: list[Difference]
    outdated_retest: Reference | None = optional("It would apply, but for its earlier scale.")
    training_sessions: int = Field(description="That came between the two.")


class ChangeRequest(Schema):
    occasions: list[Occasion] = Field(description="Oldest first.")
    retests: list[Retest] = Field(description="The first that fits is used.")
    trained_at: list[datetime] = Field(default=[], description="When training sessions began.")


class ChangeReply(Schema):
    comparisons: list[Comparison]
