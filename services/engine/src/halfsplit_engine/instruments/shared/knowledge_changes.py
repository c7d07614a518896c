"""A knowledge-space calibration's old and new parameters, side by side."""

from collections.abc import Mapping

import numpy as np

from halfsplit_engine.contract.calibration import (
    Curve,
    ItemChange,
    ObservedPoint,
    ParameterChange,
    ParameterName,
)
from halfsplit_engine.contract.knowledge import GradedPart, KnowledgeMixture
from halfsplit_engine.kst.fitting.graded import STANDARD_LEVELS
from halfsplit_engine.kst.fitting.mixture import MixtureFit, MixtureModel
from halfsplit_engine.kst.fitting.sample import Sample
from halfsplit_engine.kst.mixture import GRADED
from halfsplit_engine.kst.structure import Floats

_RESERVE = "reserve"
_CURVE_LEVELS = np.linspace(-2.5, 2.5, 21)  # in the sample's standard deviations
_BAND_EDGES = np.array([-1.5, -0.5, 0.5, 1.5])
_FEWEST_OBSERVED = 10


def _change(
    name: ParameterName, of: str | None, old: float | None, new: float, error: float | None
) -> ParameterChange:
    return ParameterChange(name=name, of=of, old=old, new=new, standard_error=error)


def _kinds(mixture: KnowledgeMixture) -> list[str]:
    graded = [_RESERVE if part.reserve else GRADED for part in mixture.graded]
    return [*(part.kind for part in mixture.sharp), *graded]


def _share(model: MixtureModel, kind: str) -> float | None:
    is_of_kind = np.isin(_kinds(model.mixture), kind)
    return float(model.shares @ is_of_kind) if is_of_kind.any() else None


def population_changes(
    old: MixtureModel, new: MixtureModel, fit: MixtureFit, fitted_share: float
) -> list[ParameterChange]:
    """The share of each kind of person, and the first graded part, which the others follow.

    Only `fitted_share` of the new mixture is shared out by the fit.
    """
    changes, fitted_kinds = [], _kinds(fit.problem.model.mixture)
    for kind in dict.fromkeys(_kinds(new.mixture)):
        parts = np.isin(fitted_kinds, kind)
        variance = abs(float(parts @ fit.errors.share_covariance @ parts))
        error = fitted_share * variance**0.5 if parts.any() else None
        changes.append(_change("weight", kind, _share(old, kind), _share(new, kind) or 0, error))

    before, after = next(iter(old.mixture.graded), None), new.mixture.graded[0]
    values, errors = map(fit.problem.family.values, (fit.graded, fit.errors.graded))
    stretch_error = errors.stretch / values.stretch

    def change(name: ParameterName, of: str, field: str, error: float) -> ParameterChange:
        return _change(name, of, getattr(before, field, None), getattr(after, field), error)

    deviation_error = after.deviation * np.hypot(errors.log_widening, stretch_error)
    changes += [
        change("mean", GRADED, "mean", errors.mean / values.stretch),
        change("standard_deviation", GRADED, "deviation", deviation_error),
        change("discrimination", GRADED, "slope", after.slope * stretch_error),
    ]
    if fit.problem.sample.needed.max() > 1:
        error = after.first_move_share * (1 - after.first_move_share) * errors.first_move_shift
        changes.append(change("first_move_share", GRADED, "first_move_share", error))
    return changes


def item_changes(
    old: MixtureModel, new: MixtureModel, fit: MixtureFit, sample: Sample, labels: Mapping[str, str]
) -> list[ItemChange]:
    was_fitted, items = fit.problem.sample.answers > 0, sample.items
    guess_errors = fit.problem.family.values(fit.errors.graded).guess
    has_later_moves = np.isin(np.arange(items), sample.item[sample.made > 0])
    is_mostly_graded = old.mixture.graded and fit.shares[len(fit.sharp) :].sum() > 0.5
    curves = _level_curves(old, new, fit) if is_mostly_graded else _mastery_curves(old, new)

    def parameters(item: int, name: str) -> list[ParameterChange]:
        before, after = old.mixture.items.get(name), new.mixture.items[name]
        guess_error = after.guess * (1 - after.guess) * guess_errors[item]
        errors: dict[ParameterName, float] = {"difficulty": after.uncertainty, "guess": guess_error}
        changes = [
            _change(field, GRADED, getattr(before, field, None), getattr(after, field), error)
            for field, error in errors.items()
        ]
        slips = {"1" if len(new.rates.slip) > items else None: item}
        slips |= {"2+": items + item} if has_later_moves[item] else {}
        rates = old.rates, new.rates, fit.errors.rates
        changes += [_change("slip", of, *(it.slip[at] for it in rates)) for of, at in slips.items()]
        changes.append(_change("guess", None, *(each.guess[item] for each in rates)))
        unknown = {} if was_fitted[item] else {"standard_error": None}
        return [change.model_copy(update=unknown) for change in changes]

    return [
        ItemChange(
            id=name,
            label=labels.get(name),
            answers=int(sample.answers[item]),
            parameters=parameters(item, name),
            curve=curves[item],
        )
        for item, name in enumerate(new.ids)
    ]


def _mastery_curves(old: MixtureModel, new: MixtureModel) -> list[Curve]:
    def chances(model: MixtureModel, item: int) -> list[float]:
        return [model.rates.guess[item], 1 - model.rates.slip[item]]

    return [
        Curve(axis="mastery", x=[0, 1], old=chances(old, item), new=chances(new, item))
        for item in range(len(new.ids))
    ]


def _level_curves(old: MixtureModel, new: MixtureModel, fit: MixtureFit) -> list[Curve]:
    """Of the first graded part, with the answers of people as far as they belong to it."""
    main, sample = new.mixture.graded[0], fit.problem.sample
    levels = main.mean + main.deviation * _CURVE_LEVELS
    before, after = (model.graded_success(levels).round(4).tolist() for model in (old, new))
    by_level = fit.weighing.graded[0].by_level * fit.weighing.weights[len(fit.sharp), :, None]
    observed = _observed(main, sample.solved.T @ by_level, sample.failed.T @ by_level)
    return [
        Curve(axis="ability", x=levels.round(3).tolist(), old=was, new=now, observed=points)
        for was, now, points in zip(before, after, observed, strict=True)
    ]


def _observed(part: GradedPart, solved: Floats, failed: Floats) -> list[list[ObservedPoint]]:
    """`solved` and `failed` are expected counts, by item and level."""
    bands = np.eye(len(_BAND_EDGES) + 1)[_BAND_EDGES.searchsorted(STANDARD_LEVELS)]
    given, levels = solved + failed, part.mean + part.deviation * STANDARD_LEVELS
    totals = np.stack([given @ bands, solved @ bands, (given * levels) @ bands], axis=2)
    return [
        [
            ObservedPoint(x=level / answers, share=min(right / answers, 1), answers=answers)
            for answers, right, level in of_item
            if answers >= _FEWEST_OBSERVED
        ]
        for of_item in totals.tolist()
    ]
