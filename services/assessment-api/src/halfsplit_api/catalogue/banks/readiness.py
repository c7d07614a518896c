"""What stands between a draft and a fair quiz."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import get_args

from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.banks import design_faults, item_faults, review
from halfsplit_api.catalogue.banks.design_faults import Fault
from halfsplit_api.catalogue.banks.schemas import BankProblem, ProblemCode
from halfsplit_api.catalogue.question_files.notices import MESSAGES, excerpt
from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import QuizSettings
from halfsplit_engine.contract.instruments.quiz.hybrid import HybridNetwork
from halfsplit_engine.contract.instruments.quiz.knowledge import (
    MAX_KNOWLEDGE_QUESTIONS,
    STRUCTURE_FAULTS,
    QuestionLinks,
    StructureProblem,
    StructureRequest,
)
from halfsplit_engine.contract.instruments.quiz.questions import Level, Question
from halfsplit_engine.contract.instruments.quiz.unkeyed import Asking

FEW_QUESTIONS = 10

_BLOCKING: dict[ProblemCode, str] = {
    "no_questions": "The bank has no questions.",
    "key_has_a_twin": "The option “{}” is both right and wrong. A pupil cannot tell which to pick.",
    "two_keys": "The same question appears earlier with another key. Delete or mend one.",
    "unknown_topic_share": "The topic “{}” has a share but no questions.",
    "no_topic_has_a_share": "Every topic has a share of 0.",
    "hybrid_untrained": "The hybrid policy needs a network trained on the present questions.",
}
_BLOCKING.update(
    [*STRUCTURE_FAULTS.items(), *(design_faults.BLOCKING | item_faults.BLOCKING).items()]
)
_ADVICE: dict[ProblemCode, str] = {
    "network_outdated": "Questions have changed since training, so the hybrid is not offered.",
    "few_questions": "With only {} questions, the quiz cannot adapt and its estimates are rough.",
    "passages_apart": "Only the adaptive and hybrid policies keep a passage's questions together.",
    "no_levels": "No question has a level. The quiz works, but takes them all to be medium.",
    "level_missing": "No question has the level “{}”.",
    "structure_unused": "Prerequisites and skills are used only by the knowledge-space policy.",
    **design_faults.ADVICE,
    **item_faults.ADVICE,
}


class TrainedNetwork(Schema):
    network: HybridNetwork
    meanings: dict[str, str]  # of its questions, when it was trained

    def suits(self, questions: Sequence[Question]) -> bool:
        known = [question for question in questions if question.id in self.meanings]
        return bool(known) and all(self.meanings[q.id] == meaning_of(q) for q in known)


def meaning_of(question: Question) -> str:
    """Changes when earlier answers no longer say how hard the question is."""
    told = ("feedback", "feedback_rich", "if_right", "if_wrong")
    answers = {name: {"__all__": set(told)} for name in ("options", "accepted", "numbers")}
    labels = dict.fromkeys(("topic", "level", *told, "parameters", "shuffle"), True)
    labels |= dict.fromkeys(
        ("code", "prerequisites", "skills", "tags", "enemies", "unscored"), True
    )
    answers["options"]["__all__"] |= {"flagged", "code"}
    shown = {"asking": set(Asking.model_fields) - {"is_reversed"}}
    item = question.model_copy(update={"asking": question.asking or Asking()})
    asked = (item if question.is_item else question).model_dump_json(
        exclude={**answers, **labels, **shown}
    )
    return hashlib.sha256(asked.encode()).hexdigest()[:16]


async def structure_problems(
    context: Context, questions: Sequence[Question], settings: QuizSettings
) -> list[StructureProblem]:
    if settings.policy != "knowledge" or not questions:
        return []
    fields = set(QuestionLinks.model_fields)
    enough = questions[: MAX_KNOWLEDGE_QUESTIONS + 1]
    links = [QuestionLinks(**question.model_dump(include=fields)) for question in enough]
    return (await context.engine.check_structure(StructureRequest(questions=links))).problems


def problems(
    questions: Sequence[Question],
    settings: QuizSettings,
    trained: TrainedNetwork | None,
    of_structure: Sequence[StructureProblem] = (),
    known: Sequence[Fault] = (),
) -> list[BankProblem]:
    of_bank, measured = list(_of_settings(questions, settings, trained)), questions
    if settings.questionnaire:
        known = [*item_faults.faults(questions, settings), *known]
        measured = [question for question in questions if question.parameters]
    elif settings.policy != "knowledge" or not questions:  # which has no use for levels
        of_bank += _of_coverage(questions)
    found = [_problem(code, value) for code, value in of_bank] + list(_of_questions(questions))
    checks = (design_faults.of_parameters, design_faults.of_rules)
    found += [_problem(*fault) for each in checks for fault in each(measured, settings)]
    found += [_problem(*fault) for fault in known]
    by_id = {question.id: question for question in questions}
    found += [_problem(p.code, p.value, by_id.get(p.question_id or "")) for p in of_structure]
    return sorted(found, key=lambda problem: not problem.blocks_publishing)


def check(found: Sequence[BankProblem]) -> None:
    if first := next((problem for problem in found if problem.blocks_publishing), None):
        raise Refused("bank_has_problems", f"{first.reason} {first.text}".strip())


def _problem(code: ProblemCode, value: str = "", question: Question | None = None) -> BankProblem:
    reason = _BLOCKING.get(code) or _ADVICE.get(code) or MESSAGES[code]
    return BankProblem(
        code=code,
        blocks_publishing=code in _BLOCKING,
        question_id=question.id if question else None,
        text=excerpt(question.text) if question else "",
        value=excerpt(value),
        reason=reason.format(excerpt(value)),
    )


def _of_settings(
    questions: Sequence[Question], settings: QuizSettings, trained: TrainedNetwork | None
) -> Iterator[tuple[ProblemCode, str]]:
    topics = {question.topic for question in questions}
    for topic in sorted(settings.topic_shares.keys() - topics):
        yield "unknown_topic_share", topic
    if topics and all(topic and settings.topic_shares.get(topic) == 0 for topic in topics):
        yield "no_topic_has_a_share", ""
    if settings.policy != "knowledge" and any(q.prerequisites or q.skills for q in questions):
        yield "structure_unused", ""
    if settings.policy in ("stradaptive", "knowledge") and any(q.passage for q in questions):
        yield "passages_apart", ""
    if not (trained and trained.suits(questions)):
        if settings.policy == "hybrid":
            yield "hybrid_untrained", ""
        elif trained:
            yield "network_outdated", ""


def _of_coverage(questions: Sequence[Question]) -> Iterator[tuple[ProblemCode, str]]:
    if not questions:
        yield "no_questions", ""
    elif len(questions) < FEW_QUESTIONS:
        yield "few_questions", str(len(questions))
    if all(question.parameters for question in questions):
        return
    if not any(question.level for question in questions):
        yield "no_levels", ""
        return
    levels = {question.level or "medium" for question in questions}
    yield from (("level_missing", level) for level in get_args(Level) if level not in levels)


def _of_questions(questions: Sequence[Question]) -> Iterator[BankProblem]:
    seen: dict[str, Question] = {}
    for question in questions:
        if (twin := review.twin_of_key(question)) is not None:
            yield _problem("key_has_a_twin", twin, question)
        else:
            yield from (_problem(code, value, question) for code, value in review.faults(question))
        if (first := seen.setdefault(review.fingerprint(question), question)) is not question:
            is_alike = review.key_of(first) == review.key_of(question)
            yield _problem("duplicate_question" if is_alike else "two_keys", "", question)
