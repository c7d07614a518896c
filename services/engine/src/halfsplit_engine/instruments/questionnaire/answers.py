"""One respondent's answers so far, and which items they lead to."""

from collections import defaultdict
from collections.abc import Sequence

from halfsplit_engine.contract.base import Respondent
from halfsplit_engine.contract.instruments.questionnaire.pages import ItemReply
from halfsplit_engine.contract.instruments.questionnaire.results import (
    FlaggedAnswer,
    ItemRecord,
    ItemStatus,
)
from halfsplit_engine.instruments.questionnaire.items import FormItem, name_of
from halfsplit_engine.kit import logic
from halfsplit_engine.kit.cell_types import name_key


class Answers:
    def __init__(self, items: Sequence[FormItem], respondent: Respondent) -> None:
        self.items, self.respondent = items, respondent
        self.replies: dict[str, ItemReply] = {}
        self.passed: set[str] = set()  # Their page has been left, with or without a reply.
        self.elapsed_ms: dict[str, float] = defaultdict(float)
        self._flagged: dict[tuple[str, int], FormItem] = {}  # every such option ever chosen

    def give(self, item: FormItem, reply: ItemReply | None) -> None:
        self.replies.pop(item.id, None)
        if reply:
            self.replies[item.id] = reply
            flagged = (at for at in reply.choices if item.question.options[at].flagged)
            self._flagged.update({(item.id, at): item for at in flagged})

    def hidden(self) -> set[str]:
        """An answer to a hidden item opens nothing, so a changed answer takes its branch along."""
        hidden, known = set[str](), dict[str, tuple[FormItem, ItemReply]]()

        def value_of(reference: logic.Reference) -> logic.Value:
            if (name := name_key(reference.name)) not in known:
                return (
                    self.respondent if name == "respondent" else 0.0 if reference.option else None
                )
            item, reply = known[name]
            if reference.option is None:
                return item.raw(reply)
            return float(name_key(reference.option) in map(name_key, item.codes(reply)))

        for item in self.items:
            if item.condition is not None and not logic.evaluate(item.condition, value_of):
                hidden.add(item.id)
            elif item.question.code and (reply := self.replies.get(item.id)):
                known[name_key(item.question.code)] = item, reply
        return hidden

    @property
    def alerts(self) -> int:
        return len(self._flagged)

    def flagged(self) -> list[FlaggedAnswer]:
        return [
            FlaggedAnswer(
                question=item.text_for(self.respondent),
                answer=name_of(item.question.options[choice]),
                stands=name in self.replies and choice in self.replies[name].choices,
            )
            for (name, choice), item in self._flagged.items()
        ]

    def records(self, items: Sequence[FormItem]) -> list[ItemRecord]:
        hidden = self.hidden()
        asked = (item for item in items if item.question.kind != "instruction")
        return [self._record(item, item.id in hidden) for item in asked]

    def _record(self, item: FormItem, is_hidden: bool) -> ItemRecord:
        status: ItemStatus = "skipped" if item.id in self.passed else "not_reached"
        if item.id in self.replies:
            status = "answered"
        reply = self.replies.get(item.id) or ItemReply(id=item.id)
        counts = status == "answered" and not is_hidden
        return ItemRecord(
            id=item.id,
            variable=item.question.variable,
            kind=item.question.kind,
            text=item.text_for(self.respondent),
            status="hidden" if is_hidden else status,
            answer=item.in_words(reply),
            raw=item.raw(reply) if counts else None,
            ticked=item.codes(reply) if counts and item.question.kind == "checklist" else [],
            points=item.points(reply) if counts else None,
            category=item.category(reply) if counts else None,
            elapsed_ms=self.elapsed_ms[item.id],
        )
