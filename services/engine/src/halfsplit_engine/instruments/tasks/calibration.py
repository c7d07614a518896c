"""Recalibrating any of the six tasks."""

import numpy as np

from halfsplit_engine.conditions.checks import Dependence, fit_findings, local_dependence
from halfsplit_engine.conditions.fitting import ConditionFit
from halfsplit_engine.conditions.model import Calibration, ConditionModel
from halfsplit_engine.conditions.selection import Condition, Conditions
from halfsplit_engine.conditions.trials import Trials
from halfsplit_engine.contract.calibration import (
    CalibrationRequest,
    CalibrationResult,
    Curve,
    FitStatistic,
    FitSummary,
    ItemChange,
    ParameterChange,
    ParameterName,
    Replay,
)
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.instruments.shared import recalibration
from halfsplit_engine.instruments.tasks import past_trials
from halfsplit_engine.instruments.tasks.content import TaskContent
from halfsplit_engine.instruments.tasks.plugin import TaskForm
from halfsplit_engine.instruments.tasks.replay import replay
from halfsplit_engine.instruments.tasks.task import Task
from halfsplit_engine.marginal import OnShare, known

_METHOD = "conditions"
_SPREAD: tuple[tuple[ParameterName, str | None], ...] = (
    ("standard_deviation", "ability"),
    ("standard_deviation", "bias"),
    ("correlation", None),
)


def calibrate(request: CalibrationRequest, on_progress: OnProgress) -> CalibrationResult:
    """Every scoring is refitted. The result describes the default one.

    The prior is in the calibration's own SDs, so its low tail moves with the new mean and spread.
    """
    form = compile_definition(request.definition)
    assert isinstance(form, TaskForm)
    content, name = form.content, form.task.name
    if any(each.slope_sd for each in content.calibrations.values()):
        raise Refused("cannot_calibrate", "A model with a person slope cannot be refitted.")
    findings: list[FitFinding] = []
    if (file := request.answers_file) is None:
        sessions, findings = recalibration.usable_sessions(request, on_progress)
        results = [session.result.result for session in sessions]
        scored = {s: past_trials.trials_in_results(name, results, s) for s in content.calibrations}
    else:
        scored = {s: past_trials.trials_in_file(name, file, s) for s in content.calibrations}
    trials = scored.pop("default")
    _check_levels(content, trials)

    fitting = recalibration.reporting(on_progress, "fitting", 0.1, 0.4)
    fit = ConditionFit(trials, content.calibrations["default"], fitting)
    others = {s: ConditionFit(each, content.calibrations[s]) for s, each in scored.items()}
    checking = recalibration.reporting(on_progress, "checking", 0.4, 0.7)
    dependence = local_dependence(fit, request.seed, checking)
    replaying = recalibration.reporting(on_progress, "replaying", 0.7, 1)
    compared = _compare(content, trials, request.seed, replaying)

    fit.converged &= all(other.converged for other in others.values())
    calibrations = {s: each.calibration() for s, each in {"default": fit, **others}.items()}
    new_content = content.model_copy(update={"calibrations": calibrations}).model_dump(mode="json")
    spreads = fit.spread(fit.start), fit.spread(fit.values), fit.errors(fit.spread)
    return CalibrationResult(
        definition=request.recalibrated(new_content, len(trials.runs), _METHOD),
        fit=FitSummary(
            model=_METHOD,
            people=len(trials.runs),
            answers=len(trials),
            converged=fit.converged,
            log_likelihood=fit.log_likelihood,
            old_log_likelihood=fit.log_likelihood_at(fit.start),
            statistics=_statistics(dependence),
        ),
        findings=[
            *fit_findings(fit, dependence),
            *recalibration.improvement_findings(compared),
            *findings,
        ],
        population=[
            ParameterChange(name=parameter, of=of, old=old, new=new, standard_error=known(error))
            for (parameter, of), old, new, error in zip(_SPREAD, *spreads, strict=False)
        ],
        items=_changes(form.task(content, "en", "default"), fit),
        replay=compared,
    )


def _check_levels(content: TaskContent, trials: Trials) -> None:
    """A file of another task, or in other units, would be fitted without complaint."""
    offered = [*content.fixed_levels, *content.adaptive_levels, *content.harder_levels]
    lowest, highest = min(offered), max(offered)
    for level in trials.levels:
        if not lowest / 2 <= level <= highest * 1.25:
            raise Refused(
                "bad_trial",
                f"This task's levels run from {lowest:g} to {highest:g}, not {level:g}.",
            )


def _compare(content: TaskContent, trials: Trials, seed: int, on_share: OnShare) -> Replay | None:
    if (split := recalibration.hold_out(len(trials.runs), seed)) is None:
        return None
    seen, unseen = map(trials.of_people, split)
    old = content.calibrations["default"]
    new = ConditionFit(seen, old, lambda share: on_share(share / 2)).calibration()
    return Replay(
        people=len(unseen.runs),
        length_unit="trials",
        available_length=len(unseen) / len(unseen.runs),
        agreement_measure="correlation",
        old=replay(content, old, unseen),
        new=replay(content, new, unseen),
    )


def _statistics(dependence: Dependence | None) -> list[FitStatistic]:
    if dependence is None:
        return []
    return [
        FitStatistic(name="q3_median", value=dependence.median, p_value=dependence.p_value),
        FitStatistic(name="q3_flagged_share", value=dependence.flagged_share),
    ]


def _changes(task: Task, fit: ConditionFit) -> list[ItemChange]:
    """At the calibrated levels. A trial counts toward the one nearest to it."""
    before, after = task.content.calibrations["default"], fit.calibration()
    levels = list(before.ability.levels)
    old, new = fit.means(fit.start, levels), fit.means(fit.values, levels)
    errors = fit.errors(lambda values: fit.means(values, levels))
    nearest = np.abs(np.subtract.outer(fit.trials.levels, levels)).argmin(axis=1)
    counts = np.bincount(nearest, fit.trials.per_level(), len(levels))
    names: list[ParameterName] = ["sensitivity", "bias"] if before.bias else ["mean"]
    abilities = after.ability.coefficients[0] + after.ability_sd * np.linspace(-3, 3, 25)
    abilities = abilities.round(3).tolist()
    was, now = (_accuracies(task, each, abilities) for each in (before, after))
    return [
        ItemChange(
            id=past_trials.level_name(task.name, level),
            answers=int(counts[at]),
            parameters=[
                ParameterChange(
                    name=name,
                    old=old[effect, at],
                    new=new[effect, at],
                    standard_error=known(errors[effect, at]),
                )
                for effect, name in enumerate(names)
            ],
            curve=Curve(axis="ability", x=abilities, old=was[at], new=now[at]),
        )
        for at, level in enumerate(levels)
    ]


def _accuracies(task: Task, calibration: Calibration, abilities: list[float]) -> list[list[float]]:
    """Levels by abilities, for somebody of average bias."""
    model, curve = ConditionModel(calibration), calibration.ability
    blocks = Conditions(model, [Condition(level, 1, task.shares(level)) for level in curve.levels])
    effects = np.outer(np.subtract(abilities, curve.coefficients[0]), np.eye(len(model.root))[0])
    by_ability = np.array([blocks.accuracy(each) for each in effects])
    return list(by_ability.T.round(4).tolist())
