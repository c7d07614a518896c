"""Recalibrating any knowledge-space instrument, once its answers or moves are a sample."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from halfsplit_engine.contract.base import JsonObject, Schema
from halfsplit_engine.contract.calibration import (
    CalibrationRequest,
    CalibrationResult,
    FitSummary,
    Replay,
    ReplayFigures,
)
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.contract.knowledge import GradedPart, KnowledgeMixture
from halfsplit_engine.files.answers import read_answers
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.registry import find_instrument
from halfsplit_engine.instruments.shared.knowledge import MixturePolicy
from halfsplit_engine.instruments.shared.knowledge_changes import item_changes, population_changes
from halfsplit_engine.instruments.shared.recalibration import (
    READING_SHARE,
    hold_out,
    improvement_findings,
    reporting,
)
from halfsplit_engine.kst.fitting.em import Progress, Rates
from halfsplit_engine.kst.fitting.levels import LevelMixture, OnDiagram
from halfsplit_engine.kst.fitting.mixture import MixtureFit, MixtureModel, fit_mixture
from halfsplit_engine.kst.fitting.mixture_checks import mixture_findings
from halfsplit_engine.kst.fitting.sample import Sample
from halfsplit_engine.kst.replay import replay
from halfsplit_engine.kst.structure import Floats

Stored = TypeVar("Stored", bound=Schema)

# The people in a sample are seldom the clinical ones, who must stay possible. So some weight is
# kept for every level of the sharp parts, for every part, and for two reserves of graded people.
_EVEN_LEVELS_SHARE = 0.15
_EVEN_PARTS_SHARE = 0.12
_UNEVEN_SHARE = 0.1  # for whom other items are hard than for the sample
_IMPAIRED_SHARE, _IMPAIRED_DEVIATIONS = 0.2, 0.75  # who are so far below the assumed mean
_DECIMALS = 6  # so that a definition has one hash on every processor


@dataclass(frozen=True)
class Subject:
    """One definition's parameters and policy, and how to write its content with others."""

    method: str
    model: MixtureModel
    policy: MixturePolicy
    content: Callable[[Rates, LevelMixture, KnowledgeMixture], JsonObject]
    labels: Mapping[str, str] = field(default_factory=dict)

    @property
    def population(self) -> OnDiagram:
        assert isinstance(self.model.population, OnDiagram)  # all that a definition can store
        return self.model.population

    @property
    def keyed(self) -> bool:
        return self.method == "blim"


SubjectOf = Callable[[JsonObject], Subject]


@dataclass(frozen=True)
class _Fitted:
    fit: MixtureFit
    findings: list[FitFinding]
    content: JsonObject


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
    subject_of: SubjectOf,
    sample: Sample,
    findings: Sequence[FitFinding],
    on_progress: OnProgress,
) -> CalibrationResult:
    sample = sample.of_people(sample.person)
    if sample.people == 0:
        raise Refused("no_answers", "Nobody has a scored answer to any of this form's items.")
    old, start = subject_of(request.definition.content), _start(request.definition, subject_of)
    fitted = _fit(start, sample, reporting(on_progress, "fitting", READING_SHARE, 0.5))
    new, replayed = subject_of(fitted.content), None
    if split := hold_out(sample.people, request.seed):
        seen, unseen = map(sample.of_people, split)
        trial = _fit(start, seen, reporting(on_progress, "checking", 0.5, 0.8))
        replayed = _replay(old, subject_of(trial.content), unseen, request.seed, on_progress)
    return CalibrationResult(
        definition=request.recalibrated(fitted.content, sample.people, start.method),
        fit=FitSummary(
            model=start.method,
            people=sample.people,
            answers=int(sample.answers.sum()),
            converged=fitted.fit.converged,
            log_likelihood=new.model.log_likelihood(sample).sum(),
            old_log_likelihood=old.model.log_likelihood(sample).sum(),
        ),
        findings=[*findings, *fitted.findings, *improvement_findings(replayed)],
        population=population_changes(
            old.model, new.model, fitted.fit, _fitted_share(new.model.mixture.graded)
        ),
        items=item_changes(old.model, new.model, fitted.fit, sample, start.labels),
        replay=replayed,
    )


def fitted_content(definition: Definition, subject_of: SubjectOf, sample: Sample) -> JsonObject:
    """What `calibrate_knowledge` would publish, without its review."""
    return _fit(_start(definition, subject_of), sample, lambda done: None).content


def _start(definition: Definition, subject_of: SubjectOf) -> Subject:
    """A definition from before the mixture gets today's parts, around its own rates."""
    renewed = find_instrument(definition.instrument).renewed(definition) or definition
    return subject_of(renewed.content)


def _fit(subject: Subject, sample: Sample, progress: Progress) -> _Fitted:
    current = subject.model
    graded = [part for part in current.mixture.graded if not part.reserve]
    model = replace(current, mixture=current.mixture.model_copy(update={"graded": graded}))
    fit = fit_mixture(model, sample, progress)
    findings = mixture_findings(fit, subject.keyed)
    miskeyed = [each for each in findings if each.code == "item_miskeyed"]
    is_miskeyed = np.isin(model.ids, [each.item or "" for each in miskeyed])
    if miskeyed and sample.answers[~is_miskeyed].any():
        # Answers marked by a wrong key say nothing of their item, and bend the rest.
        fit = fit_mixture(model, sample.of_items(~is_miskeyed))
        named = {each.item for each in miskeyed}
        findings = miskeyed + [it for it in mixture_findings(fit, True) if it.item not in named]
    rates = fit.rates
    if subject.keyed:
        # Under such rates a wrong answer would count as a sign of mastery.
        kept = (rates.slip + rates.guess >= 1) | (fit.problem.sample.answers == 0)
        rates = Rates(*np.where(kept, model.rates, rates))
    content = subject.content(
        Rates(*(each.round(_DECIMALS) for each in rates)),
        _with_every_level(subject.population, fit.states),
        _with_every_part(fit.mixture(), current.mixture),
    )
    return _Fitted(fit, findings, content)


def _with_every_level(population: OnDiagram, states: Floats) -> LevelMixture:
    """A fixed share goes evenly to each kind of profile, and within it evenly to each level."""
    components = population.mixture(states).components
    kinds = [(each.level is None, each.spread) for each in components]
    even = np.array([1 / kinds.count(kind) for kind in kinds])
    shares, difficulty = np.split(states, [len(kinds)])
    shares = (1 - _EVEN_LEVELS_SHARE) * shares + _EVEN_LEVELS_SHARE * even / even.sum()
    return population.mixture(np.concatenate([shares, difficulty]).round(_DECIMALS))


def _first_reserves(assumed: KnowledgeMixture) -> list[GradedPart]:
    """From the main graded part, as it was before any calibration."""
    main = max(assumed.graded, key=lambda each: each.share)
    doubt = np.mean([item.uncertainty for item in assumed.items.values()])
    unevenness = float(np.hypot(main.unevenness, doubt))
    lower = main.mean - _IMPAIRED_DEVIATIONS * main.deviation
    return [
        _rounded(main, reserve=True, share=_UNEVEN_SHARE, unevenness=unevenness),
        _rounded(main, reserve=True, share=_IMPAIRED_SHARE, mean=lower),
    ]


def _no_steeper(part: GradedPart, slope: float) -> GradedPart:
    flatter = max(part.slope / slope, 1)
    return _rounded(
        part,
        slope=part.slope / flatter,
        deviation=part.deviation * flatter,
        unevenness=part.unevenness * flatter,
    )


def _fitted_share(graded: Sequence[GradedPart]) -> float:
    return 1 - _EVEN_PARTS_SHARE - sum(part.share for part in graded if part.reserve)


def _with_every_part(fitted: KnowledgeMixture, current: KnowledgeMixture) -> KnowledgeMixture:
    even = _EVEN_PARTS_SHARE / (len(fitted.sharp) + len(fitted.graded))
    reserves = [part for part in current.graded if part.reserve] or _first_reserves(current)
    free = _fitted_share(reserves)
    return KnowledgeMixture(
        sharp=[_rounded(part, share=even + free * part.share) for part in fitted.sharp],
        graded=[
            *(_rounded(part, share=even + free * part.share) for part in fitted.graded),
            *(_no_steeper(part, fitted.graded[0].slope) for part in reserves),
        ],
        items={name: _rounded(item) for name, item in fitted.items.items()},
    )


def _rounded(value: Stored, **changed: float) -> Stored:
    fields = dict(value) | changed
    floats = {name: round(it, _DECIMALS) for name, it in fields.items() if isinstance(it, float)}
    return value.model_validate(fields | floats)


def _replay(old: Subject, new: Subject, unseen: Sample, seed: int, progress: OnProgress) -> Replay:
    answers, people = unseen.answers.sum(), unseen.attempts()

    def figures(subject: Subject, done: float) -> ReplayFigures:
        progress("replaying", done)
        again = replay(subject.policy, people, seed)
        return ReplayFigures(
            mean_length=again.items_asked,
            agreement=again.item_agreement,
            log_loss=-subject.model.log_likelihood(unseen).sum() / answers,
        )

    return Replay(
        people=unseen.people,
        length_unit="items",
        available_length=answers / unseen.people,
        agreement_measure="share_of_items",
        old=figures(old, 0.8),
        new=figures(new, 0.9),
    )
