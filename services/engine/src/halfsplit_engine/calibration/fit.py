"""A fitted model, as `halfsplit calibrate --json` prints it."""

from typing import get_args

from pydantic import Field

from halfsplit_engine.contract.base import Schema, optional
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.contract.knowledge import KnowledgeMixture, PriorPart
from halfsplit_engine.irt.estimation import Method, Prior, Scoring
from halfsplit_engine.irt.items import Graded, ItemBank, Logistic, PartialCredit
from halfsplit_engine.irt.parameters import Model


class FittedItem(Schema):
    """An item or a condition, with the parameters of its model. Without answers it has none."""

    id: str
    answers: int
    difficulty: float | None = optional()
    discrimination: float | None = optional()
    thresholds: list[float] | None = optional()
    slip: float | None = optional()
    guess: float | None = optional()
    graded_difficulty: float | None = optional("In `mixture`, for the graded parts.")
    graded_guess: float | None = optional()
    mean: float | None = optional("A condition's, in probits.")
    sensitivity: float | None = optional("A condition's mean d'.")
    bias: float | None = optional("A condition's mean criterion.")
    standard_errors: dict[str, float | list[float | None] | None] = Field(
        default={}, description="By parameter. None where the answers do not determine one."
    )


class FittedState(Schema):
    items: list[str]
    probability: float = Field(gt=0, le=1)


class Fit(Schema):
    model: str
    people: int
    answers: int
    log_likelihood: float
    converged: bool
    lowest_score: int | None = optional("The file's score that the model counts as 0.")
    population: dict[str, float | None] = {}
    statistics: dict[str, float] = {}
    findings: list[FitFinding]
    items: list[FittedItem]
    states: list[FittedState] | None = optional("The prior of `blim` and `mixture`.")
    levels: list[PriorPart] | None = optional("The same, on a large diagram.")
    parts: KnowledgeMixture | None = optional("The kinds of people in `mixture`.")

    def scoring(self, method: Method = "eap") -> Scoring:
        """For scoring new people or giving an adaptive test. Its items are `items`, in order."""
        if self.model not in get_args(Model):
            raise Refused("unknown_model", f"A {self.model} fit is not an item response model.")
        mean, sd = self.population.get("ability_mean"), self.population.get("ability_sd")
        return Scoring(item_bank(self.model, self.items), method, Prior(mean or 0.0, sd or 1.0))


def item_bank(model: str, items: list[FittedItem]) -> ItemBank:
    steps, slopes = [], []
    for item in items:
        if item.difficulty is None or item.discrimination is None:
            raise Refused("item_unanswered", f"Item {item.id} has no parameters. Leave it out.")
        if item.discrimination <= 0:
            raise Refused("item_miskeyed", f"Item {item.id} has a falling curve. Check its key.")
        steps.append(item.thresholds or [item.difficulty])
        slopes.append(item.discrimination)
    if model in ("graded", "gpcm"):
        return (Graded if model == "graded" else PartialCredit)(steps, slopes)
    return Logistic([row[0] for row in steps], slopes, [item.guess or 0.0 for item in items])
