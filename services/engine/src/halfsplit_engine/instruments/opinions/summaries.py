"""Scores of a group: everyone together, or each rater's first day against their last."""

from collections.abc import Sequence
from datetime import date

from halfsplit_engine.contract.instruments.opinions import (
    Answers,
    GroupScores,
    Period,
    PeriodScores,
    ScaleChange,
    ScaleName,
    ScoringKey,
    Submission,
)
from halfsplit_engine.instruments.opinions.scoring import (
    item_scores,
    scale_score,
    scale_scores,
)


def _scores(key: ScoringKey, period: Period, people: Sequence[Answers]) -> PeriodScores:
    items, scales = item_scores(key, people), scale_scores(key, people)
    return PeriodScores(period=period, n=len(people), items=items, scales=scales)


def everyone(key: ScoringKey, submissions: Sequence[Submission]) -> GroupScores:
    people = [submission.answers for submission in submissions]
    return GroupScores(periods=[_scores(key, "all", people)], changes=[])


def first_and_last_day(key: ScoringKey, submissions: Sequence[Submission]) -> GroupScores:
    """A rater counts once a day, with their latest answers. With one day, they have no last day."""
    by_rater: dict[str, dict[date, Answers]] = {}
    for submission in submissions:
        by_rater.setdefault(submission.respondent, {})[submission.day] = submission.answers
    first = [days[min(days)] for days in by_rater.values()]
    pairs = [(days[min(days)], days[max(days)]) for days in by_rater.values() if len(days) > 1]
    return GroupScores(
        periods=[
            _scores(key, "first_day", first),
            _scores(key, "last_day", [last for _, last in pairs]),
        ],
        changes=[_change(key, scale, pairs) for scale in key.scales],
    )


def _change(key: ScoringKey, scale: ScaleName, pairs: list[tuple[Answers, Answers]]) -> ScaleChange:
    """An answer given on one day only is left out, so that a skip cannot pass for a change."""
    before, after = (
        scale_score(key, scale, people)
        for people in (
            [_where_both(first, last) for first, last in pairs],
            [_where_both(last, first) for first, last in pairs],
        )
    )
    points = None if before.score is None or after.score is None else after.score - before.score
    return ScaleChange(scale=scale, n=after.n, points=points)


def _where_both(answers: Answers, others: Answers) -> Answers:
    return [answer if other else None for answer, other in zip(answers, others, strict=True)]
