"""The tower's practice and test."""

from collections.abc import Iterator
from functools import reduce

from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import Outcome, make_item
from halfsplit_engine.instruments.plugin import Stage
from halfsplit_engine.instruments.shared.knowledge import Effect, KnowledgeAssessment, effect
from halfsplit_engine.instruments.tower.attempt import Attempt, scored_moves
from halfsplit_engine.instruments.tower.board import Position, parse_position
from halfsplit_engine.instruments.tower.content import TowerContent
from halfsplit_engine.instruments.tower.model import TowerModel
from halfsplit_engine.kst.mixture import Mixture
from halfsplit_engine.kst.solution_process import Planning
from halfsplit_engine.kst.trials import Trial


class Practice(Stage):
    def __init__(self, content: TowerContent) -> None:
        self._attempts = {
            f"practice-{number}": Attempt(
                parse_position(problem.start), parse_position(problem.goal), content.violation_limit
            )
            for number, problem in enumerate(content.practice, start=1)
        }

    def present(self) -> Shown | None:
        for item_id, attempt in self._attempts.items():
            if attempt.ending is None:
                return Shown(item=make_item(item_id, "practice", tower=attempt.view()))
        return None

    def judge(self, entry: LoggedStep) -> Outcome:
        return self._attempts[entry.shown.item.id].play(entry.step)

    def skip(self, entry: LoggedStep) -> None:
        self._attempts[entry.shown.item.id].skip(entry.step)

    def solved(self) -> list[bool]:
        return [
            attempt.ending == "solved"
            for attempt in self._attempts.values()
            if attempt.ending is not None and attempt.skip_reason != "disturbed"
        ]


class Test(Stage):
    """The policy picks a problem; each move on it then updates the likelihood."""

    def __init__(
        self, model: TowerModel, assessment: KnowledgeAssessment, planning: Planning
    ) -> None:
        self.model = model
        self.assessment = assessment
        self.planning = planning
        self.attempts: list[Attempt] = []
        self._moves_scored = 0
        self._belief_before_attempt = assessment.belief
        self._effects: list[Effect] = []

    def present(self) -> Shown | None:
        if (attempt := self._open_attempt()) is None:
            self._note_effect()
            if (item := self.assessment.choose()) is None:
                return None
            attempt = self._new_attempt(self.model.starts[item])
        item_id = self.model.ids[self.model.process.item[attempt.start]]
        return Shown(item=make_item(item_id, "test", tower=attempt.view()))

    def judge(self, entry: LoggedStep) -> Outcome:
        outcome = self._attempt_of(entry).play(entry.step)
        self._score()
        return outcome

    def skip(self, entry: LoggedStep) -> None:
        self._attempt_of(entry).skip(entry.step)
        if entry.step.skip == "disturbed":
            self.assessment.belief = self._belief_before_attempt
        self._score()

    def interrupt(self, entry: LoggedStep) -> None:
        self._attempt_of(entry).interrupt(entry.step)

    def effects(self) -> Iterator[Effect]:
        """Of each attempt. A rebuilt session works them out only now, so a rebuild is quick."""
        if len(self._effects) == len(self.attempts):
            yield from self._effects
            return
        policy = self.assessment.policy
        belief = policy.start()
        for item, attempt in zip(self.assessment.asked, self.attempts, strict=True):
            before, belief = belief, reduce(Mixture.updated, self.trials(attempt), belief)
            yield effect(policy, item, before, belief)

    def trials(self, attempt: Attempt, since: int = 0) -> list[Trial]:
        return [
            self.model.trial(attempt.start, *move)
            for move in scored_moves(attempt.start, attempt)[since:]
        ]

    def _note_effect(self) -> None:
        """Of the attempt that has just ended, while both its beliefs are at hand."""
        if len(self._effects) == len(self.attempts) - 1:
            now, before = self.assessment, self._belief_before_attempt
            self._effects.append(effect(now.policy, now.asked[-1], before, now.belief))

    def _open_attempt(self) -> Attempt | None:
        return self.attempts[-1] if self.attempts and self.attempts[-1].ending is None else None

    def _new_attempt(self, start: Position) -> Attempt:
        return Attempt(start, self.model.space.goal, self.model.content.violation_limit)

    def _attempt_of(self, entry: LoggedStep) -> Attempt:
        if self._open_attempt() is None:
            start = parse_position(entry.shown.item.id)
            self.assessment.ask(self.model.process.item[start])
            self.attempts.append(self._new_attempt(start))
            self._moves_scored = 0
            self._belief_before_attempt = self.assessment.belief
        return self.attempts[-1]

    def _score(self) -> None:
        for trial in self.trials(self.attempts[-1], since=self._moves_scored):
            self.assessment.observe(trial)
            self._moves_scored += 1
