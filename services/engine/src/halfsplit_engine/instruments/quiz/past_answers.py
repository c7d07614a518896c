"""Pupils' scores on a quiz's present questions, from their sessions or from a file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.calibration import CalibrationRequest
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.files.answers import MAX_SCORE, read_answers
from halfsplit_engine.instruments.plugin import OnProgress
from halfsplit_engine.instruments.quiz.marking import category, credit_for
from halfsplit_engine.instruments.shared.recalibration import usable_sessions
from halfsplit_engine.irt.answers import Answers
from halfsplit_engine.kit.cell_types import name_key

Taken = tuple[Definition, SessionResult]
Questions = Mapping[str, JsonObject]


def past_answers(
    request: CalibrationRequest, top_scores: Mapping[str, int], on_progress: OnProgress
) -> tuple[Answers, list[FitFinding]]:
    """Every person and question in the result has an answer."""
    questions = {each["id"]: each for each in request.definition.content["questions"]}
    if request.answers_file is not None:
        return _from_file(request.answers_file, questions, top_scores)
    sessions, findings = usable_sessions(request, on_progress)
    taken = [(session.definition, session.result) for session in sessions]
    people, changed = session_scores(taken, questions, top_scores)
    if not any(people):
        raise Refused("no_answers", "No session has an answer to a question as it now stands.")
    findings += [FitFinding(code="item_changed", severity="note", item=n) for n in sorted(changed)]
    answers = Answers.from_people(people).answered()
    place = {name: at for at, name in enumerate(questions)}
    return answers.of_items(np.argsort([place[name] for name in answers.item_ids])), findings


def session_scores(
    taken: Sequence[Taken],
    questions: Questions,
    top_scores: Mapping[str, int],
) -> tuple[list[dict[str, int]], set[str]]:
    """Each session's scores by question, and the questions that have changed since some answer."""
    unchanged: dict[int, set[str]] = {}
    parsed = cache(lambda name: Question.model_validate(questions[name]))
    people, changed, rng = [], set(), np.random.default_rng(0)
    for definition, result in taken:
        if (version := id(definition)) not in unchanged:
            unchanged[version] = {
                each["id"]
                for each in definition.content["questions"]
                if each["id"] in questions and _task_of(each) == _task_of(questions[each["id"]])
            }
        scores = {}
        for record in result.result["records"]:
            # A seed has an answer and no score.
            is_answered = record["score"] is not None or record["verdict"] != "unanswered"
            if (name := record["id"]) not in questions or not is_answered:
                continue
            if name not in unchanged[version]:
                changed.add(name)
            elif (top := top_scores[name]) == 1:
                # A share of the mark counts as right that often, which leaves the mean as it is.
                is_lucky = "credit" in record and rng.random() < record["credit"]
                scores[name] = int(record["verdict"] == "correct" or is_lucky)
            else:  # marked afresh, since the session's model may have had other steps
                scores[name] = category(
                    parsed(name), credit_for(parsed(name), record["chosen"]), top
                )
        people.append(scores)
    return people, changed


def _task_of(question: JsonObject) -> list[object]:
    """What a pupil sees before answering, and what counts as right."""

    def without_feedback(field: str) -> list[JsonObject]:
        return [
            each | {"feedback": None, "feedback_rich": None} for each in question.get(field, [])
        ]

    shown = [question.get(field) for field in ("kind", "text", "picture", "case_sensitive")]
    shown += [question.get(field) for field in ("rich", "passage", "prompts", "gaps")]
    return [*shown, *map(without_feedback, ("options", "accepted", "numbers"))]


def _from_file(
    data: bytes, questions: Questions, top_scores: Mapping[str, int]
) -> tuple[Answers, list[FitFinding]]:
    file = read_answers(data)
    ids = _matching_ids(file.items, questions)
    if not any(ids):
        raise Refused(
            "items_differ",
            f"No question has the id or the text {file.items[0][:80]!r}, nor that of any other "
            f"item in the file. This quiz's ids look like {next(iter(questions))!r}.",
        )
    file.check_scores(np.array([top_scores[name] if name else MAX_SCORE for name in ids]))
    answers = replace(file.answers(MAX_SCORE), item_ids=ids)
    answers = answers.of_items(np.flatnonzero([bool(name) for name in ids])).answered()
    if answers.people == 0:
        raise Refused("no_answers", "The file has no answer to any of this quiz's questions.")
    unknown = [item for item, name in zip(file.items, ids, strict=True) if not name]
    return answers, [FitFinding(code="item_unknown", item=it) for it in [*unknown, *file.left_out]]


def _matching_ids(items: list[str], questions: Questions) -> list[str]:
    """By id, or else by id, text or code in any case. Empty for an item that is no question."""
    by_name = defaultdict(set)
    for name, question in questions.items():
        for spelling in (name, question["text"], question.get("code", name)):
            by_name[name_key(spelling)].add(name)
    ids: list[str] = []
    taken: set[str] = set()
    for item in items:
        fitting = {item} if item in questions else by_name[name_key(item)]
        if len(fitting) > 1 or fitting & taken:
            raise Refused(
                "duplicate_item", f"Item {item[:80]!r} is ambiguous. Name each question by its id."
            )
        taken |= fitting
        ids.append(next(iter(fitting), ""))
    return ids
