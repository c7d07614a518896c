"""A class's results as a table: one row for each pupil and quiz, started or not."""

from uuid import UUID

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.catalogue.question_files.words import words
from halfsplit_api.delivery.classes import assignments, results, roster
from halfsplit_api.delivery.classes.schemas import Assignment, GradebookQuery, PupilResult
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.results import QuizSummary
from halfsplit_engine.kit.spreadsheets import write_csv, write_xlsx

Cells = dict[str, str | float | None]

_COUNTS = ("answered", "right", "points", "points_possible")
_LOGITS = ("estimate", "standard_error", "interval_low", "interval_high")
_COLUMNS: tuple[str, ...] = (
    "pupil",
    "nickname",
    "label",
    "quiz",
    "mode",
    "status",
    "attempt",
    "started",
)
_COLUMNS += ("expected_score", "level", "passed", *_COUNTS, *_LOGITS, "topics_to_study")
_MASTERY = ("mastered", "total", "low", "high")


async def export(context: Context, caller: Staff, class_id: UUID, query: GradebookQuery) -> bytes:
    if query.assignment_id:
        chosen = [await assignments.get(context, caller, class_id, query.assignment_id)]
    else:
        chosen = (await assignments.list_all(context, caller, class_id))[::-1]
    members = await roster.members(context, caller, class_id)
    language = query.language or caller.language
    lines = [
        _cells(assignment, line, language)
        for assignment in chosen
        for line in (await results.gather(context, assignment, members, query.attempt)).pupils
    ]
    columns = _COLUMNS + (*_MASTERY, "skills_to_learn") * any("mastered" in line for line in lines)
    rows: list[list[str | float | None]] = [[words(language)["gradebook"][c] for c in columns]]
    rows += [[line.get(column) for column in columns] for line in lines]
    await record_alone(context, caller, "class.gradebook", class_id, rows=len(rows) - 1)
    return await in_background(write_xlsx if query.format == "xlsx" else write_csv, rows)


def _cells(assignment: Assignment, line: PupilResult, language: Language) -> Cells:
    said, counted = words(language)["gradebook"], line.counted
    return {
        "pupil": line.pupil.number,
        "nickname": line.pupil.nickname,
        "label": line.pupil.label,
        "quiz": assignment.title,
        "mode": said[assignment.mode],
        "status": said[counted.status if counted else "not_started"],
        "attempt": counted.number if counted else None,
        "started": f"{counted.started_at:%Y-%m-%d %H:%M}" if counted else None,
        "expected_score": line.expected_percent,
        **(_scores(line.result, language) if line.result else {}),
    }


def _scores(result: QuizSummary, language: Language) -> Cells:
    said = words(language)
    passed = said["switch"]["yes" if result.passed else "no"][0]
    if not result.pass_is_clear:
        passed += f" ({said['gradebook']['borderline']})"
    return {
        **{name: getattr(result, name) for name in _COUNTS},
        **_standing(result, language),
        "passed": None if result.passed is None else passed,
        "topics_to_study": "; ".join(result.topics_to_study),
    }


def _standing(result: QuizSummary, language: Language) -> Cells:
    if known := result.knowledge:
        counts = {name: getattr(known, name) for name in _MASTERY}
        return {**counts, "skills_to_learn": "; ".join(known.skills_to_learn)}
    logits = {name: round(getattr(result, name), 2) for name in _LOGITS}
    return {**logits, "level": words(language)["levels"][result.level][0]}
