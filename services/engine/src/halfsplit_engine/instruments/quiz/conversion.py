"""A question's parameters in the terms of another item model."""

from collections.abc import Iterable

import numpy as np

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.instruments.quiz.rules import QuizRules
from halfsplit_engine.instruments.quiz.bank import parameters_of
from halfsplit_engine.irt.objective import SLOPE_RANGE
from halfsplit_engine.irt.parameters import POLYTOMOUS

_WITH_GUESS = ("3pl", "4pl")
_MOST_STEPS, _LARGEST_LOGIT = 9, 20.0  # that a question can hold


def stored(logits: Iterable[float]) -> list[float]:
    return [round(float(np.clip(logit, -_LARGEST_LOGIT, _LARGEST_LOGIT)), 4) for logit in logits]


def converted(question: JsonObject, old_model: str, model: str, rules: QuizRules) -> JsonObject:
    """Values that the old model ignored are dropped, and those it lacked get a first estimate."""
    if old_model == model and question.get("parameters"):
        return question if model in POLYTOMOUS else _with(question, thresholds=None)
    old, options = parameters_of(question, rules), question.get("options", [])
    keys = sum(option["correct"] for option in options)
    steps = old.get("thresholds") if old_model in POLYTOMOUS else None
    old_guess = old.get("guess", 0.0) if old_model in _WITH_GUESS else 0.0
    guess = 0.0
    if model in _WITH_GUESS:
        by_luck = keys / len(options) if question["kind"] in ("single", "true_false") else 0.0
        guess = old_guess or min(by_luck, 0.5)

    # A curve with a guess is at its midpoint where it is (1 + guess) / 2. The old and the new
    # curve touch there, which keeps abilities where they were.
    slope = (1.0 if old_model == "rasch" else old.get("discrimination", 1.0)) / (1 + old_guess)
    shift = 2 * (np.arctanh(guess) - np.arctanh(old_guess)) / slope
    [difficulty] = stored([np.mean(steps or old["difficulty"]) + shift])
    slope = 1.0 if model == "rasch" else float(np.clip(slope * (1 + guess), *SLOPE_RANGE))

    thresholds, top = None, 1 + len({option.get("credit") for option in options} - {None})
    top = keys if question["kind"] == "multiple" else top
    if model in POLYTOMOUS and (steps or top > 1):
        count = len(steps) if steps else min(top, _MOST_STEPS)
        thresholds = stored(difficulty + np.arange(count) - (count - 1) / 2)
    new = {"difficulty": difficulty, "discrimination": slope, "guess": guess}
    return question | {"parameters": new | {"thresholds": thresholds}}


def _with(question: JsonObject, **parameters: object) -> JsonObject:
    return question | {"parameters": question["parameters"] | parameters}
