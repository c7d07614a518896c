"""One item: how it is shown, which replies it takes, and what they are worth."""

from dataclasses import dataclass
from math import isclose

from halfsplit_engine.contract.base import Respondent
from halfsplit_engine.contract.caching import cached_property
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.questionnaire.pages import ItemReply, ShownItem
from halfsplit_engine.contract.instruments.quiz.answers import AnswerOption
from halfsplit_engine.contract.instruments.quiz.items import ShownOption
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.unkeyed import Asking
from halfsplit_engine.kit import logic

_FIELDS = {"number": "number", "slider": "number", "free_text": "text", "date": "date"}


@dataclass(frozen=True)
class FormItem:
    question: Question

    @property
    def id(self) -> str:
        return self.question.id

    @cached_property
    def asking(self) -> Asking:
        return self.question.asking or Asking()

    @cached_property
    def condition(self) -> logic.Node | None:
        return logic.parse(self.asking.show_if) if self.asking.show_if else None

    @property
    def is_required(self) -> bool:
        return not self.asking.is_optional and self.question.kind != "instruction"

    def text_for(self, respondent: Respondent) -> str:
        return getattr(self.asking.wordings, respondent, None) or self.question.text

    def shown(self, respondent: Respondent) -> ShownItem:
        return ShownItem(
            **self.question.model_dump(include={"id", "kind", "picture"}),
            rich=self.question.rich if self.text_for(respondent) == self.question.text else None,
            **self.asking.model_dump(include={"note", "low", "high", "step", "labels"}),
            text=self.text_for(respondent),
            is_optional=not self.is_required,
            options=[ShownOption.of(it) for it in self.question.options],
        )

    def checked(self, reply: ItemReply) -> ItemReply | None:
        """None if it is blank."""
        reply = reply.model_copy(update={"text": (reply.text or "").strip() or None})
        kind, given = self.question.kind, reply.model_dump(exclude={"id"}, exclude_defaults=True)
        if not given:
            return None
        if given.keys() != {field := _FIELDS.get(kind, "choices")}:
            raise Refused("wrong_answer_kind", f"Item {self.id} takes `{field}` alone.")
        choices, most = reply.choices, len(self.question.options)
        is_too_many = len(choices) > (len(set(choices)) if kind == "checklist" else 1)
        if is_too_many or any(choice >= most for choice in choices):
            raise Refused("no_such_choice", f"Item {self.id} does not take these `choices`.")
        if reply.number is not None and not self._takes(reply.number):
            raise Refused("out_of_range", f"Item {self.id} does not take {reply.number:g}.")
        return reply

    def _takes(self, number: float) -> bool:
        low, high, step = self.asking.low, self.asking.high, self.asking.step
        steps = (number - (low or 0)) / step if step else 0
        is_within = (low is None or number >= low) and (high is None or number <= high)
        return is_within and isclose(steps, round(steps), rel_tol=1e-12, abs_tol=1e-6)

    def chosen(self, reply: ItemReply) -> list[AnswerOption]:
        return [self.question.options[choice] for choice in sorted(reply.choices)]

    def codes(self, reply: ItemReply) -> list[str]:
        return [self.question.option_codes[choice] for choice in sorted(reply.choices)]

    def raw(self, reply: ItemReply) -> str | None:
        """As REDCap holds it. A checklist has `codes` instead."""
        if reply.choices:
            return None if self.question.kind == "checklist" else self.codes(reply)[0]
        if reply.number is not None:
            return f"{reply.number:.10f}".rstrip("0").removesuffix(".")
        return reply.date.isoformat() if reply.date else reply.text

    def in_words(self, reply: ItemReply) -> str | None:
        return "; ".join(map(name_of, self.chosen(reply))) or self.raw(reply)

    def points(self, reply: ItemReply) -> float | None:
        limits = self.question.points_range
        if limits is None or not (self.question.options or self.asking.scales):
            return None
        values = [option.value for option in self.chosen(reply)]
        points = values[0] if values else reply.number
        if self.question.kind == "checklist":
            points = sum(value or 0 for value in values)
        return sum(limits) - points if self.asking.is_reversed and points is not None else points

    def category(self, reply: ItemReply) -> int | None:
        is_rating = self.question.kind == "rating" and reply.choices
        return self.question.categories[reply.choices[0]] if is_rating else None


def name_of(option: AnswerOption) -> str:
    return option.text or (option.picture.alt if option.picture else "")
