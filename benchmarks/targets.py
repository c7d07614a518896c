"""Judges speed targets, so that a miss shows in a benchmark's exit code."""

import sys

_missed: list[str] = []


def judge(figures: str, target: str, is_met: bool) -> None:
    print(f"{figures}. Target {target}: {'met' if is_met else 'missed'}", flush=True)
    if not is_met:
        _missed.append(figures)


def judge_gain(figures: str, gain: float, least: float) -> None:
    judge(f"{figures}; {gain:,.2f}x", f"{least:,}x", gain >= least)


def conclude() -> None:
    sys.exit(f"Targets missed: {len(_missed)}." if _missed else 0)
