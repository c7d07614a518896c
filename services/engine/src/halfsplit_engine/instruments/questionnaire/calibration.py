"""Fitting a questionnaire's ratings, as a quiz's partial credit is fitted."""

from halfsplit_engine.contract.calibration import CalibrationRequest, CalibrationResult
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.quiz.calibration import calibrate_items
from halfsplit_engine.instruments.quiz.ratings import (
    as_quiz_request,
    measuring_one_trait,
    rating_quiz,
)

_FEWEST_RATINGS = 3


def calibrate(request: CalibrationRequest, on_progress: OnProgress) -> CalibrationResult:
    """Without earlier parameters, these people set the T-score's mean of 50 and SD of 10."""
    content = QuizContent.model_validate(stored := request.definition.content)
    if len(ratings := measuring_one_trait(content)) < _FEWEST_RATINGS:
        raise Refused(
            "cannot_calibrate", f"A fit needs a scale of {_FEWEST_RATINGS} ratings or more."
        )
    model = "gpcm" if "gpcm" in (content.model, content.settings.model) else "graded"
    as_quiz = as_quiz_request(request, rating_quiz(content, ratings))
    is_new = not any(rating.parameters for rating in ratings)
    result = calibrate_items(as_quiz.model_copy(update={"model": model}), on_progress, is_new)
    fitted = result.definition.content
    parameters = {each["id"]: each.get("parameters") for each in fitted["questions"]}
    questions = [each | {"parameters": parameters.get(each["id"])} for each in stored["questions"]]
    # A T-score's prior is its reference group, which a clinic's sample must not widen.
    checked = QuizContent.model_validate(stored | {"model": model, "questions": questions})
    definition = request.recalibrated(checked.model_dump(mode="json"), result.fit.people, model)
    return result.model_copy(update={"definition": definition})
