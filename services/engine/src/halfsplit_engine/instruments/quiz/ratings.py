"""A questionnaire's ratings as a quiz, so that one set of agents adapts, fits and checks both."""

from collections.abc import Sequence

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.calibration import CalibrationRequest, SessionLog
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import MAX_LENGTH, QuizContent
from halfsplit_engine.contract.instruments.quiz.questions import MAX_STEPS, Question
from halfsplit_engine.contract.instruments.quiz.scales import scales_of


def _as_question(rating: Question) -> JsonObject:
    """An option for each category, whose text changes when earlier answers no longer fit it."""
    top, pairs = rating.top_score, list(zip(rating.categories, rating.options, strict=True))
    options = [
        {
            "text": f"{score}: " + "; ".join(it.text for own, it in pairs if own == score)[:2000],
            "correct": score == top,
            **({"credit": score / top} if 0 < score < top else {}),
        }
        for score in range(top + 1)
    ]
    kept = {"id", "text", "picture", "code", "topic", "tags", "enemies", "parameters"}
    return rating.model_dump(mode="json", include=kept) | {"kind": "single", "options": options}


def rating_quiz(content: QuizContent, ratings: Sequence[Question] | None = None) -> JsonObject:
    """Of the ratings with parameters, unless others are given."""
    if ratings is None:
        ratings = [question for question in content.questions if question.parameters]
    if not ratings:
        raise Refused("no_parameters", "No item has parameters. Import some, or calibrate first.")
    stored, own = content.model_dump(mode="json", exclude={"questions"}), content.settings
    del stored["settings"]["questionnaire"]
    if not (own.questionnaire and own.questionnaire.adaptive):
        every = min(len(ratings), MAX_LENGTH)
        stored["settings"] |= {"min_length": every, "max_length": every, "precision": None}
    return stored | {"questions": list(map(_as_question, ratings))}


def as_quiz(content: JsonObject) -> JsonObject:
    """Of a bank of either kind."""
    is_quiz = "questionnaire" not in content["settings"]
    return content if is_quiz else rating_quiz(QuizContent.model_validate(content))


def measuring_one_trait(content: QuizContent) -> list[Question]:
    """The ratings that have parameters or are in the first scale. Without either, all."""
    assert content.settings.questionnaire
    scales = scales_of(content.questions, content.settings.questionnaire)
    first = {question.id for _, own in scales[:1] for question in own}
    ratings = [q for q in content.questions if q.kind == "rating" and q.top_score <= MAX_STEPS]
    return [q for q in ratings if q.parameters or q.id in first] or ratings


def _as_quiz_log(log: SessionLog) -> SessionLog:
    assert log.result
    records = [
        {"id": it["id"], "score": score, "verdict": "unanswered", "chosen": [score]}
        | ({"verdict": "correct" if score else "incorrect"} if score is not None else {})
        for it in log.result.result["records"]
        if it["kind"] == "rating" and it["status"] in ("answered", "skipped")
        for score in [it["category"]]
    ]
    result = log.result.model_copy(update={"result": {"records": records}})
    return log.model_copy(update={"result": result})


def as_quiz_request(request: CalibrationRequest, current: JsonObject) -> CalibrationRequest:
    """`current` is the `rating_quiz` of its definition."""

    def holding(definition: Definition, content: JsonObject) -> Definition:
        return definition.model_copy(update={"instrument": "quiz", "content": content})

    def every_rating(definition: Definition) -> Definition:
        questions = QuizContent.model_validate(definition.content).questions
        ratings = [_as_question(it) for it in questions if it.kind == "rating"]
        return holding(definition, {"questions": ratings})

    earlier = {name: every_rating(each) for name, each in request.earlier_definitions.items()}
    changed = {
        "definition": holding(request.definition, current),
        "earlier_definitions": earlier,
        "sessions": [_as_quiz_log(log) for log in request.sessions if log.result],
    }
    return request.model_copy(update=changed)
