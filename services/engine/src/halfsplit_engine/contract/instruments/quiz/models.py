"""Which item model a bank's parameters call for, and what a model would leave unused."""

from collections.abc import Iterable, Mapping
from typing import Any

from halfsplit_engine.contract.instruments.quiz.bank import ItemModel, QuizSettings
from halfsplit_engine.contract.instruments.quiz.questions import rise

Parameters = Mapping[str, Any]

NEUTRAL: dict[str, Any] = {"discrimination": 1, "guess": 0, "slip": 0, "thresholds": None}
# Simplest first.
USES: dict[ItemModel, tuple[str, ...]] = {
    "rasch": (),
    "2pl": ("discrimination",),
    "3pl": ("discrimination", "guess"),
    "4pl": ("discrimination", "guess", "slip"),
    "graded": ("discrimination", "thresholds"),
    "gpcm": ("discrimination", "thresholds"),
}


def unused(parameters: Parameters, model: ItemModel) -> list[str]:
    left_out = (name for name in NEUTRAL if name not in USES[model])
    return [name for name in left_out if parameters.get(name, NEUTRAL[name]) != NEUTRAL[name]]


def model_called_for(parameters: Iterable[Parameters]) -> ItemModel | None:
    """None if there are thresholds and all rise, since both of their models then fit."""
    given = list(parameters)
    if steps := [each["thresholds"] for each in given if each.get("thresholds")]:
        return None if all(map(rise, steps)) else "gpcm"
    return next(model for model in USES if not any(unused(each, model) for each in given))


def model_for(settings: QuizSettings, parameters: Iterable[Parameters]) -> ItemModel | None:
    if settings.policy in ("knowledge", "hybrid"):  # Each has a model of its own.
        return "rasch"
    return settings.model or model_called_for(parameters)
