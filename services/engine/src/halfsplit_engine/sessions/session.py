"""What all instruments share: moving through stages, and the examiner's controls."""

from collections import Counter
from collections.abc import Iterable

from halfsplit_engine.contract.definitions import Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.results import Flag, SessionResult, Severity
from halfsplit_engine.contract.scores import MainScore, Measurement
from halfsplit_engine.contract.service import Doubt, LoggedStep, Shown, leaves_open
from halfsplit_engine.contract.steps import Outcome, StopReason
from halfsplit_engine.instruments.plugin import Form


class Session:
    def __init__(self, form: Form, setup: Setup, history: Iterable[LoggedStep] = ()) -> None:
        self.run = form.begin(setup)
        self._tutorial = setup.tutorial
        self._last: LoggedStep | None = None
        self._stopped = False
        self._stopped_because: StopReason | None = None  # only if that cut the test short
        self._test_has_appeared = False
        self._item_has_appeared = False  # the one that is open now
        self._events: Counter[str] = Counter()
        self._inputs: set[str] = set()
        self._doubts: set[Doubt] | None = None  # unless a step was taken offline
        for entry in history:
            self.apply(entry)

    def apply(self, entry: LoggedStep, unsupervised: bool = False) -> Outcome:
        if self._stopped:
            raise Refused("session_ended", "The session was stopped and takes no more steps.")
        stage, step = self.run.stages[entry.shown.stage], entry.step
        in_test = entry.shown.item.phase == "test" and not stage.optional
        # The server is one item ahead of the screen.
        appeared = self._item_has_appeared or not (entry.unseen or step.unseen)
        self._test_has_appeared |= in_test and appeared
        if step.skip is not None:
            if unsupervised and stage.skip_needs_examiner:
                raise Refused("cannot_skip", "Only an examiner may skip. Send `dont_know`.")
            stage.skip(entry)
            outcome = Outcome(verdict="unanswered")
        elif step.stop is not None or step.event is not None:
            (stage.interrupt if appeared else stage.interrupt_between_items)(entry)
            self._stopped = step.stop is not None
            self._stopped_because = None if stage.optional else step.stop
            if step.event is not None and in_test and self._test_has_appeared:
                self._events[step.event] += 1
            outcome = Outcome(verdict="recorded")
        else:
            outcome = stage.judge(entry)
            if step.input is not None and in_test:
                self._inputs.add(step.input)
        self._item_has_appeared = appeared and leaves_open(step, outcome)
        if entry.offline is not None:
            self._doubts = {*(self._doubts or ()), *entry.offline}
        self._last = entry
        return outcome

    def present(self) -> Shown | None:
        """The item to show now, or None when the session has ended."""
        if self._stopped:
            return None
        last = self._last
        for index in range(last.shown.stage if last else 0, len(self.run.stages)):
            stage = self.run.stages[index]
            if last and last.step.event is not None and index == last.shown.stage:
                shown = stage.show_again(last)
            else:
                shown = stage.present()
            if shown is not None:
                return shown.model_copy(update={"stage": index})
        return None

    def has_result(self, presented: Shown | None) -> bool:
        return presented is None or self.run.stages[presented.stage].optional

    def rescored(self) -> SessionResult:
        """Of a log that ended under another definition, whatever this one would ask next."""
        self.run.log_has_ended = True
        return self.result()

    def result(self) -> SessionResult:
        findings = self.run.findings()
        has_ended = self.run.log_has_ended or self.has_result(self.present())
        complete = has_ended and self._stopped_because is None
        flags = [*findings.flags, *self._conduct_flags()]
        severities = Counter(flag.severity for flag in flags)

        def judged(found: Measurement) -> MainScore:
            return MainScore(
                **dict(found) | ({} if complete else {"at_most": None}),
                usable=complete and not severities["invalid"],
                cautions=severities["caution"],
            )

        return SessionResult(
            counts=findings.counts,
            result=findings.result.model_dump(mode="json"),
            flags=flags,
            complete=complete,
            stopped_because=self._stopped_because,
            inputs=sorted(self._inputs),
            score=findings.score and judged(findings.score),
            speed=findings.speed and judged(findings.speed),
            alerts=self.run.alerts,
        )

    def _conduct_flags(self) -> list[Flag]:
        flags = [
            Flag(code=code, severity="note", values={"count": self._events[event]})
            for event, code in (("interruption", "interrupted"), ("pause", "paused"))
            if self._events[event]
        ]
        if not self._tutorial and self.run.has_tutorial:
            flags.append(Flag(code="no_tutorial", severity="note"))
        if self._doubts is not None:
            flags.append(Flag(code="offline", severity="note"))
        for doubt in sorted(self._doubts or ()):
            # Two devices answered the same items, and nothing tells which is the person's.
            severity: Severity = "invalid" if doubt == "elsewhere" else "caution"
            flags.append(Flag(code=f"offline_{doubt}", severity=severity))
        return flags
