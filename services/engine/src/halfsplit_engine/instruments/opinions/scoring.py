"""Usability and acceptability scores, for one person or for a group."""

from collections.abc import Sequence
from math import floor
from statistics import fmean

from halfsplit_engine.contract.instruments.opinions import (
    Answers,
    Benchmark,
    ItemKey,
    ItemScore,
    ScaleName,
    ScaleScore,
    ScoringKey,
    ScoringRules,
)
from halfsplit_engine.contract.instruments.quiz.unkeyed import ScaleRule, ScoreBand
from halfsplit_engine.instruments.questionnaire.scales import Points, band_of, total

# Lewis and Sauro (2018), "Item benchmarks for the System Usability Scale", by SUS item.
SUS_BENCHMARKS = {
    1: Benchmark(intercept=1.073927, slope=0.034024),
    2: Benchmark(intercept=5.834913, slope=-0.04980485),
    3: Benchmark(intercept=0.4421485, slope=0.04753406),
    4: Benchmark(intercept=3.766087, slope=-0.02816776),
    5: Benchmark(intercept=1.18663, slope=0.03470129),
    6: Benchmark(intercept=4.589912, slope=-0.03519522),
    7: Benchmark(intercept=0.9706981, slope=0.04027653),
    8: Benchmark(intercept=5.575382, slope=-0.04896754),
    9: Benchmark(intercept=0.6992487, slope=0.04435754),
    10: Benchmark(intercept=4.603949, slope=-0.03692307),
}

# The published bands end 0.1 short of each other. Here each runs up to the start of the next.
_GRADE_STARTS = {
    "A+": 84.1,
    "A": 80.8,
    "A-": 78.9,
    "B+": 77.2,
    "B": 74.1,
    "B-": 72.6,
    "C+": 71.1,
    "C": 65.0,
    "C-": 62.7,
    "D": 51.7,
    "F": 0.0,
}
RULES = ScoringRules(
    grades=_GRADE_STARTS, answered_over=0.5, skips_for_caution=1, alike_for_caution=1
)


def grade(score: float | None, rules: ScoringRules = RULES) -> str | None:
    """The Sauro-Lewis grade of a score as it is shown, to two decimals."""
    if score is None:
        return None
    bands = [ScoreBand(start=start, label=letter) for letter, start in rules.grades.items()]
    return band_of(bands, round(score, 2))


def share_of_range(item: ItemKey, mean: float, points: int) -> float:
    """(mean - 1) x 100 / (points - 1), turned round for a negative item."""
    return (points - mean if item.negative else mean - 1) * 100 / (points - 1)


def item_score(item: ItemKey, mean: float, points: int) -> float:
    """With a benchmark, the SUS total that goes with this mean: (mean - intercept) / slope."""
    if item.benchmark is None:
        return share_of_range(item, mean, points)
    if item.negative != (item.benchmark.slope < 0):  # worded the other way round from its benchmark
        mean = points + 1 - mean
    return min(100.0, max(0.0, (mean - item.benchmark.intercept) / item.benchmark.slope))


def item_scores(key: ScoringKey, people: Sequence[Answers]) -> list[ItemScore]:
    """Each from the mean of those who answered it. The cap comes after the mean."""
    scores = []
    for index, item in enumerate(key.items):
        given = [answer for answers in people if (answer := answers[index]) is not None]
        mean = fmean(given) if given else None
        score = None if mean is None else item_score(item, mean, key.points)
        scores.append(
            ItemScore(
                number=index + 1,
                n=len(given),
                mean=mean,
                score=score,
                grade=grade(score, key.rules),
            )
        )
    return scores


def scale_score(key: ScoringKey, scale: ScaleName, people: Sequence[Answers]) -> ScaleScore:
    """The mean of the scale's item scores, if enough of its items have one.

    The SUS total is the standard one, so it uses no benchmarks and only whole questionnaires.
    """
    places = [index for index, item in enumerate(key.items) if scale in item.scales]
    items = item_scores(key, people)
    scores = [score for index in places if (score := items[index].score) is not None]
    if scale == "sus_total":
        used = [answers for answers in people if None not in answers]
        score = fmean(_sus_total(key, answers) for answers in used) if used else None
    else:
        used = [answers for answers in people if any(answers[index] for index in places)]
        needed = floor(key.rules.answered_over * len(places)) + 1
        rule = ScaleRule(name=scale, method="mean", most_missing=len(places) - needed)
        score = total(rule, [Points(items[index].score, 0, 100) for index in places])
    return ScaleScore(
        scale=scale,
        score=score,
        grade=grade(score, key.rules),
        n=len(used),
        items_answered=len(scores),
        item_count=len(places),
    )


def _sus_total(key: ScoringKey, answers: Answers) -> float:
    pairs = zip(key.items, answers, strict=True)
    return fmean(share_of_range(item, answer, key.points) for item, answer in pairs if answer)


def scale_scores(key: ScoringKey, people: Sequence[Answers]) -> list[ScaleScore]:
    return [scale_score(key, scale, people) for scale in key.scales]
