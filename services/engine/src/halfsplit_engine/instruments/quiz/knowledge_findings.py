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
from halfsplit_engine.instruments.quiz.findings import TOPICS_TO_STUDY
from halfsplit_engine.instruments.quiz.knowledge import KnowledgeModel
from halfsplit_engine.instruments.shared.knowledge import (
    FlagLimits,
    knowledge_flags,
    knowledge_result,
    knowledge_score,
)
from halfsplit_engine.kst.relations import direct
from halfsplit_engine.kst.structure import items_of

_EXCERPT = 160
_CONTRADICTING_SHARE, _FEWEST_CONTRADICTIONS = 0.4, 4  # our own rule of thumb


def with_knowledge(
    result: QuizResult, model: KnowledgeModel, fewest: int
) -> tuple[QuizResult, list[Flag], Measurement]:
    """A pass needs `fewest` scored answers."""
    assessment = Assessment(model.policy, seed=0)
    records, solved = [], {}
    for record in result.records:
        item, before = model.ids.index(record.id), assessment.belief
        assessment.ask(item)
        if record.score is not None:
            solved[record.id] = record.verdict == "correct"
            assessment.observe(model.rates.evidence(item, solved[record.id]))
        after = assessment.belief
        course = {
            "mastery_before": float(before.mastery[item]),
            "mastery_after": float(after.mastery[item]),
            "expected_mastered": float(after.mastery.sum()),
        }
        records.append(record.model_copy(update=course))

    found = knowledge_result(assessment, model.ids)
    ready = [q for q in model.questions if q.id in set(found.ready_to_learn)] if solved else []
    topics = Counter(question.topic for question in ready if question.topic)
    changes = {
        **dict(found),
        **_score(result, model, found, solved, fewest),
        "knowledge": _summary(model, found) if solved else None,
        "questions": _map(model),
        "topics_to_study": [topic for topic, _ in topics.most_common(TOPICS_TO_STUDY)],
        "calibrated": bool(solved) and bool(model.calibrated.all()),
        "records": records,
    }
    contradictions = max(_FEWEST_CONTRADICTIONS, round(_CONTRADICTING_SHARE * len(solved)))
    limits = FlagLimits(model.error_limit, contradictions)
    flags = knowledge_flags(assessment, found, solved, [], limits) if solved else []
    return result.model_copy(update=changes), flags, knowledge_score(assessment.belief, model.ids)


def _score(
    result: QuizResult,
    model: KnowledgeModel,
    found: KnowledgeResult,
    solved: dict[str, bool],
    fewest: int,
) -> dict[str, float | None]:
    mastery, rates = np.array(list(found.mastery.values())), model.rates
    gain = 1 - rates.slip - rates.guess
    predicted = zip(model.ids, rates.guess + gain * mastery, strict=True)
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


def _summary(model: KnowledgeModel, found: KnowledgeResult) -> KnowledgeSummary:
    held, wanted = _skills(model, found.mastered), _skills(model, found.ready_to_learn)
    low, high = found.mastered_interval
    return KnowledgeSummary(
        mastered=len(found.mastered),
        total=len(model.ids),
        low=low,
        high=high,
        ready=len(found.ready_to_learn),
        skills_mastered=list(held.values()),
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
