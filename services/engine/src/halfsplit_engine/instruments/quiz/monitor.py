"""A quiz in use: how often each question is asked, and whether it has drifted or is unfair."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import hypot, isnan

import numpy as np
from scipy.special import ndtri

from halfsplit_engine.contract.calibration import CalibrationRequest
from halfsplit_engine.contract.instruments.quiz.design import (
    FEWEST_ANSWERS,
    MAX_LISTED,
    GroupShift,
    GroupSize,
    MonitorResult,
    Shift,
    WatchedQuestion,
)
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.quiz.bank import QuizBank
from halfsplit_engine.instruments.quiz.past_answers import Taken, session_scores
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.irt.monitoring import Shifts, shifts

_MOST_GROUPS = 10
_MODERATE, _LARGE = 0.43, 0.64  # logits: the ETS categories B and C
_SIGNIFICANT = 0.025  # A question has two chances to be flagged: for drift, and for a difference.


def _graded(value: float, error: float, comparisons: int = 1) -> Shift:
    is_real = abs(value) > error * ndtri(1 - _SIGNIFICANT / 2 / comparisons)
    if not is_real or abs(value) < _MODERATE:
        return Shift(value=value, standard_error=error, size="negligible")
    return Shift(
        value=value, standard_error=error, size="moderate" if abs(value) < _LARGE else "large"
    )


def _shifts(bank: QuizBank, people: Sequence[dict[str, int]]) -> Shifts:
    given = [
        (person, bank.index[name], score)
        for person, scores in enumerate(people)
        for name, score in scores.items()
    ]
    person, item, score = np.array(given, np.intp).reshape(-1, 3).T
    answers = Answers(person, item, score, len(people), [*bank.index][: len(bank)], ordered=True)
    return shifts(bank.items, answers, FEWEST_ANSWERS)


def _differences(item: int, by_group: dict[str, Shifts]) -> Iterator[GroupShift]:
    found = [(name, it.value[item], it.standard_error[item]) for name, it in by_group.items()]
    for name, value, error in found[1:]:
        if not isnan(difference := value - found[0][1]):
            shift = _graded(difference, hypot(error, found[0][2]), len(found) - 1)
            yield GroupShift(group=name, **dict(shift))


def _urgency(question: WatchedQuestion) -> tuple[float, float]:
    found = filter(None, [question.drift, *question.differences])
    flagged = [abs(shift.value) for shift in found if shift.size != "negligible"]
    return max(flagged, default=0), question.exposure


def _exposures(taken: Sequence[Taken]) -> dict[str, tuple[int, float]]:
    """How often each question was asked, and in what share of the sessions that could have."""
    offered, versions = Counter[str](), {id(definition): definition for definition, _ in taken}
    for version, count in Counter(id(definition) for definition, _ in taken).items():
        offered.update({each["id"]: count for each in versions[version].content["questions"]})
    asked = Counter(record["id"] for _, result in taken for record in result.result["records"])
    return {name: (count, count / offered[name]) for name, count in asked.items()}


def _large_groups(labels: Sequence[str | None]) -> list[GroupSize]:
    sizes = Counter(filter(None, labels)).most_common(_MOST_GROUPS)
    return [GroupSize(name=name, people=size) for name, size in sizes if size >= FEWEST_ANSWERS]


def monitor(request: CalibrationRequest, on_progress: OnProgress) -> MonitorResult:
    current, bank = request.definition, QuizBank(request.definition.content)
    scored = {it["id"]: it for it in current.content["questions"] if it["id"] in bank.index}
    scored = {name: it for name, it in scored.items() if bank.is_scored(name)}
    taken = [
        (request.earlier_definitions.get(log.definition_hash or "", current), log.result)
        for log in request.sessions
        if log.result
    ]
    tops = {name: int(bank.items.top_score[bank.index[name]]) for name in scored}
    people, _ = session_scores(taken, scored, tops)
    drifts, by_group = _shifts(bank, people), {}
    groups = _large_groups(labels := [log.group for log in request.sessions if log.result])
    for at, group in enumerate(groups if len(groups) > 1 else (), 1):
        on_progress("checking", at / (len(groups) + 1))
        own = [it for it, label in zip(people, labels, strict=True) if label == group.name]
        by_group[group.name] = _shifts(bank, own)
    answered = Counter(name for scores in people for name in scores)

    def watch(name: str, asked: int, exposure: float) -> WatchedQuestion:
        item, drift = bank.index[name], None
        if name in scored and not isnan(drifts.value[item]):
            drift = _graded(drifts.value[item], drifts.standard_error[item])
        return WatchedQuestion(
            id=name,
            label=bank.question(item).label,
            exposure=exposure,
            answers=answered[name] if name in scored else asked,
            drift=drift,
            differences=list(_differences(item, by_group)) if name in scored else [],
        )

    watched = [watch(name, *it) for name, it in _exposures(taken).items() if name in bank.index]
    return MonitorResult(
        people=len(people),
        groups=groups,
        questions=sorted(watched, key=_urgency, reverse=True)[:MAX_LISTED],
        never_asked=len(bank.index) - len(watched),
    )
