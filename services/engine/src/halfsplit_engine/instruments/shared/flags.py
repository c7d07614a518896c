"""Flags that instruments raise in the same way."""

from halfsplit_engine.contract.results import Flag, Severity


def counted_flag(code: str, severity: Severity, count: int, at_least: float = 1) -> list[Flag]:
    return [Flag(code=code, severity=severity, values={"count": count})] * (count >= at_least)
