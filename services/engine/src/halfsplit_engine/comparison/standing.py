"""Choosing the norms that fit a session, or saying why none do."""

from dataclasses import dataclass
from typing import get_args

from halfsplit_engine.comparison.history import known_to_differ
from halfsplit_engine.comparison.regression import regress, without
from halfsplit_engine.comparison.single_case import Prediction, t_score
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.norms import (
    NO_AGE,
    Candidate,
    Equipment,
    NormCaution,
    NormMethod,
    NormOutcome,
    Standing,
    StandingRequest,
    WhyNoNorms,
)

_SMALL_GROUP = 30
_CLEAR_OF_LIMITS = 2  # SDs. Nearer than this, scores pile up at the limit and are not normal.


@dataclass(frozen=True)
class _Peers:
    prediction: Prediction
    method: NormMethod
    n: int
    ages: tuple[int, int]
    schooling: tuple[int, int] | None = None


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
    if not candidate.bands:
        return _in_sample(candidate, request.age or NO_AGE)
    return _in_table(candidate, request.age, request.schooling) if request.age else "age"


def _in_table(candidate: Candidate, age: int, schooling: int | None) -> _Peers | WhyNoNorms:
    bands = [band for band in candidate.bands if band.age_from <= age <= band.age_to]
    for band in bands:
        years = band.schooling
        if years is None or (schooling is not None and years[0] <= schooling <= years[1]):
            prediction = Prediction(band.mean, band.sd, 1 / band.n, band.n - 1)
            return _Peers(prediction, "table", band.n, (band.age_from, band.age_to), years)
    if not bands:
        return "age"
    return "no_schooling" if schooling is None else "schooling"


def _in_sample(candidate: Candidate, age: int) -> _Peers | WhyNoNorms:
    groups = without(candidate.groups, candidate.own) if candidate.own else candidate.groups
    ages = [group.age for group in groups]
    if not ages or not min(ages) <= age <= max(ages):
        return "age"
    try:
        fit = regress(groups)
    except Refused:
        return "too_few"
    return _Peers(fit.at(age), fit.method, fit.n, (min(ages), max(ages)))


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
    limits = score.limits
    cautions: dict[NormCaution, bool] = {
        "small_group": peers.n < _SMALL_GROUP,
        "bounded": bool(limits and not limits[0] + reach <= prediction.mean <= limits[1] - reach),
        "repeated": request.repeated,
    }
    if score.measure == "speed":
        cautions |= _equipment_cautions(request.equipment, candidate.equipment)
    return Standing(
        reference=candidate.reference,
        method=peers.method,
        n=peers.n,
        ages=peers.ages,
        schooling=peers.schooling,
        left_out=candidate.own is not None,
        expected=prediction.mean,
        sd=prediction.sd,
        percentile=prediction.percentile(z),
        z=z,
        t_score=t_score(z),
        cautions=[name for name, applies in cautions.items() if applies],
    )
