"""A question as one pupil sees it: without its key, and with its options in their own order."""

from collections.abc import Callable
from typing import NamedTuple

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.instruments.quiz.items import QuizItem, ShownGap, ShownOption
from halfsplit_engine.contract.instruments.quiz.questions import Question

_KEYED_BY_ORDER = ("matching", "ordering")


class Layout(NamedTuple):
    """For each place on the screen, the bank's option that is shown there."""

    order: list[int]
    of_gaps: list[list[int]]

    @classmethod
    def drawn(cls, question: Question, shuffle: Callable[[list[int]], None]) -> "Layout":
        order = list(range(len(question.options)))
        of_gaps = [list(range(len(gap.options))) for gap in question.gaps or ()]
        if question.kind in _KEYED_BY_ORDER or (question.shuffle and question.kind != "true_false"):
            for each in (order, *of_gaps):
                shuffle(each)
        return cls(order, of_gaps)

    @classmethod
    def of(cls, secret: JsonObject) -> "Layout":
        return cls(secret["order"], secret.get("gaps", []))

    @property
    def secret(self) -> JsonObject:
        return {"order": self.order} | ({"gaps": self.of_gaps} if self.of_gaps else {})

    def fits(self, question: Question) -> bool:
        sizes = [len(question.options), *(len(gap.options) for gap in question.gaps or ())]
        return sizes == [len(each) for each in (self.order, *self.of_gaps)]


def shown_fields(question: Question, layout: Layout) -> JsonObject:
    """Of a `QuizItem`."""
    options = [question.options[at] for at in layout.order]
    prompts = question.prompts or []
    gaps = [
        ShownGap(options=[gap.options[at].text for at in order], is_number=bool(gap.numbers))
        for gap, order in zip(question.gaps or (), layout.of_gaps, strict=True)
    ]
    return {
        "kind": question.kind,
        "text": question.text,
        "picture": question.picture,
        "rich": question.rich,
        "passage": question.passage,
        "options": [ShownOption.of(it) for it in options],
        "prompts": [ShownOption.of(it) for it in prompts] or None,
        "gaps": gaps or None,
    }


def as_shown(question: Question, layout: Layout, item: QuizItem) -> Layout | None:
    """A log may be rescored under another version. None if the question is worded otherwise there.

    Its options may be in another order, which is how an ordering question's key is corrected.
    """
    if _gives(question, layout, item):
        return layout
    left = dict(enumerate(map(ShownOption.of, question.options)))
    order = []
    for shown in item.options:
        order += [at for at, option in left.items() if option == shown][:1]
        left = {at: option for at, option in left.items() if at not in order}
    found = layout._replace(order=order)
    return found if _gives(question, found, item) else None


def _gives(question: Question, layout: Layout, item: QuizItem) -> bool:
    if not layout.fits(question):
        return False
    return all(getattr(item, name) == it for name, it in shown_fields(question, layout).items())
