"""Choosing the norms that fit a session, or saying why none do."""

from dataclasses import dataclass, field
from typing import get_args

from halfsplit_engine.comparison.history import known_to_differ
from halfsplit_engine.comparison.percentile_table import PercentileTable
from halfsplit_engine.comparison.regression import regress
from halfsplit_engine.comparison.single_case import Prediction, t_score
from halfsplit_engine.comparison.sums import exact_age, without
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.norms import (
    NO_AGE,
    Allowance,
    Band,
    Candidate,
    Equipment,
    NormCaution,
    NormMethod,
    NormOutcome,
    PercentileBand,
    Standing,
    StandingRequest,
    Sums,
    WhyNoNorms,
)

_SMALL_GROUP = 30
_FARTHEST_AGE = 10  # years from anyone in the sample, as between pooled children and adults
_CLEAR_OF_LIMITS = 2  # SDs. Nearer than this, scores pile up at the limit and are not normal.


@dataclass(frozen=True)
class _Peers:
    prediction: Prediction | PercentileTable
    method: NormMethod
    n: int
    ages: tuple[int, int]
    schooling: tuple[int, int] | None = None
    months: tuple[int, int] | None = None
    allows_for: list[Allowance] = field(default_factory=list)


def find_standing(request: StandingRequest) -> NormOutcome:
    if not request.score.usable or request.score.interval is None:
        return NormOutcome(why_none="unusable")
    misses: list[WhyNoNorms] = ["none"]
    for candidate in request.candidates:
        peers = _peers(request, candidate)
        if isinstance(peers, _Peers):
            return NormOutcome(standing=_standing(request, candidate, peers))
        misses.append(peers)
    return NormOutcome(why_none=max(misses, key=get_args(WhyNoNorms).index))


def _peers(request: StandingRequest, candidate: Candidate) -> _Peers | WhyNoNorms:
    if candidate.scope.form != request.scope.form:
        return "form"
    if candidate.scope.scoring_identity != request.scope.scoring_identity:
        return "version"
    if candidate.scope.scale != request.scope.scale:
        return "rules" if candidate.scope.earlier_rules else "scale"
    if sums := candidate.sums:
        return _in_sample(without(sums, candidate.own) if candidate.own else sums, request)
    return _in_table([*candidate.bands, *candidate.percentile_bands], request)


def _of_band(band: Band | PercentileBand) -> _Peers:
    who = band.n, (band.age_from, band.age_to), band.schooling, band.months
    if isinstance(band, PercentileBand):
        return _Peers(PercentileTable(band), "percentiles", *who)
    return _Peers(Prediction(band.mean, band.sd, 1 / band.n, band.n - 1), "table", *who)


def _in_table(bands: list[Band | PercentileBand], request: StandingRequest) -> _Peers | WhyNoNorms:
    if not request.age:
        return "age"
    # Without months, a band must hold the person's whole year.
    months, schooling = request.months, request.schooling
    least, most = (12 * request.age + (end if months is None else months) for end in (0, 11))
    near = [band for band in bands if band.in_months[0] <= most and least <= band.in_months[1]]
    fitting = [band for band in near if band.in_months[0] <= least and most <= band.in_months[1]]
    for band in fitting:
        years = band.schooling
        if years is None or (schooling is not None and years[0] <= schooling <= years[1]):
            return _of_band(band)
    if not fitting:
        return "no_months" if near else "age"
    return "no_schooling" if schooling is None else "schooling"


def _in_sample(sums: Sums, request: StandingRequest) -> _Peers | WhyNoNorms:
    age, ages, schooling = request.age or NO_AGE, sums.ages, request.schooling
    if not ages or not min(ages) <= age <= max(ages):
        return "age"
    if min(abs(age - other) for other in ages) > _FARTHEST_AGE:
        return "age"
    try:
        fit = regress(sums, with_schooling=schooling is not None)
    except Refused:
        return "too_few"
    used = None
    if fit.model.schooling and schooling is not None and sums.schooling:
        if not sums.schooling[0] <= schooling <= sums.schooling[1]:
            return "schooling"
        used = schooling, schooling
    prediction = fit.at(exact_age(age, request.months), schooling)
    span = min(ages), max(ages)
    return _Peers(prediction, fit.method, fit.n, span, used, allows_for=fit.allows_for)


def _equipment_cautions(own: Equipment, theirs: Equipment) -> dict[NormCaution, bool]:
    """A touch screen alone can add more to a response time than people differ by."""
    return {
        "device": known_to_differ(own.devices, theirs.devices),
        "input": known_to_differ(own.inputs, theirs.inputs),
        "equipment_unknown": not (own.devices and own.inputs and theirs.devices and theirs.inputs),
    }


def _standing(request: StandingRequest, candidate: Candidate, peers: _Peers) -> Standing:
    score, prediction = request.score, peers.prediction
    assert score.interval
    z, reach = prediction.z(score.value, score.interval), _CLEAR_OF_LIMITS * prediction.sd
    table = prediction if isinstance(prediction, PercentileTable) else None
    limits = None if table else score.limits
    cautions: dict[NormCaution, bool] = {
        "small_group": peers.n < _SMALL_GROUP,
        "bounded": bool(limits and not limits[0] + reach <= prediction.mean <= limits[1] - reach),
        "repeated": request.repeated,
        "accommodation": request.accommodated,
    }
    if score.measure == "speed":
        cautions |= _equipment_cautions(request.equipment, candidate.equipment)
    return Standing(
        reference=candidate.reference,
        method=peers.method,
        n=peers.n,
        ages=peers.ages,
        months=peers.months,
        allows_for=peers.allows_for,
        sources=candidate.sources,
        beyond_table=table.beyond(score.value) if table else None,
        schooling=peers.schooling,
        left_out=candidate.own is not None,
        expected=prediction.mean,
        sd=prediction.sd,
        percentile=prediction.percentile(z),
        z=z,
        t_score=t_score(z),
        cautions=[name for name, applies in cautions.items() if applies],
    )
