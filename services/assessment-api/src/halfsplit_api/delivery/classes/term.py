"""A class's marks on all its quizzes."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from uuid import UUID

from halfsplit_api.access.audit.service import record_alone
from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.base.heavy import in_background
from halfsplit_api.delivery.classes import assignments, marks, roster
from halfsplit_api.delivery.classes.assignment_schemas import Assignment, CountedAttempt
from halfsplit_api.delivery.classes.result_schemas import (
    ClassTopic,
    Mark,
    Term,
    TermCell,
    TermPupil,
    TermTopic,
)
from halfsplit_api.delivery.classes.results import by_topic
from halfsplit_api.delivery.classes.schemas import Pupil


@dataclass(frozen=True)
class Marked:
    assignments: list[Assignment]
    pupils: list[Pupil]
    book: marks.Book
    rule: CountedAttempt | None

    def column(self, assignment: Assignment) -> list[tuple[marks.Attempt | None, Mark | None]]:
        """For each pupil, the attempt that counts and their mark."""
        entries = [self.book.of(assignment.id, pupil.id) for pupil in self.pupils]
        counted = [entry.counted(self.rule or assignment.counted) for entry in entries]
        return [(it, entry.mark(it)) for entry, it in zip(entries, counted, strict=True)]


async def marked(
    context: Context,
    caller: Staff,
    class_id: UUID,
    rule: CountedAttempt | None,
    only: UUID | None = None,
) -> Marked:
    if only:
        chosen = [await assignments.get(context, caller, class_id, only)]
    else:
        newest_first = await assignments.list_all(context, caller, class_id)
        chosen = newest_first[::-1]
        chosen.sort(key=lambda it: it.opens_at or it.created_at)
    book = await marks.read(context, [assignment.id for assignment in chosen])
    return Marked(chosen, await roster.members(context, caller, class_id), book, rule)


def _term(found: Marked) -> Term:
    columns = list(map(found.column, found.assignments))
    topics: dict[str, list[ClassTopic | None]] = defaultdict(lambda: [None] * len(columns))
    for at, column in enumerate(columns):
        for topic in by_topic([attempt for attempt, _ in column]):
            topics[topic.topic][at] = topic
    cell = cache(TermCell)
    cells = [
        [cell(standing=marks.standing_of(it), mark=mark) for it, mark in each] for each in columns
    ]
    return Term(
        assignments=found.assignments,
        pupils=[
            TermPupil(pupil=it, results=[each[at] for each in cells])
            for at, it in enumerate(found.pupils)
        ],
        topics=[TermTopic(topic=name, results=topics[name]) for name in sorted(topics)],
        unreadable=found.book.unreadable,
    )


async def get(context: Context, caller: Staff, class_id: UUID) -> Term:
    found = await marked(context, caller, class_id, None)
    await record_alone(context, caller, "class.term", class_id)
    return await in_background(_term, found)
