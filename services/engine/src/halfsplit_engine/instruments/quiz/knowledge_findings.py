"""What the result of a knowledge-space quiz has in place of, and beside, an ability."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from halfsplit_engine.adaptive import Assessment
from halfsplit_engine.contract.instruments.quiz.knowledge import KnowledgeSummary, MappedQuestion
from halfsplit_engine.contract.instruments.quiz.results import QuizResult
from halfsplit_engine.contract.knowledge import KnowledgeResult
from halfsplit_engine.contract.results import Flag
from halfsplit_engine.contract.scores import Measurement
from halfsplit_engine.instruments.quiz.course import Course
from halfsplit_engine.instruments.quiz.knowledge import KnowledgeModel
from halfsplit_engine.instruments.shared.knowledge import (
    knowledge_flags,
    knowledge_result,
    knowledge_score,
)
from halfsplit_engine.kst.mixture import GRADED, Mixture
from halfsplit_engine.kst.relations import direct
from halfsplit_engine.kst.structure import items_of
from halfsplit_engine.kst.trials import Trial

_EXCERPT = 160


def with_knowledge(
    result: QuizResult, model: KnowledgeModel, course: Course, has_ended: bool
) -> tuple[QuizResult, list[Flag], Measurement]:
    assessment = Assessment(model.policy, seed=0)
    records, solved = [], {}
    for record in result.records:
        if record.dropped:
            records.append(record)
            continue
        item, before = model.ids.index(record.id), assessment.belief
        assessment.ask(item)
        if record.score is not None:
            solved[record.id] = record.verdict == "correct"
            assessment.observe(Trial(item, solved[record.id]))
        after = assessment.belief
        learnt = {
            "mastery_before": float(before.mastery[item]),
            "mastery_after": float(after.mastery[item]),
            "expected_mastered": float(after.mastery.sum()),
        }
        records.append(record.model_copy(update=learnt))

    limits = model.rules.knowledge.limits
    found = knowledge_result(assessment, model.ids, limits, has_ended)
    flags = knowledge_flags(assessment, found, solved, [], limits) if solved else []
    if course.unreached:  # After the flags, which are about the person's own answers.
        for item in course.unreached:
            solved[model.ids[item]] = False
            assessment.observe(Trial(item, False))
        found = knowledge_result(assessment, model.ids, limits, has_ended)
    belief = assessment.belief
    score = knowledge_score(belief, model.ids)
    ready = [q for q in model.questions if q.id in set(found.ready_to_learn)] if solved else []
    topics = Counter(question.topic for question in ready if question.topic)
    changes = {
        **dict(found),
        **_score(result, model, belief, found, solved, course.fewest),
        "knowledge": _summary(model, found, score) if solved else None,
        "questions": _map(model),
        "topics_to_study": [topic for topic, _ in topics.most_common(model.rules.topics_to_study)],
        "calibrated": bool(solved) and bool(model.calibrated.all()),
        "records": records,
    }
    return result.model_copy(update=changes), flags, score


def _score(
    result: QuizResult,
    model: KnowledgeModel,
    belief: Mixture,
    found: KnowledgeResult,
    solved: dict[str, bool],
    fewest: int,
) -> dict[str, float | None]:
    mastery, gain = belief.mastery, 1 - model.rates.slip - model.rates.guess
    predicted = zip(model.ids, belief.success_chances(), strict=True)
    score = float(np.mean([solved.get(name, chance) for name, chance in predicted]))
    changes = {"expected_score": score, "passed": None, "pass_is_clear": None, "pass_ability": None}
    if result.pass_mark is not None and solved:
        passed = score >= result.pass_mark - 1e-9
        low, high = score + (found.mastered_interval - mastery.sum()) * gain.mean() / len(gain)
        is_clear = low > result.pass_mark if passed else high < result.pass_mark
        is_clear = bool(is_clear) or len(solved) == len(gain)
        if len(solved) >= fewest or (is_clear and not passed):
            changes |= {"passed": passed, "pass_is_clear": is_clear}
    return changes


def _skills(model: KnowledgeModel, ids: Sequence[str]) -> dict[str, str]:
    """Each as the bank first spells it."""
    chosen = set(ids)
    spelling = {skill.casefold(): skill for q in model.questions[::-1] for skill in q.skills or ()}
    named = (skill for q in model.questions if q.id in chosen for skill in q.skills or ())
    return {key: spelling[key] for key in map(str.casefold, named)}


def _summary(model: KnowledgeModel, found: KnowledgeResult, score: Measurement) -> KnowledgeSummary:
    sure = model.rules.knowledge.limits.secure_probability
    lacking = [name for name in found.ready_to_learn if 1 - found.mastery[name] >= sure]
    held, wanted = _skills(model, found.mastered), _skills(model, lacking)
    assert score.interval
    # Where everyone is taken to obey the structure, the estimate is one state.
    mastered, low, high = (
        map(round, (score.value, *score.interval))
        if GRADED in found.profile
        else (len(found.mastered), *found.mastered_interval)
    )
    return KnowledgeSummary(
        mastered=mastered,
        total=len(model.ids),
        low=low,
        high=high,
        ready=len(found.ready_to_learn),
        skills_mastered=list(_skills(model, found.secure).values()),
        skills_to_learn=[skill for key, skill in wanted.items() if key not in held],
    )


def _map(model: KnowledgeModel) -> list[MappedQuestion]:
    """Questions that are mastered together are linked through the first of them only."""
    required = model.diagram.required()
    is_first = np.triu(required & required.T, 1).sum(axis=0) == 0
    links = direct(required) & is_first[:, None]
    return [
        MappedQuestion(
            id=question.id,
            number=item + 1,
            code=question.code,
            text=question.text[:_EXCERPT] + "…" * (len(question.text) > _EXCERPT),
            topic=question.topic,
            skills=question.skills or [],
            needs=[model.ids[needed] for needed in items_of(links[:, item])],
            mastered_with=None
            if is_first[item]
            else model.ids[int((required[item] & required[:, item]).argmax())],
        )
        for item, question in enumerate(model.questions)
    ]
