"""Recalibrating any knowledge-space instrument, once its answers or moves are trials."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.calibration import (
    CalibrationRequest,
    CalibrationResult,
    Curve,
    FitSummary,
    ItemChange,
    ParameterChange,
    Replay,
    ReplayFigures,
)
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.files.answers import read_answers
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.shared.knowledge import MixturePolicy
from halfsplit_engine.instruments.shared.recalibration import (
    READING_SHARE,
    hold_out,
    improvement_findings,
    reporting,
)
from halfsplit_engine.kst.fitting.blim import MIXTURE_TOLERANCE
from halfsplit_engine.kst.fitting.checks import fit_findings, standard_errors
from halfsplit_engine.kst.fitting.em import (
    Estimate,
    Progress,
    Rates,
    Trials,
    estimate,
    firmness_for,
)
from halfsplit_engine.kst.fitting.levels import LevelMixture, OnDiagram
from halfsplit_engine.kst.replay import replay
from halfsplit_engine.kst.structure import Floats

_MAX_ROUNDS = 200
# The people in a sample are seldom the clinical ones, whose levels must stay possible.
_BROAD_SHARE = 0.15
_DECIMALS = 8  # so that a definition has one hash on every processor


@dataclass(frozen=True)
class Subject:
    """An instrument's current parameters, and how to write and run it with others."""

    method: str
    ids: Sequence[str]
    population: OnDiagram
    rates: Rates
    content: Callable[[Rates, LevelMixture], JsonObject]
    policy: Callable[[JsonObject], MixturePolicy]
    labels: Mapping[str, str] = field(default_factory=dict)

    @property
    def keyed(self) -> bool:
        return self.method == "blim"


@dataclass(frozen=True)
class _Fitted:
    found: Estimate
    findings: list[FitFinding]
    rates: Rates  # these two are what is stored
    shares_and_difficulties: Floats


def uploaded_scores(data: bytes, ids: Sequence[str]) -> tuple[Floats, list[FitFinding]]:
    """A row for each person and a column for each of `ids`, which the file need not all have."""
    given = read_answers(data)
    table, index = given.right_wrong(), {name.casefold(): item for item, name in enumerate(ids)}
    scores, findings = np.full((len(table), len(ids)), np.nan), []
    for column, name in zip(table.T, given.items, strict=True):
        if name.casefold() in index:
            scores[:, index[name.casefold()]] = column
        else:
            findings.append(FitFinding(code="item_unknown", item=name))
    if len(findings) == len(given.items):
        detail = f"None of the file's items is in this form, whose first is called {ids[0]}."
        raise Refused("items_differ", detail)
    return scores.repeat(given.counts, axis=0), findings


def calibrate_knowledge(
    request: CalibrationRequest,
    subject: Subject,
    trials: Trials,
    findings: Sequence[FitFinding],
    on_progress: OnProgress,
) -> CalibrationResult:
    trials = trials.of_people(np.unique(trials.person))
    if (people := len(trials.counts)) == 0:
        raise Refused("no_answers", "Nobody has a scored answer to any of this form's items.")
    fitted = _fit(subject, trials, reporting(on_progress, "fitting", READING_SHARE, 0.5))
    replayed = _replay(request, subject, trials, on_progress)
    return CalibrationResult(
        definition=request.recalibrated(_content(subject, fitted), people, subject.method),
        fit=FitSummary(
            model=subject.method,
            people=people,
            answers=int(trials.given(len(subject.ids)).sum()),
            converged=fitted.found.converged,
            log_likelihood=_log_likelihood(subject, trials, fitted),
            old_log_likelihood=_log_likelihood(subject, trials, None),
        ),
        findings=[*findings, *fitted.findings, *improvement_findings(replayed)],
        items=_item_changes(subject, trials, fitted),
        replay=replayed,
    )


def _fit(subject: Subject, trials: Trials, progress: Progress) -> _Fitted:
    found = estimate(
        subject.population,
        trials,
        subject.rates,
        firmness=firmness_for(trials),
        tolerance=MIXTURE_TOLERANCE,
        max_rounds=_MAX_ROUNDS,
        progress=progress,
    )
    findings = fit_findings(found, trials, subject.ids, subject.keyed)
    rates = found.rates
    if subject.keyed:
        # Under such rates a wrong answer would count as a sign of mastery.
        miskeyed = [each.item or "" for each in findings if each.code == "item_miskeyed"]
        kept = np.isin(subject.ids, miskeyed) | (rates.slip + rates.guess >= 1)
        rates = Rates(*np.where(kept, subject.rates, rates))
    rates = Rates(*(each.round(_DECIMALS) for each in rates))
    return _Fitted(found, findings, rates, _broadened(subject.population, found.population))


def _broadened(population: OnDiagram, parameters: Floats) -> Floats:
    """A fixed share goes evenly to each kind of profile, and within it evenly to each level."""
    kinds = [
        (each.level is None, each.spread) for each in population.mixture(parameters).components
    ]
    even = np.array([1 / kinds.count(kind) for kind in kinds])
    shares, difficulty = np.split(parameters, [len(kinds)])
    shares = (1 - _BROAD_SHARE) * shares + _BROAD_SHARE * even / even.sum()
    return np.concatenate([shares, difficulty]).round(_DECIMALS)


def _content(subject: Subject, fitted: _Fitted) -> JsonObject:
    return subject.content(fitted.rates, subject.population.mixture(fitted.shares_and_difficulties))


def _log_likelihood(subject: Subject, trials: Trials, fitted: _Fitted | None) -> float:
    """Under the stored parameters, or without a fit the current ones."""
    population = subject.population
    rates = fitted.rates if fitted else subject.rates
    parameters = fitted.shares_and_difficulties if fitted else population.start
    evidence = trials.evidence(rates, population.item_count)
    return float(population.posterior(parameters, evidence, trials.counts).log_likelihood.sum())


def _replay(
    request: CalibrationRequest, subject: Subject, trials: Trials, on_progress: OnProgress
) -> Replay | None:
    if (split := hold_out(len(trials.counts), request.seed)) is None:
        return None
    seen, unseen = map(trials.of_people, split)
    fitted = _fit(subject, seen, reporting(on_progress, "checking", 0.5, 0.8))
    answers = int(unseen.given(len(subject.ids)).sum())

    def figures(fit: _Fitted | None, done: float) -> ReplayFigures:
        on_progress("replaying", done)
        policy = subject.policy(_content(subject, fit) if fit else request.definition.content)
        again = replay(policy, unseen, fit.rates if fit else subject.rates, request.seed)
        return ReplayFigures(
            mean_length=again.items_asked,
            agreement=again.item_agreement,
            log_loss=-_log_likelihood(subject, unseen, fit) / answers,
        )

    return Replay(
        people=len(unseen.counts),
        length_unit="items",
        available_length=answers / len(unseen.counts),
        agreement_measure="share_of_items",
        old=figures(None, 0.8),
        new=figures(fitted, 0.9),
    )


def _item_changes(subject: Subject, trials: Trials, fitted: _Fitted) -> list[ItemChange]:
    old, new, items = subject.rates, fitted.rates, len(subject.ids)
    errors = standard_errors(fitted.found, trials, firmness_for(trials))
    answers = trials.given(items).sum(axis=0)

    def change(name: str, at: int, of: str | None = None) -> ParameterChange:
        before, after, error = (float(getattr(each, name)[at]) for each in (old, new, errors))
        known = error if answers[at % items] else None
        fields = {"name": name, "of": of, "old": before, "new": after, "standard_error": known}
        return ParameterChange.model_validate(fields)

    def parameters(item: int) -> list[ParameterChange]:
        if subject.keyed:
            return [change("slip", item), change("guess", item)]
        later = [change("slip", items + item, "2+")] * bool(items + item in trials.slip)
        return [change("slip", item, "1"), *later, change("guess", item)]

    return [
        ItemChange(
            id=name,
            label=subject.labels.get(name),
            answers=int(answers[item]),
            parameters=parameters(item),
            curve=Curve(
                axis="mastery",
                x=[0, 1],
                old=[old.guess[item], 1 - old.slip[item]],
                new=[new.guess[item], 1 - new.slip[item]],
            ),
        )
        for item, name in enumerate(subject.ids)
    ]
