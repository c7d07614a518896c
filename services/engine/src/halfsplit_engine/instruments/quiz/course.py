"""How a quiz went, and what an exam makes of the questions that were never reached."""

from dataclasses import dataclass, replace
from typing import Self

from halfsplit_engine.adaptive import Assessment, never
from halfsplit_engine.contract.instruments.quiz.results import QuestionRecord
from halfsplit_engine.instruments.quiz.plan import Plan
from halfsplit_engine.irt.estimation import Ability, Answer


@dataclass(frozen=True)
class Course:
    plan: Plan
    ability: Ability
    asked: list[int]
    records: list[QuestionRecord]
    ending: str | None
    unreached: tuple[int, ...] | None = None  # the last items of `ability`

    @property
    def dropped(self) -> int:
        """Questions that had their turn, and have since been taken out of the mark."""
        return sum(bool(it.dropped) and it.verdict != "unanswered" for it in self.records)

    @property
    def fewest(self) -> int:
        """The answers that a pass needs."""
        return min(self.plan.settings.min_length - self.dropped, self.plan.length)

    def marked_in_full(self) -> Self:
        """As if the pupil had gone on to the full length with wrong answers.

        No rule stops it sooner, since a pupil who did go on might have been asked more.
        """
        rest = Assessment(replace(self.plan.policy(), stop=never), self.plan.seed)
        rest.belief, rest.asked = self.ability, [*self.asked]
        longest = self.plan.settings.max_length - self.dropped
        while len(rest.asked) < longest and (item := rest.choose()) is not None:
            rest.ask(item)
            rest.observe(Answer(item, 0))
        return replace(self, ability=rest.belief, unreached=tuple(rest.asked[len(self.asked) :]))
