"""Old against new parameters and curves, question by question."""

from collections.abc import Sequence

import numpy as np

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.calibration import (
    Curve,
    ItemChange,
    ObservedPoint,
    ParameterChange,
    ParameterName,
)
from halfsplit_engine.contract.excerpts import excerpt
from halfsplit_engine.irt.fitting import ItemFit
from halfsplit_engine.irt.item_fit import ItemCheck
from halfsplit_engine.irt.items import ItemBank
from halfsplit_engine.irt.parameters import values_of
from halfsplit_engine.marginal import known

_ABILITIES = np.linspace(-4, 4, 33)
_LABEL_LENGTH = 120
_MOST_POINTS = 7
_ANSWERS_A_POINT = 10


def item_changes(
    questions: Sequence[JsonObject],
    old: ItemBank,
    new: ItemBank,
    fit: ItemFit,
    checks: Sequence[ItemCheck],
) -> list[ItemChange]:
    """All but `fit` hold the same questions in order. One that `fit` lacks kept its parameters."""
    before, after, errors = values_of(old), values_of(new), fit.errors.items
    fitted = {name: at for at, name in enumerate(fit.answers.item_ids)}
    names: list[ParameterName] = ["difficulty"]
    names += [] if fit.model == "rasch" else ["discrimination"]
    names += ["guess"] if fit.model == "3pl" else []
    changes = []
    for item, (question, check) in enumerate(zip(questions, checks, strict=True)):
        at = fitted.get(question["id"])
        parameters = [
            ParameterChange(
                name=name,
                old=getattr(before, name)[item],
                new=getattr(after, name)[item],
                standard_error=None if at is None else known(getattr(errors, name)[at]),
            )
            for name in names
        ]
        if (steps := new.top_score[item]) > 1:
            parameters += [
                ParameterChange(
                    name="threshold",
                    of=str(step + 1),
                    old=before.steps[item, step],
                    new=after.steps[item, step],
                    standard_error=None if at is None else known(errors.steps[at, step]),
                )
                for step in range(steps)
            ]
        was, now = (b.expected_share(item, _ABILITIES).round(4).tolist() for b in (old, new))
        curve = Curve(
            axis="ability", x=_ABILITIES.tolist(), old=was, new=now, observed=_observed(check)
        )
        changes.append(
            ItemChange(
                id=question["id"],
                label=excerpt(question["text"], _LABEL_LENGTH) or None,
                answers=len(check.shares),
                parameters=parameters,
                curve=curve,
            )
        )
    return changes


def _observed(check: ItemCheck) -> list[ObservedPoint]:
    """Equal groups of pupils, by the ability that their other answers show."""
    count = np.clip(len(check.shares) // _ANSWERS_A_POINT, 1, _MOST_POINTS)
    return [
        ObservedPoint(
            x=check.others[group].mean(), share=check.shares[group].mean(), answers=len(group)
        )
        for group in np.array_split(np.argsort(check.others, kind="stable"), count)
    ]
