"""What each kind of job makes of its parts."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from pydantic import ValidationError

from halfsplit_engine.contract import formats
from halfsplit_engine.contract.base import Schema
from halfsplit_engine.contract.calibration import CalibrationRequest, SessionLog
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.quiz.design import Crowd
from halfsplit_engine.contract.instruments.quiz.hybrid import TrainingRequest
from halfsplit_engine.contract.jobs import CalibrationTerms, Part
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.quiz.monitor import monitor
from halfsplit_engine.instruments.quiz.networks import train_network
from halfsplit_engine.instruments.quiz.ratings import as_quiz, as_quiz_request
from halfsplit_engine.instruments.quiz.rehearsal import simulate_designs
from halfsplit_engine.instruments.shared.recalibration import recalibrate
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.jobs.review import outcome_of, review_of

Given = Mapping[str, list[bytes]]


@contextmanager
def _refusing_invalid_input() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, [error.title, *first["loc"]]))
        raise Refused("invalid_request", f"{place}: {first['msg']}") from error


def _parts(**documents: Schema) -> list[Part]:
    return [Part(name, formats.write(document)) for name, document in documents.items()]


def _train_hybrid(given: Given, on_progress: OnProgress) -> list[Part]:
    with _refusing_invalid_input():
        request = TrainingRequest.model_validate_json(given["request"][0])
    return _parts(result=train_network(Answers.from_people(request.people), request.seed))


def _past_sessions(given: Given) -> CalibrationRequest:
    with _refusing_invalid_input():
        terms = CalibrationTerms.model_validate_json(given["terms"][0])
        current, *earlier = (formats.read(Definition, each) for each in given["definition"])
        return CalibrationRequest(
            definition=current,
            earlier_definitions=dict(zip(terms.definition_hashes[1:], earlier, strict=True)),
            sessions=[SessionLog.model_validate_json(log) for log in given["session"]],
            answers_file=next(iter(given["file"]), None),
            model=terms.model,
            today=terms.today,
        )


def _monitor(given: Given, on_progress: OnProgress) -> list[Part]:
    request = _past_sessions(given)
    if request.definition.instrument == "questionnaire":
        request = as_quiz_request(request, as_quiz(request.definition.content))
    return _parts(result=monitor(request, on_progress))


def _simulate(given: Given, on_progress: OnProgress) -> list[Part]:
    with _refusing_invalid_input():
        crowd = Crowd.model_validate_json(given["crowd"][0])
        contents = [formats.read(Definition, each).content for each in given["definition"]]
    return _parts(result=simulate_designs(contents, crowd, partial(on_progress, "replaying")))


def _calibrate(given: Given, on_progress: OnProgress) -> list[Part]:
    result = recalibrate(_past_sessions(given), on_progress)
    return [
        *_parts(outcome=outcome_of(result), review=review_of(result)),
        Part("definition", result.definition.stored()),
    ]


JOBS: dict[str, Callable[[Given, OnProgress], list[Part]]] = {
    "train-hybrid": _train_hybrid,
    "calibrate": _calibrate,
    "simulate": _simulate,
    "monitor": _monitor,
}
