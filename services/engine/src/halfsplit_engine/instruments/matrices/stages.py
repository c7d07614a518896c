"""The matrices test's practice and test."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Literal

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.matrices import ErrorType, MatricesItem, MatricesOutcome
from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import (
    Outcome,
    Phase,
    SkipReason,
    Step,
    make_item,
    make_outcome,
)
from halfsplit_engine.instruments.matrices.generator.clones import draw_clone
from halfsplit_engine.instruments.matrices.model import MatricesModel
from halfsplit_engine.instruments.matrices.templates import TEMPLATES
from halfsplit_engine.instruments.plugin import Stage
from halfsplit_engine.instruments.shared.knowledge import KnowledgeAssessment
from halfsplit_engine.kst.trials import Trial

# Practice is not scored and its items are the slowest to draw, so people share a few drawings.
PRACTICE_DRAWINGS = 8


def show_clone(template_id: str, phase: Phase, seed: str) -> Shown:
    clone = draw_clone(TEMPLATES[template_id], Random(f"{seed}/{template_id}"))
    item = make_item(template_id, phase, matrices=clone.item)
    return Shown(item=item, secret={"key": clone.key, "errors": clone.errors})


_show_kept = lru_cache(32 * PRACTICE_DRAWINGS)(show_clone)


@dataclass
class Attempt:
    """One item, judged by the key that was logged with it."""

    id: str
    item: MatricesItem
    key: int
    errors: list[ErrorType | None]
    choice: int | None = None
    skip_reason: SkipReason | None = None
    elapsed_ms: float = 0
    interrupted: bool = False

    @classmethod
    def of(cls, shown: Shown) -> "Attempt":
        return cls(shown.item.id, shown.item.body(MatricesItem), **shown.secret)

    @property
    def verdict(self) -> Literal["correct", "incorrect", "unanswered"]:
        if self.choice is None:
            return "unanswered"
        return "correct" if self.choice == self.key else "incorrect"

    @property
    def solved(self) -> bool | None:
        """None if the attempt is not scored."""
        scored = self.choice is not None or self.skip_reason == "unable"
        return self.choice == self.key if scored else None


def read_choice(step: Step, item: MatricesItem) -> int:
    choice = step.answer("choice", int)
    count = len(item.options)
    if choice >= count:
        raise Refused("no_such_option", f"choice: this item has options 0 to {count - 1}.")
    return choice


class Practice(Stage):
    """One round of the practice items, each with feedback."""

    def __init__(
        self, ids: Sequence[str], seed: str, when: Callable[[], bool] = lambda: True
    ) -> None:
        self._ids = ids
        self._seed = seed
        self._when = when
        self.attempts: list[Attempt] = []

    def present(self) -> Shown | None:
        if len(self.attempts) == len(self._ids) or not self._when():
            return None
        return _show_kept(self._ids[len(self.attempts)], "practice", self._seed)

    def judge(self, entry: LoggedStep) -> Outcome:
        attempt = Attempt.of(entry.shown)
        attempt.choice = read_choice(entry.step, attempt.item)
        self.attempts.append(attempt)
        return make_outcome(attempt.verdict, matrices=MatricesOutcome(key=attempt.key))

    def skip(self, entry: LoggedStep) -> None:
        self.attempts.append(Attempt.of(entry.shown))
        self.attempts[-1].skip_reason = entry.step.skip

    def solved(self) -> list[bool]:
        return [attempt.solved for attempt in self.attempts if attempt.solved is not None]

    def failed_a_single_figure(self) -> bool:
        return any(each.item.layout == "single" and each.solved is False for each in self.attempts)


class Test(Stage):
    def __init__(self, model: MatricesModel, assessment: KnowledgeAssessment) -> None:
        self.model = model
        self.assessment = assessment
        self.attempts: list[Attempt] = []

    def present(self) -> Shown | None:
        if (item := self.assessment.choose()) is None:
            return None
        return show_clone(self.model.ids[item], "test", f"{self.assessment.seed}/test")

    def judge(self, entry: LoggedStep) -> Outcome:
        choice = read_choice(entry.step, entry.shown.item.body(MatricesItem))
        attempt = self._attempt_of(entry)
        attempt.choice = choice
        self._score(attempt)
        return Outcome(verdict="recorded")

    def skip(self, entry: LoggedStep) -> None:
        attempt = self._attempt_of(entry)
        attempt.skip_reason = entry.step.skip
        self._score(attempt)

    def interrupt(self, entry: LoggedStep) -> None:
        self._attempt_of(entry).interrupted |= entry.step.event is not None

    def _attempt_of(self, entry: LoggedStep) -> Attempt:
        if not self.attempts or self.attempts[-1].id != entry.shown.item.id:
            self.assessment.ask(self.model.ids.index(entry.shown.item.id))
            self.attempts.append(Attempt.of(entry.shown))
        attempt = self.attempts[-1]
        # After a reload the device may count from zero again.
        attempt.elapsed_ms = max(attempt.elapsed_ms, entry.step.elapsed_ms)
        return attempt

    def _score(self, attempt: Attempt) -> None:
        if attempt.solved is not None:
            self.assessment.observe(Trial(self.assessment.asked[-1], attempt.solved))
