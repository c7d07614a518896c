"""Pictures on a continuous scale."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil, floor
from xml.etree.ElementTree import Element

from halfsplit_reporting.charts.plots import estimate_on_axis
from halfsplit_reporting.charts.svg import (
    RULE,
    TEAL,
    WIDTH,
    Point,
    label,
    line,
    picture,
    shape,
)
from halfsplit_reporting.schemas import Picture

Show = Callable[[float], str]

_LEFT, _RIGHT, _TOP, _BOTTOM = 112, WIDTH - 16, 34, 160
_MOST_TICKS = 5


def _ticks(low: float, high: float, steps: Sequence[float] = (0.25, 0.5, 1, 2, 5)) -> list[float]:
    """Round numbers that reach past both ends."""
    step = next((each for each in steps if (high - low) / each <= _MOST_TICKS), steps[-1])
    return [step * count for count in range(floor(low / step), ceil(high / step) + 1)]


def ability_scale(
    estimate: float, interval: tuple[float, float], title: str, show: Show, alt: str
) -> Picture:
    low, high = interval
    ticks = _ticks(min(0, low), max(0, high + (high - low) / 2))
    return estimate_on_axis(estimate, interval, ticks, show, title, alt)


class _Frame:
    """Trials from left to right. Titles are x, then y."""

    def __init__(self, trials: int, ticks: Mapping[float, str], titles: tuple[str, str]) -> None:
        self._trials, self._low, self._high = trials, min(ticks), max(ticks)
        self.parts: list[Element] = [
            label(2, 10, titles[1]),
            label((_LEFT + _RIGHT) / 2, _BOTTOM + 38, titles[0], "middle"),
        ]
        for value, name in ticks.items():
            start, end = self.at(0, value), self.at(trials, value)
            self.parts += [line([start, end], RULE), label(_LEFT - 8, start[1], name, "end")]
        for trial in _ticks(0, trials, (1, 2, 5, 10, 20, 25, 50, 100)):
            if trial <= trials:
                self.parts.append(label(self.at(trial, 0)[0], _BOTTOM + 18, str(trial), "middle"))

    def at(self, trial: float, value: float) -> Point:
        height = (value - self._low) / (self._high - self._low)
        return _LEFT + trial / self._trials * (_RIGHT - _LEFT), _BOTTOM - height * (_BOTTOM - _TOP)

    def picture(self, alt: str, *drawn: Element) -> Picture:
        return picture(WIDTH, _BOTTOM + 50, [*self.parts, *drawn], alt)


def level_path(
    levels: Sequence[float], names: Mapping[float, str], titles: tuple[str, str], alt: str
) -> Picture:
    frame = _Frame(len(levels), names, titles)
    steps = [frame.at(trial + end, level) for trial, level in enumerate(levels) for end in (0, 1)]
    return frame.picture(alt, line(steps, TEAL, 2.5))


def estimate_path(
    estimates: Sequence[tuple[float, float]], show: Show, titles: tuple[str, str], alt: str
) -> Picture:
    """Each is an estimate and its margin."""
    ends = [value + side * margin for value, margin in estimates for side in (-1, 1)]
    ticks = _ticks(min(ends), max(ends))
    frame = _Frame(len(estimates), {tick: show(tick) for tick in ticks}, titles)
    lower, middle, upper = (
        [
            frame.at(trial, value + side * margin)
            for trial, (value, margin) in enumerate(estimates, 1)
        ]
        for side in (-1, 0, 1)
    )
    outline = " ".join(f"{x:.1f},{y:.1f}" for x, y in upper + lower[::-1])
    band = shape("polygon", points=outline, fill=TEAL, fill_opacity=0.17)
    return frame.picture(alt, band, line(middle, TEAL, 2.5))
