"""A class's marks as a table, for every pupil and quiz, started or not."""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from uuid import UUID

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.catalogue.question_files.words import words
from halfsplit_api.delivery.classes import marks, term
from halfsplit_api.delivery.classes.result_schemas import GradebookQuery, Mark
from halfsplit_engine.contract.instruments.quiz.results import QuizStanding
from halfsplit_engine.contract.rounding import whole_percent
from halfsplit_engine.kit.spreadsheets import write_csv, write_xlsx

Cell = str | float | None
Cells = dict[str, Cell]
Words = dict[str, Any]

_WHO = ("pupil", "nickname", "label")
_COUNTS = ("answered", "right", "points", "points_possible")
_LOGITS = ("estimate", "standard_error", "interval_low", "interval_high")
_COLUMNS: tuple[str, ...] = (*_WHO, "quiz", "mode", "status", "attempt", "started")
_COLUMNS += ("expected_score", "level", "passed", *_COUNTS, *_LOGITS, "topics_to_study")
_MASTERY = ("mastered", "total", "low", "high")
_MARK = ("unreached", "mark", "reason")


async def export(context: Context, caller: Staff, class_id: UUID, query: GradebookQuery) -> bytes:
    found = await term.marked(context, caller, class_id, query.attempt, query.assignment_id)
    said = words(query.language or caller.language)
    rows = await in_background(_wide if query.layout == "wide" else _long, found, said)
    await record_alone(context, caller, "class.gradebook", class_id, rows=len(rows) - 1)
    return await in_background(write_xlsx if query.format == "xlsx" else write_csv, rows)


def _wide(found: term.Marked, said: Words) -> list[list[Cell]]:
    header: list[Cell] = [said["gradebook"][name] for name in _WHO]
    taken = Counter[str]()
    for title in (assignment.title for assignment in found.assignments):
        taken[title] += 1
        header.append(f"{title} (%)" if taken[title] == 1 else f"{title} #{taken[title]} (%)")
    columns = [[mark and mark.percent for _, mark in found.column(it)] for it in found.assignments]
    lines = zip(found.pupils, *columns, strict=True)
    return [header, *([it.number, it.nickname, it.label, *percents] for it, *percents in lines)]


def _long(found: term.Marked, said: Words) -> list[list[Cell]]:
    lines = list(_lines(found, said))
    of_mastery = (*_MASTERY, "skills_to_learn") * any("mastered" in line for line in lines)
    columns = _COLUMNS + of_mastery + _MARK
    header = [said["gradebook"][column] for column in columns]
    return [header, *(list(map(line.get, columns)) for line in lines)]


def _lines(found: term.Marked, said: Words) -> Iterator[Cells]:
    for assignment in found.assignments:
        for pupil, (counted, mark) in zip(found.pupils, found.column(assignment), strict=True):
            cells: Cells = {
                "pupil": pupil.number,
                "nickname": pupil.nickname,
                "label": pupil.label,
                "quiz": assignment.title,
                "mode": said["gradebook"][assignment.mode],
                "status": said["gradebook"][marks.standing_of(counted)],
            }
            if counted:
                cells |= {
                    "attempt": counted.number,
                    "started": counted.started_at.isoformat(" ")[:16],
                }
            if counted and counted.brief and counted.brief.has_mark:
                cells |= _scores(counted.brief, said)
            yield cells | _mark(mark, said) if mark else cells


def _mark(mark: Mark, said: Words) -> Cells:
    passed = said["switch"]["yes" if mark.passed else "no"][0]
    if not mark.pass_is_clear:
        passed += f" ({said['gradebook']['borderline']})"
    return {
        "mark": mark.percent,
        "passed": None if mark.passed is None else passed,
        "reason": mark.reason,
    }


def _scores(result: QuizStanding, said: Words) -> Cells:
    cells: Cells = {name: getattr(result, name) for name in (*_COUNTS, "unreached")}
    cells["expected_score"] = whole_percent(result.expected_score)
    cells["topics_to_study"] = "; ".join(result.topics_to_study)
    if known := result.knowledge:
        cells |= {name: getattr(known, name) for name in _MASTERY}
        cells["skills_to_learn"] = "; ".join(known.skills_to_learn)
    elif result.level:
        cells |= {name: round(getattr(result, name), 2) for name in _LOGITS}
        cells["level"] = said["levels"][result.level][0]
    return cells
