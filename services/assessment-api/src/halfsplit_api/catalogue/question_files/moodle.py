"""What Moodle's two formats, GIFT and XML, have in common."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from halfsplit_api.catalogue.question_files.collecting import FULL_CREDIT, Answer, Entry
from halfsplit_api.catalogue.question_files.markup import Rich
from halfsplit_api.catalogue.question_files.notices import Skip
from halfsplit_api.catalogue.question_files.words import meaning, truth_labels
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.questions import AcceptedNumber, Question

_CATEGORY_ROOT = re.compile(r"(\$\w+\$(/|$))?(top(/|$))?")


def topics_of(categories: Iterable[str]) -> dict[str, str]:
    """A category's topic is its own name, or its whole path if another has that name."""
    paths = {category: _path(category) for category in categories}
    names = Counter(path[-1] for path in set(paths.values()))
    return {
        category: path[-1] if names[path[-1]] == 1 else " / ".join(path)
        for category, path in paths.items()
    }


def _path(category: str) -> tuple[str, ...]:
    below_root = _CATEGORY_ROOT.sub("", category.strip(), 1).replace("//", "\0").rstrip("/")
    return tuple(name.replace("\0", "/").strip() for name in below_root.split("/"))


def with_categories(questions: Iterable[Question]) -> Iterator[tuple[str | None, Question]]:
    """Each question, with the category to announce before it when the topic changes."""
    topic = None
    for question in questions:
        path = f"$course$/top/{(question.topic or '').replace('/', '//')}"
        yield (path if question.topic != topic else None), question
        topic = question.topic


def is_plain_true_false(question: Question, language: Language) -> bool:
    """Moodle words the two options itself. Any other wording is written as a tagged choice."""
    shown = [(option.text, option.picture) for option in question.options]
    return question.kind == "true_false" and shown == [(t, None) for t in truth_labels(language)]


def write_tags(question: Question, language: Language) -> list[str]:
    """Moodle has no levels, but it keeps tags."""
    tags = [f"level-{question.level}"] if question.level else []
    if question.kind == "true_false" and not is_plain_true_false(question, language):
        tags.append("true-false")
    return tags


def read_tags(entry: Entry, tags: Collection[str]) -> None:
    levels = {meaning("levels", tag.removeprefix("level-")) for tag in tags} - {None}
    if len(levels) == 1:
        entry.fields["level"] = levels.pop()
    if "true-false" in tags and len(entry.fields.get("options", ())) == 2:
        entry.fields["kind"] = "true_false"


def write_credits(question: Question) -> list[str]:
    keys = sum(option.correct for option in question.options)
    right, wrong = (FULL_CREDIT / keys, -FULL_CREDIT) if question.kind == "multiple" else (100, 0)
    return [f"{round(right if option.correct else wrong, 5):.7g}" for option in question.options]


def _full_marks_only(entry: Entry, answers: Sequence[Answer]) -> None:
    """Right here is full marks there. An answer worth over half may be meant as right, so the
    question is then left to be skipped."""
    partial = [answer for answer in answers if 0 < answer.credit <= FULL_CREDIT / 2]
    if partial and any(answer.credit >= FULL_CREDIT for answer in answers):
        entry.warn("partial_as_wrong", "; ".join(answer.shown.text for answer in partial))
        for answer in partial:
            answer.credit = 0


def read_numerical(entry: Entry, answers: Sequence[tuple[Answer, AcceptedNumber | None]]) -> None:
    _full_marks_only(entry, [answer for answer, _ in answers])
    entry.numerical(answers)


def read_choice(
    entry: Entry, answers: Sequence[Answer], several: bool, shuffle: bool | None
) -> None:
    if several:
        entry.warn("all_or_nothing")
    else:
        _full_marks_only(entry, answers)
    entry.choice(answers, several, shuffle)


def read_short_answer(entry: Entry, answers: Sequence[Answer]) -> None:
    """In Moodle `*` matches anything, and `\\*` is an asterisk."""
    _full_marks_only(entry, answers)
    last_right = max((at for at, answer in enumerate(answers) if answer.credit > 0), default=-1)
    for answer in answers[: last_right + 1]:
        if re.search(r"(?<!\\)\*", answer.shown.text):
            raise Skip("wildcard_answer", answer.shown.text)
    entry.short_answer([replace(a, shown=Rich(a.shown.text.replace("\\*", "*"))) for a in answers])


def write_short_answer(text: str) -> str:
    return text.replace("*", "\\*")
