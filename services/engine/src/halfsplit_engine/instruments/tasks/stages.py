"""Practice, test and rating, the same for every task."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from halfsplit_engine.adaptive import Assessment
from halfsplit_engine.conditions.model import Trial
from halfsplit_engine.conditions.policies import Design
from halfsplit_engine.conditions.posterior import Observation
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.tasks import (
    PLEASANTNESS_POINTS,
    DeviceCheck,
    Pleasantness,
    TrialRecord,
    TrialResponse,
)
from halfsplit_engine.contract.service import LoggedStep, Shown
from halfsplit_engine.contract.steps import Outcome, Step, make_item
from halfsplit_engine.instruments.plugin import Stage
from halfsplit_engine.instruments.tasks.blocks import Dealer, Judged, OpenBlock
from halfsplit_engine.instruments.tasks.content import PracticeBlock
from halfsplit_engine.instruments.tasks.records import Taken, trial_records


class BlockStage(Stage):
    """A block's trials may come in one step or in several, so that none waits on the device."""

    def __init__(self, dealer: Dealer) -> None:
        self.dealer = dealer
        self.open: OpenBlock | None = None
        self.announce = True

    @abstractmethod
    def next_block(self) -> Shown | None: ...

    @abstractmethod
    def take(self, block: OpenBlock, trial: Judged, step: Step) -> None: ...

    @abstractmethod
    def finish(self, block: OpenBlock) -> None:
        """The block has used up its place in the design."""

    def void(self, block: OpenBlock) -> None:
        """Its trials so far are not to be scored."""

    def present(self) -> Shown | None:
        return self.open.as_it_stands() if self.open else self.next_block()

    def show_again(self, entry: LoggedStep) -> Shown | None:
        return self.present()

    def judge(self, entry: LoggedStep) -> Outcome:
        if (check := getattr(entry.step, "device", None)) is not None:
            return self._note_device(check)
        sent = entry.step.answer("trials", list)
        block = self.open or OpenBlock(self.dealer.task, entry.shown)
        block.check(sent)
        self.open, self.dealer.check_due = block, False
        for trial in sent:
            self.take(block, block.judge(trial), entry.step)
        if block.left:
            return Outcome(verdict="in_progress")
        self.finish(block)
        self._close(announce=False)
        return Outcome(verdict="recorded")

    def skip(self, entry: LoggedStep) -> None:
        block = self.open = self.open or OpenBlock(self.dealer.task, entry.shown)
        if entry.step.skip == "disturbed":
            self.void(block)
        while block.left:
            self.take(block, block.judge(TrialResponse(response=None)), entry.step)
        self.finish(block)
        self._close(announce=True)

    def interrupt(self, entry: LoggedStep) -> None:
        """Even a block with no answer yet is replaced, since its start may have been seen."""
        if entry.step.event in ("pause", "interruption"):
            if self.open:
                self.void(self.open)
            self._close(announce=True)
            # After a reload the screen may be another one.
            self.dealer.check_due |= entry.step.event == "interruption"

    def interrupt_between_items(self, entry: LoggedStep) -> None:
        """No trial is voided, but the next block must not begin unannounced."""
        self.interrupt(entry)

    def _note_device(self, check: DeviceCheck) -> Outcome:
        if not self.dealer.check_due:
            raise Refused("device_not_asked", "Send `device` only when `check_device` is true.")
        self.dealer.checks.append(check)
        self.dealer.check_due = False
        self._close(announce=True)
        return Outcome(verdict="recorded")

    def _close(self, *, announce: bool) -> None:
        self.dealer.closed += 1
        self.dealer.begun += self.open is not None
        self.open, self.announce = None, announce


class Practice(BlockStage):
    def __init__(self, dealer: Dealer, plan: list[PracticeBlock]) -> None:
        super().__init__(dealer)
        self._plan = plan
        self._done = 0
        self.solved: list[bool] = []

    def next_block(self) -> Shown | None:
        if self._done == len(self._plan):
            return None
        planned = self._plan[self._done]
        return self.dealer.deal(
            "practice",
            planned.level,
            planned.length,
            repeat=self._plan[: self._done].count(planned),
            progress=self._done / len(self._plan),
            announce=self.announce,
        )

    def take(self, block: OpenBlock, trial: Judged, step: Step) -> None:
        # Doing nothing is right on many trials, and shows no understanding.
        if step.skip != "disturbed" and None not in trial.demand.correct:
            self.solved.append(trial.verdict == "correct")

    def finish(self, block: OpenBlock) -> None:
        self._done += 1


@dataclass
class Tally:
    void_blocks: int = 0
    unable: int = 0
    disturbed: int = 0
    mistimed: int = 0


class Test(BlockStage):
    """The policy picks a block's level; each of its trials then updates the posterior."""

    def __init__(self, dealer: Dealer, design: Callable[[], Design]) -> None:
        super().__init__(dealer)
        self._make_design = design
        self._checks_seen = 0
        self._design = design()
        self.assessment = Assessment(self._design.policy(), dealer.seed)
        self.taken: list[Taken] = []
        self.tally = Tally()
        self.stopped = False
        self._before_block = self.assessment.belief

    @property
    def design(self) -> Design:
        """Its levels follow the screen, and keep their places in the list."""
        if self._checks_seen != len(self.dealer.checks):
            self._checks_seen, self._design = len(self.dealer.checks), self._make_design()
            self.assessment.policy = self._design.policy()
        return self._design

    def next_block(self) -> Shown | None:
        design, asked = self.design, self.assessment.asked
        if (chosen := self.assessment.choose()) is None:
            return None
        given = design.length_of(asked)
        shown = self.dealer.deal(
            "test",
            design.conditions.levels[chosen],
            design.length_of([chosen]),
            repeat=asked.count(chosen),
            progress=given / design.longest,
            announce=self.announce,
        )
        why = {"condition": chosen, "reason": design.reason(self.assessment.belief, asked)}
        return shown.model_copy(update={"secret": shown.secret | why})

    def skip(self, entry: LoggedStep) -> None:
        self.tally.unable += entry.step.skip == "unable"
        self.tally.disturbed += entry.step.skip == "disturbed"
        super().skip(entry)

    def interrupt(self, entry: LoggedStep) -> None:
        self.stopped = entry.step.stop is not None
        was_open = self.open is not None
        super().interrupt(entry)
        self.tally.void_blocks += was_open and self.open is None

    def take(self, block: OpenBlock, trial: Judged, step: Step) -> None:
        sent, demand, planned = trial.sent, trial.demand, block.key.level
        level: float | None = planned
        if sent.stimulus_ms is not None:
            level = self.dealer.task.observed_level(planned, sent.stimulus_ms)
        self.tally.mistimed += level is None
        observation, skipped = None, step.skip is not None
        if level is not None and demand.scores is not None and step.skip != "disturbed":
            scored = Trial(level, demand.target, demand.guess)
            observation = Observation(scored, trial.response in demand.scores, demand.chance)
            self.assessment.observe(observation)
        extrapolated = self.is_extrapolated(planned)
        self.taken.append(
            Taken(block, trial, level or planned, extrapolated, observation, skipped, step.input)
        )

    def records(self) -> list[TrialRecord]:
        return list(trial_records(self.taken, self.assessment.policy.start()))

    def stop_reason(self, log_has_ended: bool) -> str | None:
        reason = self.assessment.stop_reason()
        ran_out = log_has_ended and self.taken and not self.stopped
        return reason or ("earlier_rules" if ran_out else None)

    def is_extrapolated(self, level: float) -> bool:
        """The frame nearest to a calibrated level counts as that level."""
        curve = self._design.model.calibration.ability
        return not curve.covers(level) and level not in map(self.dealer.showable, curve.levels)

    def finish(self, block: OpenBlock) -> None:
        levels, place = self.design.conditions.levels, block.shown.secret["condition"]
        if levels[place : place + 1] != [block.key.level]:
            # The log was made under a definition with other levels.
            place = levels.index(min(levels, key=lambda level: abs(level - block.key.level)))
        self.assessment.ask(place)
        self._before_block = self.assessment.belief

    def void(self, block: OpenBlock) -> None:
        self.assessment.belief = self._before_block
        block.void = len(block.trials)


class Rating(Stage):
    optional = True

    def __init__(self) -> None:
        self.value: int | None = None
        self._done = False

    def present(self) -> Shown | None:
        scale = Pleasantness(points=PLEASANTNESS_POINTS)
        item = make_item("pleasantness", "test", pleasantness=scale)
        return None if self._done else Shown(item=item)

    def judge(self, entry: LoggedStep) -> Outcome:
        if not entry.step.proceed:
            choice = entry.step.answer("choice", int)
            if choice >= PLEASANTNESS_POINTS:
                detail = f"`choice` must be from 0 to {PLEASANTNESS_POINTS - 1}."
                raise Refused("bad_choice", detail)
            self.value = choice + 1
        self._done = True
        return Outcome(verdict="recorded")

    def skip(self, entry: LoggedStep) -> None:
        self._done = True
