"""Giving out blocks, and judging their trials from the raw responses."""

from dataclasses import dataclass, field

import numpy as np

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.tasks import (
    DeviceCheck,
    TaskBlock,
    TaskDisplay,
    TaskTrial,
    TrialResponse,
    TrialVerdict,
)
from halfsplit_engine.contract.service import Shown
from halfsplit_engine.contract.steps import Phase, make_item
from halfsplit_engine.instruments.tasks.task import BlockKey, Demand, Order, Response, Task

_FEEDBACK = TaskDisplay(name="feedback", duration_ms=1000)


@dataclass(frozen=True)
class Judged:
    sent: TrialResponse
    response: Response  # None if it came too late
    demand: Demand
    verdict: TrialVerdict


@dataclass
class OpenBlock:
    task: Task
    shown: Shown
    trials: list[Judged] = field(default_factory=list)
    void: int = 0  # this many of its first trials are not scored

    def __post_init__(self) -> None:
        self.block = self.shown.item.body(TaskBlock)
        self.key = BlockKey.model_validate(self.shown.secret["key"])
        self.stimulus = next(each for each in self.block.displays if each.name == "stimulus")
        self._allowed_ms = response_window_ms(self.block) + self.task.content.limits.grace_ms

    @property
    def left(self) -> int:
        return len(self.block.trials) - len(self.trials)

    def as_it_stands(self) -> Shown:
        block = self.block.model_copy(update={"answered": len(self.trials), "check_device": False})
        item = self.shown.item.model_copy(update={"block": block})
        return self.shown.model_copy(update={"item": item})

    def check(self, sent: list[TrialResponse]) -> None:
        if len(sent) > self.left:
            detail = f"This block has {self.left} trials left, and `trials` holds {len(sent)}."
            raise Refused("too_many_trials", detail)
        for place, trial in enumerate(sent):
            if trial.response is None and trial.response_ms is not None:
                raise Refused("bad_trial", f"trials.{place} has a response time but no response.")
            if trial.response is not None and trial.response >= self.block.responses:
                detail = f"trials.{place}.response must be from 0 to {self.block.responses - 1}."
                raise Refused("bad_trial", detail)

    def judge(self, sent: TrialResponse) -> Judged:
        response = None if (sent.response_ms or 0) > self._allowed_ms else sent.response
        demand = self.task.demand(self.block, self.key, [each.response for each in self.trials])
        verdict: TrialVerdict = "correct" if response in demand.correct else "incorrect"
        if response is None and not self.task.withholding:
            verdict = "unanswered"
        self.trials.append(Judged(sent, response, demand, verdict))
        return self.trials[-1]


def response_window_ms(block: TaskBlock) -> float:
    open_displays = (display for display in block.displays if display.response != "ignored")
    return sum(np.inf if each.duration_ms is None else each.duration_ms for each in open_displays)


class Dealer:
    """What practice and test share: the screen, and the count that makes each block a fresh one."""

    def __init__(self, task: Task, seed: int) -> None:
        self.task = task
        self.seed = seed
        self.closed = 0
        self.begun = 0
        self.checks: list[DeviceCheck] = []
        self.check_due = True

    def showable(self, level: float) -> float:
        return self.task.showable(level, self.checks[-1].frame_ms) if self.checks else level

    def deal(
        self,
        phase: Phase,
        level: float,
        length: int,
        *,
        repeat: int,
        progress: float,
        announce: bool,
    ) -> Shown:
        level = self.showable(level)
        rng = np.random.default_rng([self.seed, self.closed, 2])
        dealt = self.task.deal(Order(level, length, rng, self.seed, self.begun, repeat))
        displays = self.task.displays(level)
        always_feedback = any(display.name == "feedback" for display in displays)
        if phase == "practice" and not always_feedback:
            displays = [*displays, _FEEDBACK]
        keeps_key = phase == "practice" or always_feedback
        block = TaskBlock(
            trials=dealt.trials if keeps_key else list(map(_without_key, dealt.trials)),
            displays=displays,
            responses=dealt.responses,
            back=dealt.back,
            progress=round(progress, 3),
            announce=announce or self.task.announces_blocks,
            instructions=(announce and self.task.content.instructions) or None,
            check_device=self.check_due,
        )
        key = BlockKey(level=level, better=dealt.better)
        item = make_item(f"block-{self.closed + 1}", phase, block=block)
        return Shown(item=item, secret={"key": key.model_dump()})


def _without_key(trial: TaskTrial) -> TaskTrial:
    return TaskTrial(symbols=trial.symbols, probe=trial.probe)
