"""What every part of a report is written from."""

from dataclasses import dataclass
from math import ceil
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.results import Flag, Severity
from halfsplit_reporting.schemas import ReportRequest
from halfsplit_reporting.wording import Wording

Result = TypeVar("Result", bound=BaseModel)

_GRAVEST_FIRST = ("invalid", "caution", "note")


@dataclass(frozen=True)
class Context:
    request: ReportRequest
    say: Wording

    def result(self, schema: type[Result]) -> Result:
        try:
            return schema.model_validate(self.request.outcome.result)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, ("outcome", "result", *first["loc"])))
            raise Refused("invalid_result", f"{place}: {first['msg']}") from error

    @property
    def partial(self) -> bool:
        return not self.request.outcome.complete or self.request.session.status != "completed"

    @property
    def valid(self) -> bool:
        """Whether an estimate may be shown as a finding."""
        return all(flag.severity != "invalid" for flag in self.request.outcome.flags)

    @property
    def is_finding(self) -> bool:
        """Whether it may be summed up, and set beside norms or other results."""
        return self.valid and not self.partial

    @property
    def near_chance(self) -> bool:
        return any(flag.code == "near_chance" for flag in self.request.outcome.flags)

    def provisional(self, caption: str) -> str:
        """Marked as such if the test is unfinished."""
        return self.say("provisional", caption=caption) if self.partial else caption

    def _delivery_flags(self) -> list[Flag]:
        session = self.request.session
        counts: list[tuple[str, Severity, int]] = [
            ("outage", "note", ceil(session.credited_seconds / 60)),
            ("late_counted", "note", session.late_counted),
            ("late_not_counted", "caution", session.late_not_counted),
        ]
        return [
            Flag(code=code, severity=severity, values={"count": count})
            for code, severity, count in counts
            if count > 0
        ]

    @property
    def flags(self) -> list[Flag]:
        """The engine's flags, and those that follow from the session's facts."""
        session, outcome = self.request.session, self.request.outcome
        flags = []
        if session.withdrew and self.partial:
            flags.append(Flag(code="withdrew", severity="caution"))
        elif outcome.stopped_because or session.status == "stopped":
            reason = outcome.stopped_because or "other"
            flags.append(Flag(code="stopped", severity="caution", values={"reason": reason}))
        elif self.partial:
            flags.append(Flag(code="running", severity="caution"))
        flags += self._delivery_flags()
        if session.at_home:
            flags.append(Flag(code="at_home", severity="caution"))
        flags += [Flag(code=f"shown_{each}", severity="note") for each in session.accommodations]
        revision = self.request.revision
        if revision.number < revision.latest:
            values: dict[str, int | float | str] = {"latest": revision.latest}
            flags.append(Flag(code="superseded", severity="caution", values=values))
        if revision.earlier_rules:
            flags.append(Flag(code="earlier_rules", severity="caution"))
        if not session.form_suits_age:
            flags.append(Flag(code="form_unsuited", severity="caution"))
        if training := self.request.training:
            days = {"first": training.first.isoformat(), "last": training.last.isoformat()}
            flags.append(
                Flag(
                    code="trained", severity="caution", values={"count": training.sessions, **days}
                )
            )
        flags += outcome.flags
        return sorted(flags, key=lambda flag: _GRAVEST_FIRST.index(flag.severity))
