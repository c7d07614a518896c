"""What Moodle's two formats, GIFT and XML, have in common."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from halfsplit_api.catalogue.question_files.entry import FULL_CREDIT, Answer, Entry
from halfsplit_api.catalogue.question_files.markup import Rich
from halfsplit_api.catalogue.question_files.notices import Skip
from halfsplit_api.catalogue.question_files.numbers import read_accepted_number
from halfsplit_api.catalogue.question_files.words import meaning, truth_labels
from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.instruments.quiz.answers import AcceptedNumber, AnswerOption, Prompt
from halfsplit_engine.contract.instruments.quiz.questions import WITH_PARTS, Passage, Question
from halfsplit_engine.kit.cell_types import name_key

NO_TOPIC = "Without a topic"  # Moodle takes no category without a name.
ALL_OR_NOTHING = "all-or-nothing"
STOCK_FEEDBACK = ("Your answer is correct.", "Your answer is incorrect.")  # said here anyway

_LISTED_SHARES = [n / 10 for n in range(11)] + [1 / n for n in range(3, 10)]
_LISTED_SHARES += [1 / 20, 2 / 3, 3 / 4, 5 / 6]
_CATEGORY_ROOT = re.compile(r"(\$\w+\$(/|$))?(top(/|$))?")


def topics_of(categories: Iterable[str]) -> dict[str, str]:
    """A category's topic is its own name, or its whole path if another has that name."""
    paths = {category: _path(category) for category in categories}
    names = Counter(keys[-1] for keys in {tuple(map(name_key, it)) for it in paths.values()})
    return {
        category: path[-1] if names[name_key(path[-1])] == 1 else " / ".join(path)
        for category, path in paths.items()
    }


def _path(category: str) -> tuple[str, ...]:
    below_root = _CATEGORY_ROOT.sub("", category.strip(), 1).replace("//", "\0").rstrip("/")
    below_root = "" if below_root == NO_TOPIC else below_root
    return tuple(name.replace("\0", "/").strip() for name in below_root.split("/"))


def in_sections(questions: Iterable[Question]) -> Iterator[str | Passage | Question]:
    """Each question, after any change of category or passage. A category ends a passage."""
    topic, passage = None, None
    for question in questions:
        if question.topic != topic or (passage and question.passage != passage):
            name = (question.topic or NO_TOPIC).replace("/", "//")
            yield f"$course$/top/{name}"
            passage = None
        if question.passage and not passage:
            yield question.passage
        yield question
        topic, passage = question.topic, question.passage


def is_plain_true_false(question: Question, language: Language) -> bool:
    """Moodle words the two options itself. Any other wording is written as a tagged choice."""
    shown = [(option.text, option.picture or option.rich) for option in question.options]
    return question.kind == "true_false" and shown == [(t, None) for t in truth_labels(language)]


def write_tags(question: Question, language: Language) -> list[str]:
    """Moodle has no levels, but it keeps tags."""
    tags = [f"level-{question.level}"] if question.level else []
    if question.kind == "true_false" and not is_plain_true_false(question, language):
        tags.append("true-false")
    if question.kind in ("multiple", *WITH_PARTS) and not question.partial_credit:
        tags.append(ALL_OR_NOTHING)
    return tags


def read_tags(entry: Entry, tags: Collection[str]) -> None:
    levels = {meaning("levels", tag.removeprefix("level-")) for tag in tags} - {None}
    if len(levels) == 1:
        entry.fields["level"] = levels.pop()
    if "true-false" in tags and len(entry.fields.get("options", ())) == 2:
        entry.fields["kind"] = "true_false"
    if ALL_OR_NOTHING in tags:
        entry.fields["partial_credit"] = None


def pairs_of(question: Question) -> list[tuple[Prompt | None, AnswerOption]]:
    """Of a matching question, and then the options that match nothing."""
    prompts, options = question.prompts or [], question.options
    spare = sorted(set(range(len(options))) - {prompt.option for prompt in prompts})
    return [*((it, options[it.option]) for it in prompts), *((None, options[at]) for at in spare)]


def write_share(share: float) -> str:
    return f"{round(FULL_CREDIT * share, 5):.7g}"


def _shares(question: Question) -> list[float]:
    options = question.options
    if question.kind != "multiple":
        return [1 if option.correct else option.credit or 0 for option in options]
    usual = 1 / sum(option.correct for option in options)
    wrong = -usual if question.partial_credit else -1
    return [option.credit or (usual if option.correct else wrong) for option in options]


def write_credits(question: Question) -> list[str]:
    return list(map(write_share, _shares(question)))


def has_unlisted_weight(question: Question) -> bool:
    typed = [it.credit or 1 for it in question.accepted or question.numbers]
    return any(
        all(abs(abs(share) - listed) > 1e-5 for listed in _LISTED_SHARES)
        for share in {*_shares(question), *typed}
    )


def read_numeric(answer: Answer) -> AcceptedNumber | None:
    """None for `*`, which is any number."""
    text = answer.shown.text
    return read_accepted_number(text.replace(":", "±")) if text.strip("*") else None


def read_choice(
    entry: Entry,
    answers: Sequence[Answer],
    several: bool,
    shuffle: bool | None,
    tags: Collection[str],
) -> None:
    entry.choice(answers, several, shuffle)
    if several and ALL_OR_NOTHING not in tags:
        entry.credit_each_pick(answers)


def read_short_answer(entry: Entry, answers: Sequence[Answer]) -> None:
    """In Moodle `*` matches anything, and `\\*` is an asterisk."""
    last_right = max((at for at, answer in enumerate(answers) if answer.is_right), default=-1)
    for at, answer in enumerate(answers):
        if re.search(r"(?<!\\)\*", answer.shown.text):
            if at <= last_right:
                raise Skip("wildcard_answer", answer.shown.text)
            if answer.credit > 0:
                entry.warn("partial_as_wrong", answer.shown.text)
                answer.credit = 0
    entry.short_answer([replace(a, shown=Rich(a.shown.text.replace("\\*", "*"))) for a in answers])


def write_short_answer(text: str) -> str:
    return text.replace("*", "\\*")
