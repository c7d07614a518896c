"""From a session's records to its result and flags."""

from collections import defaultdict

import numpy as np

from halfsplit_engine.contract.instruments.quiz.results import (
    QuestionRecord,
    QuizResult,
    TopicResult,
)
from halfsplit_engine.contract.instruments.quiz.rules import QuizRules
from halfsplit_engine.contract.results import Flag
from halfsplit_engine.contract.scores import Measurement
from halfsplit_engine.instruments.quiz.bank import LEVELS, level_at
from halfsplit_engine.instruments.quiz.course import Course
from halfsplit_engine.instruments.quiz.plan import Plan
from halfsplit_engine.instruments.shared.flags import counted_flag
from halfsplit_engine.irt.estimation import Ability


def quiz_result(course: Course) -> QuizResult:
    plan, ability, records, unreached = (
        course.plan,
        course.ability,
        course.records,
        course.unreached,
    )
    bank, scoring, rules = plan.bank, plan.scale.scoring, plan.bank.rules
    scored = [record for record in records if record.score is not None]
    items = np.array(ability.items, np.intp)
    expected_score = expected_score_of(plan, ability)
    passed, is_clear = pass_or_fail(plan, ability, expected_score, course.fewest)
    low, high = ability.interval()
    topics = _topics(plan, ability, scored)
    uses_parameters = not plan.hybrid or bank.design.model == "rasch"
    calibrated = bank.calibrated[items] & uses_parameters
    calibrated |= np.isin(items, plan.hybrid.covered if plan.hybrid else [])
    return QuizResult(
        title=bank.design.title,
        answered=len(scored),
        unreached=None if unreached is None else len(unreached),
        right=sum(record.verdict == "correct" for record in scored),
        points=sum(record.points for record in scored),
        points_possible=sum(rules.level_points[LEVELS[level]] for level in bank.levels[items]),
        estimate=ability.estimate,
        standard_error=ability.standard_error,
        interval_low=low,
        interval_high=high,
        level=LEVELS[level_at(ability.estimate, rules)] if scored else None,
        level_low=LEVELS[level_at(low, rules)],
        level_high=LEVELS[level_at(high, rules)],
        expected_score=min(expected_score, 1),
        passed=passed,
        pass_is_clear=is_clear,
        topics=topics,
        topics_to_study=_to_study(topics, rules),
        ending=course.ending,
        policy=plan.name,
        mode=plan.settings.mode,
        model="rasch" if plan.hybrid else bank.design.model,
        estimator=scoring.method,
        calibrated=bool(scored) and bool(calibrated.all()),
        bank_size=len(bank),
        pass_mark=plan.settings.pass_mark,
        pass_ability=plan.scale.pass_ability,
        level_edges=rules.level_edges,
        records=records,
    )


def quiz_score(plan: Plan, result: QuizResult) -> Measurement:
    return Measurement(
        measure="logit",
        scale=plan.scale.name,
        value=result.estimate,
        standard_error=result.standard_error,
        interval=(result.interval_low, result.interval_high),
    )


def quiz_flags(course: Course, result: QuizResult) -> list[Flag]:
    flags = [] if result.answered else [Flag(code="no_evidence", severity="invalid")]
    if 0 < result.answered < course.fewest:
        flags += counted_flag("few_answers", "caution", result.answered)
    if result.ending == "time":
        flags.append(Flag(code="time_ran_out", severity="caution"))
    if result.unreached:
        flags += counted_flag("unreached", "caution", result.unreached)
    answers = [r for r in result.records if r.verdict != "unanswered" and not r.interrupted]
    rules = course.plan.bank.rules
    rapid = sum(record.elapsed_ms < rules.rapid_ms for record in answers)
    too_many = max(rules.rapid_answers, len(answers) / rules.rapid_one_in)
    return flags + counted_flag("rapid_answers", "caution", rapid, too_many)


def expected_score_of(plan: Plan, ability: Ability) -> float:
    items, shares = np.array(ability.items, np.intp), plan.scale.expected_shares(ability.estimate)
    shares[items] = np.array(ability.scores) / plan.scale.scoring.bank.top_score[items]
    for answer in ability.partial:
        shares[answer.item] = answer.part
    return float(shares.mean())


def pass_or_fail(
    plan: Plan, ability: Ability, expected_score: float, fewest: int = 1
) -> tuple[bool, bool] | tuple[None, None]:
    """Whether the pupil passed, and whether clearly. Stalling after a lucky start is no pass."""
    mark, cut, answered = plan.settings.pass_mark, plan.scale.pass_ability, len(ability.items)
    if mark is None or cut is None or answered == 0:
        return None, None
    passed = expected_score >= mark - 1e-9
    low, high = ability.interval()
    is_clear = answered == len(plan.bank) or (low > cut if passed else high < cut)
    if answered < fewest and (passed or not is_clear):
        return None, None
    return passed, is_clear


def _topics(plan: Plan, ability: Ability, scored: list[QuestionRecord]) -> list[TopicResult]:
    bank, items = plan.scale.scoring.bank, np.array(ability.items[: len(scored)], np.intp)
    chances = np.exp(bank.log_probability(items, bank.top_score[items], ability.estimate))
    by_topic: dict[str, list[tuple[bool, float]]] = defaultdict(list)
    for record, chance in zip(scored, chances.tolist(), strict=True):
        if record.topic is not None:
            by_topic[record.topic].append((record.verdict == "correct", chance))
    return [
        TopicResult(
            topic=topic,
            asked=len(by_topic[topic]),
            right=sum(right for right, _ in by_topic[topic]),
            expected_right=sum(chance for _, chance in by_topic[topic]),
        )
        for topic in sorted(by_topic, key=plan.bank.topic_index.__getitem__)
    ]


def _to_study(topics: list[TopicResult], rules: QuizRules) -> list[str]:
    """Those mostly missed, or clearly below the pupil's own level.

    An adaptive test makes everyone miss questions, so one miss doesn't mark a topic as weak.
    """
    weak = [
        topic
        for topic in topics
        if topic.right < rules.weak_topic_share * topic.asked
        or topic.expected_right - topic.right >= rules.weak_topic_shortfall
    ]
    weak.sort(key=lambda topic: topic.right - topic.expected_right)
    return [topic.topic for topic in weak[: rules.topics_to_study]]
