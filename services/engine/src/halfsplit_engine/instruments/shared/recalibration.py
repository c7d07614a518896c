"""The one way in to every instrument's calibration, and what those calibrations share."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

import numpy as np

from halfsplit_engine.adaptive import Indices
from halfsplit_engine.contract.calibration import (
    CalibrationPhase,
    CalibrationRequest,
    CalibrationResult,
    Replay,
)
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.fit import FitFinding
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.instruments.plugin import Calibrator, Form, OnProgress
from halfsplit_engine.instruments.registry import compile_definition, find_instrument
from halfsplit_engine.irt.items import Floats
from halfsplit_engine.sessions.session import Session

READING_SHARE = 0.1  # of the job's progress
_HELD_OUT_SHARE = 0.2
_HELD_OUT_RANGE = (5, 200)


def _module_of(instrument: str) -> str:
    """Beside the instrument's class, which the six tasks share."""
    folder, _, _ = type(find_instrument(instrument)).__module__.rpartition(".")
    return f"{folder}.calibration"


def can_recalibrate(instrument: str) -> bool:
    return find_spec(_module_of(instrument)) is not None


def recalibrate(
    request: CalibrationRequest, on_progress: OnProgress = lambda phase, done: None
) -> CalibrationResult:
    """The same request gives the same result. It takes seconds or minutes of one core."""
    name = request.definition.instrument
    if not can_recalibrate(name):
        raise Refused("cannot_calibrate", f"The {name} has no parameters to calibrate.")
    if not request.sessions and request.answers_file is None:
        raise Refused("no_answers", "There are no sessions and no file to calibrate from.")
    calibrate: Calibrator = import_module(_module_of(name)).calibrate
    return calibrate(request, on_progress)


@dataclass(frozen=True)
class PastSession:
    definition: Definition  # the one that it was given with
    setup: Setup
    result: SessionResult


def usable_sessions(
    request: CalibrationRequest, on_progress: OnProgress
) -> tuple[list[PastSession], list[FitFinding]]:
    """Those whose result is not flagged invalid, and a finding if any was."""
    forms: dict[str | None, Form] = {}
    usable = []
    for number, log in enumerate(request.sessions):
        on_progress("reading", READING_SHARE * number / len(request.sessions))
        given = request.earlier_definitions.get(log.definition_hash or "", request.definition)
        if (result := log.result) is None:
            if log.definition_hash not in forms:
                forms[log.definition_hash] = compile_definition(given)
            result = Session(forms[log.definition_hash], log.setup, log.history).result()
        if all(flag.severity != "invalid" for flag in result.flags):
            usable.append(PastSession(given, log.setup, result))
    if not usable:
        raise Refused("no_answers", "None of these sessions has a valid result to calibrate from.")
    count = len(request.sessions) - len(usable)
    left_out = FitFinding(code="sessions_left_out", severity="note", values={"count": count})
    return usable, [left_out] if count else []


def hold_out(people: int, seed: int) -> tuple[Indices, Indices] | None:
    """Who to fit on and who to replay, each in rising order. None if there are too few."""
    fewest, most = _HELD_OUT_RANGE
    count = min(int(people * _HELD_OUT_SHARE), most)
    if count < fewest:
        return None
    order = np.random.default_rng(seed).permutation(people)
    return np.sort(order[count:]), np.sort(order[:count])


def reporting(
    on_progress: OnProgress, phase: CalibrationPhase, begin: float, end: float
) -> Callable[[float], None]:
    """For a part of the job that counts its own progress from 0 to 1."""
    return lambda share: on_progress(phase, begin + share * (end - begin))


def correlation(first: Floats, second: Floats) -> float | None:
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else None


def improvement_findings(replay: Replay | None) -> list[FitFinding]:
    if replay is None or (replay.new.log_loss or 0) < (replay.old.log_loss or 0):
        return []
    return [FitFinding(code="no_improvement")]
