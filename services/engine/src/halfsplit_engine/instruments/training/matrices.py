"""Fresh clones of matrices, explained by the rules that generated them."""

from typing import Any, Literal

from halfsplit_engine.contract.base import JsonObject, Language
from halfsplit_engine.contract.instruments.matrices import MatricesItem, MatricesOutcome
from halfsplit_engine.contract.instruments.training import Feature, MatricesHelp, MatrixRule
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Outcome, Step, make_outcome
from halfsplit_engine.instruments.matrices.content import MatricesContent
from halfsplit_engine.instruments.matrices.generator.clones import Template
from halfsplit_engine.instruments.matrices.generator.rules import (
    Change,
    Logic,
    Progression,
    Rule,
    Same,
)
from halfsplit_engine.instruments.matrices.model import MatricesModel
from halfsplit_engine.instruments.matrices.stages import Attempt, read_choice, show_clone
from halfsplit_engine.instruments.matrices.templates import TEMPLATES
from halfsplit_engine.instruments.training.subject import Exercise, Subject
from halfsplit_engine.kst.structure import State, items_of

_RULES_LEVEL, _NARROWING_LEVEL = 2, 3
# What the attributes of single figures look like. Those of matrices are features as they stand.
_SEEN_AS: dict[str, Feature] = {
    "swapped": "shade",
    "spacing": "number",
    "per_side": "number",
    "across": "number",
    "down": "number",
    "upright": "layout",
    "dotted_outside": "layout",
    "shapes_swapped": "shape",
    "round_outside": "shape",
}


def _pattern(rule: Rule, side: int) -> dict[str, Any]:
    places = [divmod(cell, side) for cell in range(side * side - 1)]
    last = side - 1
    if isinstance(rule, Change):
        of_gap = rule.place(last, last) % side
        cells = [cell for cell, at in enumerate(places) if rule.place(*at) % side == of_gap]
        if rule.direction in ("row", "column"):
            return {"pattern": "run", "along": rule.direction, "cells": cells}
        return {"pattern": "diagonal", "along": None, "cells": cells}
    if isinstance(rule, Progression | Logic):
        axis = rule.direction == "column"
        return {
            "pattern": rule.operation if isinstance(rule, Logic) else "step",
            "along": rule.direction,
            "cells": [cell for cell, at in enumerate(places) if at[axis] == last],
        }
    return {"pattern": "continues" if side == 1 else "same", "along": None, "cells": []}


def rules_of(template: Template) -> list[MatrixRule]:
    """One for each feature in which the options differ, those that change first."""
    figures: list[Literal["outer", "inner"] | None] = ["outer", "inner"]
    rules: list[MatrixRule] = []
    for figure, layer in zip(
        figures if template.layers[1:] else [None], template.layers, strict=True
    ):
        for attribute, rule in layer.rules.items():
            if not isinstance(rule, Same):
                named = {"feature": _SEEN_AS.get(attribute, attribute), "figure": figure}
                described = MatrixRule.model_validate(named | _pattern(rule, template.side))
                rules += [described] * (described not in rules)
    return sorted(rules, key=lambda rule: rule.pattern == "same")


class MatricesExercise(Exercise):
    hint_count = _NARROWING_LEVEL

    def __init__(self, shown: Shown) -> None:
        self.secret = shown.secret
        self._clone = Attempt.of(shown)
        self._rules = rules_of(TEMPLATES[shown.item.id])
        self._tried: set[int] = set()

    def view(self, level: int) -> MatricesItem:
        return self._clone.item

    def help(self, level: int) -> MatricesHelp:
        errors, ruled_out = self._clone.errors, self._tried
        if level >= _NARROWING_LEVEL:
            # What stays is the key and the nearest miss, between which one rule decides.
            wrong = {option for option, error in enumerate(errors) if error}
            nearest = sorted(wrong - ruled_out, key=lambda at: errors[at] != "incomplete_correlate")
            ruled_out = wrong - set(nearest[:1])
        return MatricesHelp(
            features=list(dict.fromkeys(it.feature for it in self._rules if it.pattern != "same")),
            rules=self._rules if level >= _RULES_LEVEL else [],
            ruled_out=sorted(ruled_out),
            key=self._clone.key if level > self.hint_count else None,
        )

    def answer(self, step: Step, level: int) -> Outcome:
        choice = read_choice(step, self._clone.item)
        if choice == self._clone.key:
            return make_outcome("correct", matrices=MatricesOutcome(key=choice))
        self._tried.add(choice)
        return Outcome(verdict="incorrect")


class MatricesSubject(Subject):
    name = "matrices"

    def __init__(self, content: JsonObject) -> None:
        self._model = MatricesModel(MatricesContent.model_validate(content))
        self.ids = self._model.ids

    def ready(self, state: State) -> list[int]:
        """With the items that need no new skill: each is learned only by being solved."""
        structure = self._model.structure
        lacking = (structure.needs & ~structure.skills_in(state)).sum(axis=1)
        difficulty = structure.needs @ self._model.difficulty
        return sorted(items_of(~state & (lacking <= 1)), key=lambda item: difficulty[item])

    def describe(self, item: int) -> dict[str, Any]:
        content, own = self._model.content, self._model.content.items[item]
        implied = {name for it in content.skills if it.name in own.skills for name in it.needs}
        return {"layout": own.layout, "skills": [it for it in own.skills if it not in implied]}

    def draw(self, item: int, turn: int, seed: str, language: Language) -> MatricesExercise:
        return MatricesExercise(show_clone(self.ids[item], "practice", seed))

    def resume(self, shown: Shown, language: Language) -> MatricesExercise:
        return MatricesExercise(shown)

    def simulated_answer(self, shown: Shown, right: bool) -> dict[str, Any]:
        clone = Attempt.of(shown)
        return {"choice": (clone.key + (not right)) % len(clone.errors)}
