"""Stages that instruments share."""

from collections.abc import Callable, Sequence

from halfsplit_engine.contract.results import Flag
from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import Item, Outcome, Phase
from halfsplit_engine.instruments.plugin import Stage


class Notice(Stage):
    """A screen that is read and then left with `proceed`."""

    def __init__(
        self, kind: str, phase: Phase, when: Callable[[], bool], item_id: str | None = None
    ) -> None:
        self._item = Item(id=item_id or kind, kind=kind, phase=phase)
        self._when = when
        self._read = False

    def present(self) -> Shown | None:
        return Shown(item=self._item) if not self._read and self._when() else None

    def judge(self, entry: LoggedStep) -> Outcome:
        self._read = entry.step.answer("proceed", bool)
        return Outcome(verdict="recorded")


def instructions(when: Callable[[], bool] = lambda: True) -> Notice:
    return Notice("instructions", "instructions", when)


def instructions_again(when: Callable[[], bool]) -> Notice:
    """Under an id of their own, so that the device can say why they come twice."""
    return Notice("instructions", "instructions", when, "instructions_again")


class PracticeReview(Notice):
    """Asks the examiner whether to go on, if over `most_errors` of the practice went wrong."""

    def __init__(self, solved: Callable[[], Sequence[bool]], most_errors: float = 0.75) -> None:
        super().__init__("practice_review", "practice", lambda: bool(self.flags()))
        self._solved, self._most_errors = solved, most_errors

    def flags(self) -> list[Flag]:
        solved = self._solved()
        wrong, total = solved.count(False), len(solved)
        if wrong <= self._most_errors * total:
            return []
        values: dict[str, int | float | str] = {"wrong": wrong, "total": total}
        return [Flag(code="practice_failed", severity="caution", values=values)]
