"""A quiz's time, as the steps of its log tell it."""

from dataclasses import dataclass

from halfsplit_engine.contract.service import LoggedStep

_LONGEST_COUNTDOWN_MS = 86_400_000


@dataclass
class Clock:
    limit_seconds: float | None
    grace_ms: float
    used_ms: float = 0

    def note(self, entry: LoggedStep) -> None:
        self.used_ms = max(self.used_ms, entry.server_ms)
        self.limit_seconds = entry.time_limit_seconds or self.limit_seconds

    @property
    def _left_ms(self) -> float:
        return 1000 * (self.limit_seconds or float("inf")) - self.used_ms

    @property
    def countdown_ms(self) -> float | None:
        return self._left_ms if self._left_ms <= _LONGEST_COUNTDOWN_MS else None

    @property
    def is_up(self) -> bool:
        return self._left_ms <= 0

    @property
    def is_too_late(self) -> bool:
        """Even for an answer that was on its way."""
        return self._left_ms <= -self.grace_ms
