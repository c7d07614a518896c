"""The part of training that is particular to an instrument."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from halfsplit_engine.contract.base import JsonObject, Language, Schema
from halfsplit_engine.contract.instruments.training import Trained
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Outcome, Step
from halfsplit_engine.kst.structure import State


class Exercise(ABC):
    """One variant of an item, over all the tries at it.

    A level is the number of hints earned. One above `hint_count` is the worked solution.
    """

    hint_count: int
    secret: JsonObject  # logged with it, so that `Subject.resume` can take it up

    @abstractmethod
    def view(self, level: int) -> Schema:
        """The instrument's own item content."""

    @abstractmethod
    def help(self, level: int) -> Schema:
        """From level 1."""

    @abstractmethod
    def answer(self, step: Step, level: int) -> Outcome:
        """The outcome of a wrong answer must not hold the key."""

    def restart(self) -> None:  # noqa: B027 - most tries are one step, and leave nothing behind
        """Called with each new level."""


class Subject(ABC):
    name: ClassVar[Trained]
    has_variants: ClassVar[bool] = True
    title: str | None = None
    ids: Sequence[str]

    @abstractmethod
    def ready(self, state: State) -> list[int]:
        """The outer fringe, easiest first."""

    @abstractmethod
    def describe(self, item: int) -> dict[str, Any]:
        """Its own fields of a `PlanItem`."""

    @abstractmethod
    def draw(self, item: int, turn: int, seed: str, language: Language) -> Exercise:
        """A fresh variant. `turn` counts those of this item that the plan has already given."""

    @abstractmethod
    def resume(self, shown: Shown, language: Language) -> Exercise:
        """The exercise as it was first shown, from the log."""

    @abstractmethod
    def simulated_answer(self, shown: Shown, right: bool) -> dict[str, Any]:
        """The action of a step."""
