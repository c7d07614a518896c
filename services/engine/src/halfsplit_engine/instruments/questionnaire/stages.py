"""The pages of a questionnaire: in their order, or chosen from the answers so far."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from halfsplit_engine.adaptive import Assessment
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.questionnaire.pages import (
    MAX_ON_A_PAGE,
    PageReply,
    QuestionnairePage,
)
from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import Outcome, make_item
from halfsplit_engine.instruments.plugin import Stage
from halfsplit_engine.instruments.questionnaire.answers import Answers
from halfsplit_engine.instruments.questionnaire.items import FormItem
from halfsplit_engine.instruments.quiz.plan import Plan
from halfsplit_engine.irt.estimation import Answer
from halfsplit_engine.kit import logic
from halfsplit_engine.kit.cell_types import name_key

Page = Sequence[FormItem]


class _Pages(Stage):
    """`share` is the part of the progress bar that these items fill."""

    def __init__(
        self, items: Sequence[FormItem], answers: Answers, share: tuple[float, float]
    ) -> None:
        self.items, self.answers, self._share = items, answers, share
        self._by_id = {item.id: item for item in items}

    @abstractmethod
    def _leave(self, page: Page) -> None: ...

    def _can_go_back(self) -> bool:
        return False

    def _go_back(self) -> None:
        raise NotImplementedError

    def _show(self, page: Page, done: float) -> Shown:
        answers, (start, end) = self.answers, self._share
        content = QuestionnairePage(
            respondent=answers.respondent,
            heading=self._heading(page),
            items=[item.shown(answers.respondent) for item in page],
            replies=[answers.replies[item.id] for item in page if item.id in answers.replies],
            can_go_back=self._can_go_back(),
            progress=start + done * (end - start),
        )
        return Shown(item=make_item(page[0].id, "test", questionnaire=content))

    def _heading(self, page: Page) -> str | None:
        """A matrix keeps its question, though its first row is hidden or on another page."""
        own = page[0].asking
        rows = (it.asking for it in self.items if own.matrix and it.asking.matrix == own.matrix)
        return own.heading or next((row.heading for row in rows), None)

    def page_of(self, entry: LoggedStep) -> Page:
        """A log may be rescored under another version, in which an item may differ."""
        page = []
        for shown in entry.shown.item.body(QuestionnairePage).items:
            item = self._by_id.get(shown.id)
            ours = item and item.shown(self.answers.respondent)
            if not (item and ours) or (ours.kind, ours.text, ours.options) != (
                shown.kind,
                shown.text,
                shown.options,
            ):
                raise Refused(
                    "other_items", f"“{shown.text[:80]}” is missing or worded differently."
                )
            page.append(item)
        return page

    def reply_of(self, entry: LoggedStep) -> tuple[PageReply, list[str]]:
        """Also the items that were shown as required, which another version cannot change."""
        shown = entry.shown.item.body(QuestionnairePage).items
        return entry.step.answer("page", PageReply), [it.id for it in shown if not it.is_optional]

    def judge(self, entry: LoggedStep) -> Outcome:
        page, (reply, required) = self.page_of(entry), self.reply_of(entry)
        on_it = {item.id: item for item in page}
        if len({it.id for it in reply.replies} & on_it.keys()) < len(reply.replies):
            raise Refused("no_such_item", "Each reply is to another item of this page.")
        given = {it.id: on_it[it.id].checked(it) for it in reply.replies}
        for item in required if reply.then == "next" else ():
            if not given.get(item):
                raise Refused("answer_missing", f"Item {item} needs an answer.")
        if reply.then == "back" and not self._can_go_back():
            raise Refused("cannot_go_back", "There is no earlier page to go back to.")
        for each in page:
            self.answers.give(each, given.get(each.id))
        if reply.then == "stay":
            return Outcome(verdict="in_progress")
        self._close(page, entry, goes_on=reply.then == "next")
        return Outcome(verdict="recorded")

    def skip(self, entry: LoggedStep) -> None:
        self._close(self.page_of(entry), entry, goes_on=True)

    def show_again(self, entry: LoggedStep) -> Shown | None:
        return self.present()

    def _close(self, page: Page, entry: LoggedStep, goes_on: bool) -> None:
        for item in page:
            self.answers.elapsed_ms[item.id] += entry.step.elapsed_ms
        if goes_on:
            self.answers.passed.update(item.id for item in page)
            self._leave(page)
        else:
            self._go_back()


class InOrder(_Pages):
    def __init__(
        self, items: Sequence[FormItem], answers: Answers, share: tuple[float, float] = (0, 1)
    ) -> None:
        super().__init__(items, answers, share)
        self._places = {item.id: place for place, item in enumerate(items)}
        self._left: list[int] = []  # where each page that was left ended

    def next_page(self) -> Page:
        hidden, page = self.answers.hidden(), list[FormItem]()
        for item in self.items[self._left[-1] if self._left else 0 :]:
            if page and not _joins(item, page):
                break
            if item.id not in hidden:
                page.append(item)
        return page

    def present(self) -> Shown | None:
        page = self.next_page()
        return self._show(page, self._places[page[0].id] / len(self.items)) if page else None

    def _leave(self, page: Page) -> None:
        self._left.append(self._places[page[-1].id] + 1)

    def _can_go_back(self) -> bool:
        return bool(self._left)

    def _go_back(self) -> None:
        self._left.pop()


def _joins(item: FormItem, page: Page) -> bool:
    """A row that depends on one above it waits for a page of its own."""
    needed = {name_key(it.name) for it in logic.references(item.condition or 0.0)}
    return (
        item.asking.matrix is not None
        and item.asking.matrix == page[0].asking.matrix
        and item.asking.heading in (None, page[0].asking.heading)
        and len(page) < MAX_ON_A_PAGE
        and needed.isdisjoint(name_key(row.question.code or "") for row in page)
    )


class Adaptive(_Pages):
    """One rating a page, by the agents of a quiz. An answer moves the choice, so none is undone."""

    def __init__(
        self,
        pool: Mapping[str, FormItem],
        plan: Plan,
        seed: int,
        answers: Answers,
        share: tuple[float, float],
    ) -> None:
        super().__init__([pool[name] for name in plan.bank.index], answers, share)
        self._plan, self._assessment = plan, Assessment(plan.policy(), seed)
        self._open: FormItem | None = None  # It has had a step, so it is never chosen afresh.

    @property
    def asked(self) -> list[FormItem]:
        is_begun = self._open and self._open.id in self.answers.replies
        return [self.items[at] for at in self._assessment.asked] + (
            [self._open] if self._open and is_begun else []
        )

    def present(self) -> Shown | None:
        chosen = self._plan.bank.index[self._open.id] if self._open else self._assessment.choose()
        done = len(self._assessment.asked) / self._plan.length
        return None if chosen is None else self._show([self.items[chosen]], done)

    def judge(self, entry: LoggedStep) -> Outcome:
        outcome = super().judge(entry)
        if outcome.verdict == "in_progress":
            [self._open] = self.page_of(entry)
        return outcome

    def interrupt(self, entry: LoggedStep) -> None:
        [self._open] = self.page_of(entry)

    def _leave(self, page: Page) -> None:
        [item], self._open = page, None
        self._assessment.ask(place := self._plan.bank.index[item.id])
        reply = self.answers.replies.get(item.id)
        if reply and (category := item.category(reply)) is not None:
            self._assessment.observe(Answer(place, category))
