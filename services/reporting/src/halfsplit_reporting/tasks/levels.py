"""Conditions in words."""

from halfsplit_reporting.wording import Wording


def level_name(level: float, say: Wording) -> str:
    named = f"levels.{round(level)}"
    return say(named) if named in say else say("level", count=round(level))
