"""Gathers ended questionnaires into groups. The engine scores them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from zoneinfo import ZoneInfo

from sqlalchemy import RowMapping, select

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.analysis.opinions.schemas import (
    QuestionnaireSummary,
    SummaryGroup,
    SummaryQuery,
)
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.base.storage.readable import readable
from halfsplit_api.delivery.studies.records import NOT_WITHDRAWN
from halfsplit_api.sessions.stored import HAS_RESULT, WITH_RESULT, StoredSession
from halfsplit_api.sessions.tables import sessions
from halfsplit_engine.contract.instruments.opinions import (
    OpinionResult,
    QuestionnaireName,
    Submission,
    SummaryRequest,
)
from halfsplit_engine.kit.spreadsheets import write_csv

_CSV_HEADER = (
    *("questionnaire", "instrument", "form", "language", "wording", "wording_id", "period"),
    *("measure", "statement", "n", "mean_answer", "score", "grade"),
)


@dataclass
class _Group:
    example: OpinionResult
    submissions: list[Submission] = field(default_factory=list)
    stopped: int = 0


def _opened(context: Context, row: RowMapping) -> tuple[RowMapping, bool, OpinionResult]:
    outcome = StoredSession.open(context, row).result()
    assert outcome
    return row, outcome.complete, OpinionResult.model_validate(outcome.result)


def _grouped(context: Context, rows: list[RowMapping], zone: ZoneInfo) -> list[_Group]:
    groups: dict[tuple[str, ...], _Group] = {}
    for row, is_complete, result in readable(rows, partial(_opened, context)):
        subject = (result.subject.about or "", result.subject.about_form or "")
        identity = (*subject, result.language, result.wording.digest())
        group = groups.setdefault(identity, _Group(result))
        group.example = result  # so a wording or a quiz goes by its latest name
        if is_complete:
            respondent = str(row["test_taker_id"] or row["created_by"])
            day = row["ended_at"].astimezone(zone).date()
            submission = Submission(respondent=respondent, day=day, answers=result.answers())
            group.submissions.append(submission)
        else:
            group.stopped += 1
    return [groups[identity] for identity in sorted(groups, key=_by_age)]


def _by_age(identity: tuple[str, ...]) -> tuple[str, int, tuple[str, ...]]:
    """Form 4-8 before 14+."""
    youngest = re.match(r"[0-9]+", identity[1])
    return identity[0], int(youngest[0]) if youngest else 0, identity


async def summarise(
    context: Context, caller: Staff, name: QuestionnaireName, query: SummaryQuery, action: str
) -> QuestionnaireSummary:
    rows = await context.database.all(
        select(*WITH_RESULT)
        .where(caller.sees(sessions), sessions.c.instrument == name, HAS_RESULT, NOT_WITHDRAWN)
        .order_by(sessions.c.ended_at)
    )
    groups = await in_background(_grouped, context, rows, ZoneInfo(query.time_zone))
    request = SummaryRequest(questionnaire=name, groups=[group.submissions for group in groups])
    scored = await context.engine.summarise_questionnaires(request)
    await record_alone(context, caller, action, questionnaire=name)
    described = [
        SummaryGroup(
            subject=group.example.subject,
            language=group.example.language,
            wording=group.example.wording,
            wording_id=group.example.wording.digest(),
            stopped=group.stopped,
            **dict(scores),
        )
        for group, scores in zip(groups, scored.groups, strict=True)
    ]
    unreadable = len(rows) - sum(len(group.submissions) + group.stopped for group in groups)
    return QuestionnaireSummary(
        questionnaire=name, key=scored.key, groups=described, unreadable=unreadable
    )


def _figures(group: SummaryGroup) -> Iterator[tuple[str | float | None, ...]]:
    for scores in group.periods:
        period = scores.period
        for item, text in zip(scores.items, group.wording.statements, strict=True):
            yield period, f"item_{item.number}", text, item.n, item.mean, item.score, item.grade
        for scale in scores.scales:
            yield period, scale.scale, None, scale.n, None, scale.score, scale.grade
    for change in group.changes:
        yield "change", change.scale, None, change.n, None, change.points, None
    yield "all", "stopped_early", None, group.stopped, None, None, None


def as_csv(summary: QuestionnaireSummary) -> bytes:
    rows = [
        [
            summary.questionnaire,
            group.subject.about_title or group.subject.about,
            group.subject.about_form,
            group.language,
            group.wording.name or "Halfsplit's own (not the published wording)",
            group.wording_id,
            *(round(cell, 2) if isinstance(cell, float) else cell for cell in figures),
        ]
        for group in summary.groups
        for figures in _figures(group)
    ]
    return write_csv([_CSV_HEADER, *rows])
