"""The training loop: a problem, hints after errors or on request, and then a worked solution."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.training import (
    SUCCESSES_TO_LEARN,
    Coaching,
    Cue,
    PlanItem,
    PlanProgress,
    PlanStanding,
    ProblemEnding,
    Standing,
    Tally,
    TrainingRecord,
)
from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import Item, Outcome
from halfsplit_engine.instruments.plugin import Stage
from halfsplit_engine.instruments.training.subject import Exercise, Subject

_ITEMS_IN_TURN = 3  # so that a solution is not simply repeated from a moment ago
_SETBACKS_BEFORE_REST = 3  # an item that will not come gives way to others


@dataclass
class _Work:
    id: str
    exercise: Exercise
    hints_asked: int = 0
    errors: int = 0

    @property
    def level(self) -> int:
        return self.hints_asked + self.errors

    @property
    def is_worked(self) -> bool:
        return self.level > self.exercise.hint_count


class TrainingLoop(Stage):
    def __init__(self, subject: Subject, progress: PlanProgress, setup: Setup) -> None:
        if strange := {*progress.known, *progress.learned, *progress.tallies} - set(subject.ids):
            raise Refused("bad_option", f"options: this form has no item {min(strange)}.")
        self._subject, self._before, self._setup = subject, progress, setup
        self._learned = list(progress.learned)
        self._tallies = dict(progress.tallies)
        self._records: list[TrainingRecord] = []
        self._open: _Work | None = None
        self._cue: Cue = "start"

    def present(self) -> Shown | None:
        if self._open is not None:
            return self._show(self._open)
        if (item := self._choose()) is None:
            return None
        seed, language = f"{self._setup.seed}/training/{len(self._records)}", self._setup.language
        exercise = self._subject.draw(item, self._tally(item).problems, seed, language)
        return self._show(_Work(self._subject.ids[item], exercise))

    def judge(self, entry: LoggedStep) -> Outcome:
        work, outcome = self._work(entry), Outcome(verdict="recorded")
        if work.is_worked:
            entry.step.answer("proceed", bool)
            self._close(work, "shown")
        elif entry.step.actions() == ["hint"]:
            work.hints_asked += 1
            self._help(work, "asked")
        else:
            outcome = work.exercise.answer(entry.step, work.level)
            if outcome.verdict == "incorrect":
                work.errors += 1
                self._help(work, "error")
            elif outcome.verdict == "correct":
                self._close(work, "helped" if work.level else "unaided")
        return outcome

    def skip(self, entry: LoggedStep) -> None:
        work = self._work(entry)
        if entry.step.skip == "unable":
            self._update(work.id, streak=0)
        self._leave(work)

    def interrupt(self, entry: LoggedStep) -> None:
        if entry.step.stop is not None and self._open is not None:
            self._leave(self._open)

    def interrupt_between_items(self, entry: LoggedStep) -> None:
        """A problem that is about to come up again, with help, has been seen already."""
        self.interrupt(entry)

    def standing(self) -> PlanStanding:
        subject = self._subject
        standings: dict[str, Standing] = {subject.ids[item]: "ready" for item in self._ready()}
        standings |= dict.fromkeys(self._before.known, "known")
        standings |= dict.fromkeys(self._learned, "learned")
        items = [
            PlanItem(
                id=name,
                number=at + 1,
                standing=standings.get(name, "later"),
                **subject.describe(at),
            )
            for at, name in enumerate(subject.ids)
        ]
        now = {"learned": list(self._learned), "tallies": dict(self._tallies)}
        return PlanStanding(
            trained=subject.name,
            title=subject.title,
            items=items,
            progress=self._before.model_copy(update=now),
            records=self._records,
        )

    def _ready(self) -> list[int]:
        held = {*self._before.known, *self._learned}
        return self._subject.ready(np.array([name in held for name in self._subject.ids]))

    def _tally(self, item: int) -> Tally:
        return self._tallies.get(self._subject.ids[item], Tally())

    def _choose(self) -> int | None:
        if len(self._records) >= self._before.length:
            return None
        ready = self._ready()
        if not self._subject.has_variants:
            seen = {record.id for record in self._records}
            ready = [item for item in ready if self._subject.ids[item] not in seen]

        def rank(item: int) -> tuple[int, bool]:
            tally = self._tally(item)
            return (tally.problems - tally.unaided) // _SETBACKS_BEFORE_REST, not tally.problems

        in_turn = sorted(ready, key=rank)[:_ITEMS_IN_TURN]
        return min(in_turn, key=lambda item: self._tally(item).last_turn, default=None)

    def _show(self, work: _Work) -> Shown:
        kind, exercise = self._subject.name, work.exercise
        earned: dict[str, Any] = {kind: exercise.help(work.level)} if work.level else {}
        coaching = Coaching(
            number=len(self._records) + 1,
            length=self._before.length,
            cue=self._cue,
            hints_left=max(0, exercise.hint_count - work.level),
            worked=work.is_worked,
            **earned,
        )
        content: dict[str, Any] = {kind: exercise.view(work.level), "training": coaching}
        item = Item(id=work.id, kind=kind, phase="practice", **content)
        return Shown(item=item, secret=exercise.secret)

    def _work(self, entry: LoggedStep) -> _Work:
        if self._open is None:
            name = entry.shown.item.id
            self._open = _Work(name, self._subject.resume(entry.shown, self._setup.language))
            turn = 1 + sum(tally.problems for tally in self._tallies.values())
            problems = self._tallies.setdefault(name, Tally()).problems + 1
            self._update(name, problems=problems, last_turn=turn)
        return self._open

    def _update(self, name: str, **changes: int) -> None:
        self._tallies[name] = self._tallies[name].model_copy(update=changes)

    def _help(self, work: _Work, cue: Cue) -> None:
        self._cue = cue
        self._update(work.id, streak=0)
        work.exercise.restart()

    def _leave(self, work: _Work) -> None:
        self._close(work, "shown" if work.is_worked else "left")

    def _close(self, work: _Work, ending: ProblemEnding) -> None:
        if ending == "unaided":
            tally = self._tallies[work.id]
            self._update(work.id, unaided=tally.unaided + 1, streak=tally.streak + 1)
        if learned := self._tallies[work.id].streak >= SUCCESSES_TO_LEARN:
            self._learned.append(work.id)
        self._records.append(
            TrainingRecord(
                id=work.id,
                ending=ending,
                hints_asked=work.hints_asked,
                errors=work.errors,
                learned=learned,
            )
        )
        self._open, self._cue = None, "learned" if learned else ending
