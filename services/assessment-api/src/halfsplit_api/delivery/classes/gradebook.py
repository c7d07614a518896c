"""A class's marks as a table, for every pupil and quiz, started or not."""

import json
from collections import Counter
from functools import cache
from importlib.resources import files
from operator import attrgetter
from typing import Any
from uuid import UUID

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.delivery.classes import marks, term
from halfsplit_api.delivery.classes.result_schemas import GradebookQuery, Mark
from halfsplit_api.sessions.quiz_briefs import QuizBrief
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.rounding import whole_percent
from halfsplit_engine.kit.spreadsheets import write_csv, write_xlsx

Cell = str | float | None
Words = dict[str, Any]

_WHO = ("pupil", "nickname", "label")
_COUNTS = ("answered", "right", "points", "points_possible")
_LOGITS = ("estimate", "standard_error", "interval_low", "interval_high")
_COLUMNS: tuple[str, ...] = (*_WHO, "quiz", "mode", "status", "attempt", "started")
_COLUMNS += ("expected_score", "level", "passed", *_COUNTS, *_LOGITS, "topics_to_study")
_MASTERY = ("mastered", "total", "low", "high", "skills_to_learn")
_MARK = ("unreached", "mark", "reason")
_counts, _logits = attrgetter(*_COUNTS), attrgetter(*_LOGITS)


@cache
def _words(language: Language) -> Words:
    loaded: Words = json.loads((files(__package__) / "locales" / f"{language}.json").read_bytes())
    return loaded


async def export(context: Context, caller: Staff, class_id: UUID, query: GradebookQuery) -> bytes:
    found = await term.marked(context, caller, class_id, query.attempt, query.assignment_id)
    said = _words(query.language or caller.language)
    rows = await in_background(_wide if query.layout == "wide" else _long, found, said)
    await record_alone(context, caller, "class.gradebook", class_id, rows=len(rows) - 1)
    return await in_background(write_xlsx if query.format == "xlsx" else write_csv, rows)


def _wide(found: term.Marked, said: Words) -> list[list[Cell]]:
    header: list[Cell] = [said[name] for name in _WHO]
    taken = Counter[str]()
    for title in (assignment.title for assignment in found.assignments):
        taken[title] += 1
        header.append(f"{title} (%)" if taken[title] == 1 else f"{title} #{taken[title]} (%)")
    columns = [[mark and mark.percent for _, mark in found.column(it)] for it in found.assignments]
    lines = zip(found.pupils, *columns, strict=True)
    return [header, *([it.number, it.nickname, it.label, *percents] for it, *percents in lines)]


def _long(found: term.Marked, said: Words) -> list[list[Cell]]:
    columns = list(map(found.column, found.assignments))
    briefs = (counted.brief for column in columns for counted, _ in column if counted)
    # A result that keeps an earlier release's rules keeps their interval too.
    coverages = {
        whole_percent(it.interval_coverage or 0.95) for it in briefs if it and it.knowledge
    }
    has_mastery, coverage = bool(coverages), "–".join(map(str, sorted(coverages)))
    names = _COLUMNS + _MASTERY * has_mastery + _MARK
    rows = [[said[name].format(coverage=coverage) for name in names]]
    for assignment, column in zip(found.assignments, columns, strict=True):
        for pupil, (counted, mark) in zip(found.pupils, column, strict=True):
            brief = counted.brief if counted and counted.brief and counted.brief.has_mark else None
            row: list[Cell] = [pupil.number, pupil.nickname, pupil.label, assignment.title]
            row += said[assignment.mode], said[marks.standing_of(counted)]
            row += (counted.number, str(counted.started_at)[:16]) if counted else (None, None)
            row += _scores(brief, _passed(mark, said), said)
            row += _mastery(brief) if has_mastery else ()
            row.append(brief.unreached if brief else None)
            row += (mark.percent, mark.reason) if mark else (None, None)
            rows.append(row)
    return rows


def _passed(mark: Mark | None, said: Words) -> str | None:
    if mark is None or mark.passed is None:
        return None
    passed: str = said["yes" if mark.passed else "no"]
    return passed if mark.pass_is_clear else f"{passed} ({said['borderline']})"


def _scores(brief: QuizBrief | None, passed: str | None, said: Words) -> list[Cell]:
    """From the expected score to the topics."""
    if brief is None:
        return [None, None, passed, *[None] * (len(_COUNTS) + len(_LOGITS) + 1)]
    level = said["levels"][brief.level] if brief.level and not brief.knowledge else None
    logits = [round(value, 2) if level else None for value in _logits(brief)]
    percent = whole_percent(brief.expected_score)
    return [percent, level, passed, *_counts(brief), *logits, "; ".join(brief.topics_to_study)]


def _mastery(brief: QuizBrief | None) -> list[Cell]:
    if brief is None or (known := brief.knowledge) is None:
        return [None] * len(_MASTERY)
    return [known.mastered, known.total, known.low, known.high, "; ".join(known.skills_to_learn)]
