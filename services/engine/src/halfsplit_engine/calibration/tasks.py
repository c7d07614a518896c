"""A task's condition model, fitted to a file of trials."""

import numpy as np

from halfsplit_engine.calibration.fit import Fit, FittedItem
from halfsplit_engine.conditions.checks import fit_findings, local_dependence
from halfsplit_engine.conditions.fitting import ConditionFit
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.instruments.tasks.past_trials import level_name, trials_in_file
from halfsplit_engine.marginal import information_criteria, known

MAX_CONDITIONS = 50


def fit_task(task: str, data: bytes, scoring: str) -> Fit:
    trials = trials_in_file(task, data, scoring)
    if len(trials.levels) > MAX_CONDITIONS:
        raise Refused(
            "too_many_conditions",
            f"Each condition gets its own mean, up to {MAX_CONDITIONS}, and this file has "
            f"{len(trials.levels)}. Round their levels.",
        )
    fit = ConditionFit(trials)
    dependence = local_dependence(fit)
    names = ["sensitivity", "bias"] if trials.has_targets else ["mean"]
    means, errors = fit.means(fit.values).T, fit.errors(fit.means).T
    items, findings = [], fit_findings(fit, dependence)
    for at, (level, count) in enumerate(zip(trials.levels, trials.per_level(), strict=True)):
        name = level_name(task, level)
        error_of = dict(zip(names, map(known, errors[at]), strict=True))
        item = {"id": name, "answers": count, "standard_errors": error_of}
        items.append(FittedItem.model_validate(item | dict(zip(names, means[at], strict=True))))
        if fit.lacks_an_outcome[at] or np.isnan(errors[at]).any():
            findings.append(FitFinding(code="not_identifiable", item=name))

    population: dict[str, float | None] = {}
    spread = (
        ("ability_sd", "bias_sd", "correlation"),
        fit.spread(fit.values),
        fit.errors(fit.spread),
    )
    for name, value, error in zip(*spread, strict=False):
        population |= {name: value, f"{name}_standard_error": known(error)}
    statistics = information_criteria(fit.log_likelihood, len(fit.values), len(trials.runs))
    if dependence is not None:
        statistics |= {f"q3_{name}": value for name, value in dependence._asdict().items()}
    return Fit(
        model=task,
        people=len(trials.runs),
        answers=len(trials),
        log_likelihood=fit.log_likelihood,
        converged=fit.converged,
        population=population,
        statistics=statistics,
        findings=findings,
        items=items,
    )
