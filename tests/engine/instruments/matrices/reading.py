"""Reads a drawing back into what a person sees in it. Nothing here knows the generator."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

_T = np.linspace(0, 1, 7)[1:]
_CURVE = np.stack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3], axis=1)


@dataclass(frozen=True, eq=False)
class Part:
    centre: complex
    diameter: float
    direction: int  # 0 for an outline that looks the same when turned
    profile: np.ndarray  # the outline, with place, size and direction taken out


@lru_cache(maxsize=20_000)
def measure(subpath):
    points = []
    for command, text in re.findall(r"([MLCZ])([^MLCZ]*)", subpath):
        given = np.array(text.split(), dtype=float).view(complex)
        if command == "C":
            points.extend(_CURVE @ [points[-1], *given])
        else:
            points.extend(points[:1] if command == "Z" else given)
    along = np.concatenate([[0], np.abs(np.diff(points)).cumsum()])
    even = np.interp(np.linspace(0, along[-1], 60, endpoint=False), along, points)
    centre = even.mean()
    even -= centre
    diameter = np.abs(even[:, None] - even).max()
    heading = even[0] / abs(even[0])
    profile = even / heading / diameter
    symmetric = any(
        np.abs(np.roll(profile, 60 // fold) * np.exp(2j * np.pi / fold) - profile).max() < 0.03
        for fold in (2, 3, 5)
    )
    direction = 0 if symmetric else round((np.angle(heading, deg=True) + 90) / 15) * 15 % 360
    return Part(centre, diameter, direction, profile)


def subpaths(path):
    return re.findall(r"M[^M]*", path.d)


def _line_type(path):
    if path.dash is None:
        return "solid"
    return "dotted" if path.dash[0] < path.stroke_width / 2 else "dashed"


class Reader:
    """Names shapes and sizes, giving one name to those that the eye would take for the same."""

    def __init__(self):
        self.shapes = []
        self.sizes = []

    def layers(self, drawing):
        found = []
        for path in drawing.paths:
            parts = subpaths(path)
            if found and path.stroke_width <= 1 and all(part.count("L") == 1 for part in parts):
                slopes = {_slope(part) for part in parts} - {None}
                found[-1]["shade"] = f"hatched {len(slopes)} ways"
            else:
                found.append(self._layer(path, parts))
        return found

    def _layer(self, path, parts):
        measured = [measure(part) for part in parts]
        looks = {(self._shape(part), self._size(part), part.direction) for part in measured}
        shape, size, direction = looks.pop() if len(looks) == 1 else (None, None, None)
        return {
            "shade": path.fill,
            "width": path.stroke_width,
            "line": _line_type(path),
            "shape": shape,
            "size": size,
            "direction": direction,
            "number": len(parts),
            "parts": frozenset(parts),
            "places": np.array([part.centre - measured[0].centre for part in measured]),
        }

    def _shape(self, part):
        return _name(self.shapes, part.profile, lambda a, b: np.abs(a - b).max() < 0.03)

    def _size(self, part):
        return _name(self.sizes, part.diameter, lambda a, b: max(a / b, b / a) < 1.18)


def _slope(line):
    x1, y1, x2, y2 = map(float, re.findall(r"-?[\d.]+", line))
    return None if abs(x2 - x1) < 1 else (x2 - x1) * (y2 - y1) > 0


def _name(known, value, alike):
    for index, other in enumerate(known):
        if alike(value, other):
            return index
    known.append(value)
    return len(known) - 1
