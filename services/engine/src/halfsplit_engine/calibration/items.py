"""An item response model, fitted to a file of answers."""

from dataclasses import replace
from typing import Any

import numpy as np

from halfsplit_engine.calibration.fit import Fit, FittedItem, item_bank
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.files.answers import MAX_SCORE, AnswerFile
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.fitting import ItemFit
from halfsplit_engine.irt.item_fit import check_items, fit_findings, item_findings
from halfsplit_engine.irt.parameters import POLYTOMOUS, ItemValues, Model
from halfsplit_engine.irt.shrinkage import UNCALIBRATED_DOUBT, Current, calibrated_doubt
from halfsplit_engine.marginal import known


def fit_items(model: Model, file: AnswerFile, current: Fit | None) -> Fit:
    if current is not None and current.model != model:
        raise Refused("other_model", f"The current fit is of {current.model}, not {model}.")
    lowest = _lowest_score(file, current) if model in POLYTOMOUS else None
    answers = file.answers(1 if lowest is None else MAX_SCORE).answered()
    answers = replace(answers, score=answers.score - (lowest or 0))
    fit = ItemFit(answers, model, _as_current(current, answers) if current else None)
    fitted = {
        name: FittedItem(
            id=name,
            answers=count,
            **_parameters(fit, fit.values, at),
            standard_errors=_parameters(fit, fit.errors.items, at, fitted_only=True),
        )
        for at, (name, count) in enumerate(zip(answers.item_ids, answers.per_item(), strict=True))
    }
    population: dict[str, float | None] = {"ability_mean": fit.mean, "ability_sd": fit.sd}
    if current is not None or model == "rasch":
        population["ability_sd_standard_error"] = known(fit.errors.sd)
    unanswered = [FitFinding(code="item_unanswered", item=n) for n in file.items if n not in fitted]
    return Fit(
        model=model,
        people=answers.people,
        answers=len(answers.item),
        log_likelihood=fit.log_likelihood,
        converged=fit.converged,
        lowest_score=lowest,
        population=population,
        statistics=fit.statistics(),
        findings=[*fit_findings(fit), *item_findings(fit, check_items(fit)), *unanswered],
        items=[fitted.get(name) or FittedItem(id=name, answers=0) for name in file.items],
    )


def _parameters(
    fit: ItemFit, values: ItemValues, item: int, fitted_only: bool = False
) -> dict[str, Any]:
    parameters: dict[str, Any] = {"difficulty": known(values.difficulty[item])}
    if fit.model != "rasch" or not fitted_only:
        parameters["discrimination"] = known(values.discrimination[item])
    if fit.model == "3pl":
        parameters["guess"] = known(values.guess[item])
    if fit.model in POLYTOMOUS:
        parameters["thresholds"] = [*map(known, values.steps[item, : fit.layout.top_score[item]])]
    return parameters


def _lowest_score(file: AnswerFile, current: Fit | None) -> int:
    """Ratings often start at 1. A score far from all others is more likely a code for no answer."""
    used = np.unique(file.score)
    lowest = int(used[0]) if current is None else current.lowest_score or 0
    strays = [*used[used < lowest], *used[1:][np.diff(used) > 2]]
    for at in np.flatnonzero(np.isin(file.score, strays)):
        raise Refused(
            "bad_score",
            f"Row {file.row[at]}, item {file.items[file.item[at]]}: {file.score[at]} lies apart "
            "from the other scores. Scores must go up in ones; leave a missing answer empty.",
        )
    return lowest


def _as_current(current: Fit, answers: Answers) -> Current:
    """An item that the current fit lacks starts in the middle, and does not hold the scale."""
    earlier = {
        item.id.casefold(): item
        for item in current.items
        if item.answers > 0 and (item.discrimination or 0) > 0
    }
    found = [earlier.get(name.casefold()) for name in answers.item_ids]
    if not any(found):
        raise Refused("items_differ", "The current fit has none of these items.")
    tops = np.ones(len(found), np.intp)
    np.maximum.at(tops, answers.item, answers.score)
    items = []
    for name, item, top in zip(answers.item_ids, found, tops, strict=True):
        if item and top > len(item.thresholds or [0]):
            raise Refused("bad_score", f"Item {name} has a higher score than in the current fit.")
        steps = (np.arange(top) - (top - 1) / 2).tolist()
        middle = FittedItem(id=name, answers=0, difficulty=0, discrimination=1, thresholds=steps)
        items.append(item or middle)
    doubt = [calibrated_doubt(item.answers) if item else UNCALIBRATED_DOUBT for item in found]
    anchors = np.array([item is not None for item in found])
    sd = current.population.get("ability_sd") or 1.0
    return Current(item_bank(current.model, items), np.array(doubt), anchors, sd)
