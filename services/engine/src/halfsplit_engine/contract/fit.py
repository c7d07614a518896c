"""What a fit says about itself, whatever the model."""

from typing import Literal

from pydantic import Field

from halfsplit_engine.contract.base import Schema, optional

FindingCode = Literal[
    "not_converged",
    "not_identifiable",
    "too_few_people",
    "no_improvement",
    "sessions_left_out",
    "local_dependence",
    "item_misfit",
    "item_miskeyed",
    "item_no_variation",
    "item_few_answers",
    "item_unanswered",
    "item_unknown",
    "item_changed",
]

# What the command line and a notebook print. Screens word the codes in their own language.
_SENTENCES: dict[FindingCode, str] = {
    "not_converged": "The fit did not converge, so its estimates are not the best ones.",
    "not_identifiable": "These answers do not determine every parameter.",
    "too_few_people": "There are too few people for stable estimates.",
    "no_improvement": "The new parameters predict held-out people no better than the old.",
    "sessions_left_out": "Some sessions were left out, as invalid or without a scored answer.",
    "local_dependence": "Answers depend on each other more than the model allows.",
    "item_misfit": "Its answers do not follow the fitted model.",
    "item_miskeyed": "Abler people get it wrong more often. Check its key.",
    "item_no_variation": "Everybody had the same score on it, or one of its scores never came up.",
    "item_few_answers": "It has too few answers for a stable estimate.",
    "item_unanswered": "Nobody answered it.",
    "item_unknown": "It is not in the instrument, so its answers were left out.",
    "item_changed": "It has been edited, so answers to its earlier versions were left out.",
}


class FitFinding(Schema):
    """`too_few_people` has the values `people` and `needed`; `sessions_left_out` has `count`;
    `item_few_answers` has `answers` and `needed`. Other values depend on the model.
    """

    code: FindingCode
    severity: Literal["note", "caution", "invalid"] = Field(
        default="caution", description="A fit with an `invalid` finding must not be published."
    )
    item: str | None = optional("The item or condition concerned. Every `item_` code has one.")
    values: dict[str, int | float | str] = Field(default={}, description="The evidence.")

    def __str__(self) -> str:
        subject = "" if self.item is None else f"Item {self.item}: "
        evidence = ", ".join(
            f"{name.replace('_', ' ')} {f'{value:.3g}' if isinstance(value, float) else value}"
            for name, value in self.values.items()
        )
        return subject + _SENTENCES[self.code] + (f" ({evidence})" if evidence else "")
