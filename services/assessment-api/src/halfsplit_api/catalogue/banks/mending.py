"""Which of a file's questions are a draft's own, mended since they were imported."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from pydantic import ValidationError

from halfsplit_api.catalogue.banks import review
from halfsplit_engine.contract.instruments.quiz.questions import Question

# Most formats have no place for these, so a file without one does not take it away.
_CARRIED = ("topic", "level", "code", "prerequisites", "skills", "tags", "enemies", "unscored")
_MOST_PAIRS = 100  # that are compared under one key
_RETYPED = 0.8  # how alike a text stays when a slip in it is put right


@dataclass(frozen=True, eq=False)
class Held:
    question: Question
    unedited: Question | None  # None if it has not been edited here

    @property
    def as_imported(self) -> Question:
        return self.unedited or self.question


@dataclass(frozen=True)
class Change:
    held: Held
    after: Question


@dataclass
class Mending:
    new: list[Question] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


def _likeness(one: str, other: str) -> float:
    """The share of their words that they have in common."""
    return SequenceMatcher(None, one.split(), other.split()).quick_ratio()


def _same_subject(one: Question, other: Question) -> bool:
    passages = [it.passage.text if it.passage else "" for it in (one, other)]
    return "" in passages or _likeness(*passages) >= _RETYPED


def _shares_options(one: Question, other: Question) -> float:
    """Many questions may have a text such as "Which is right?"."""
    ours, theirs = ({*map(review.look_of, it.prompts or it.options)} for it in (one, other))
    is_alike = 2 * len(ours & theirs) >= max(len(ours), len(theirs))
    return float(is_alike and _same_subject(one, other))


def _by_text(least: float) -> Callable[[Question, Question], float]:
    def likeness(one: Question, other: Question) -> float:
        found = _likeness(one.text, other.text)
        return found if found >= least and _same_subject(one, other) else 0

    return likeness


def _answers(question: Question) -> Hashable:
    right = [review.look_of(it) for it in question.options if it.correct]
    typed = [it.text for it in question.accepted] + [repr(it) for it in question.numbers]
    return frozenset(map(review.look_of, question.options)), tuple(sorted(right) + typed)


def _pairs(
    file: dict[int, Question],
    held: set[Held],
    key: Callable[[Question], Hashable],
    likeness: Callable[[Question, Question], float],
) -> Iterator[tuple[int, Held]]:
    """Those that have the same key, and are each other's only fit."""
    ours, theirs = defaultdict(list), defaultdict(list)
    for place, question in file.items():
        ours[key(question)].append(place)
    for each in held:
        theirs[key(each.as_imported)].append(each)
    for name in (ours.keys() & theirs.keys()) - {None}:
        if len(ours[name]) * len(theirs[name]) <= _MOST_PAIRS:
            every = ((at, it) for at in ours[name] for it in theirs[name])
            fits = [(at, it) for at, it in every if likeness(file[at], it.as_imported)]
            for at, it in fits:
                if sum(place == at or other is it for place, other in fits) == 1:
                    yield at, it


def _over(old: Question, new: Question) -> Question:
    fields = dict(new, id=old.id) | {it: getattr(new, it) or getattr(old, it) for it in _CARRIED}
    with suppress(ValidationError):  # Its parameters may no longer fit.
        return Question(**fields | {"parameters": new.parameters or old.parameters})
    return Question(**fields)


def with_drafts_passages(
    questions: Sequence[Question], draft: Sequence[Held]
) -> tuple[list[Question], list[Held]]:
    """A passage keeps its id when it is edited here, and all its questions must show one text."""
    passages = {it.question.passage.id: it.question.passage for it in draft if it.question.passage}

    def current(question: Question) -> Question:
        passage = question.passage and passages.get(question.passage.id)
        return question.model_copy(update={"passage": passage}) if passage else question

    held = [Held(it.question, it.unedited and current(it.unedited)) for it in draft]
    return list(map(current, questions)), held


def mend(questions: Sequence[Question], draft: Sequence[Held], file_size: int) -> Mending:
    """Neither list holds the questions that are word for word in both."""
    questions, draft = with_drafts_passages(questions, draft)
    file, held, matched = dict(enumerate(questions)), set(draft), dict[int, Held]()

    def match(key: Callable[[Question], Hashable], likeness: Callable[..., float]) -> None:
        for place, each in list(_pairs(file, held, key, likeness)):
            matched[place] = each
            held.remove(each)
            del file[place]

    match(review.fingerprint, lambda *_: 1)
    match(lambda it: it.code and it.code.casefold(), _by_text(0.5))
    match(review.look_of, _shares_options)
    if 2 * len(file) < file_size:  # Most of it is in the bank, so it is the same file again.
        match(_answers, _by_text(_RETYPED))
    changes = (
        Change(each, after)
        for place, each in sorted(matched.items())
        if (after := _over(each.question, questions[place])) != each.question
        and _over(each.as_imported, questions[place]) != each.as_imported
    )
    return Mending(list(file.values()), list(changes))
