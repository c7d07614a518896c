"""Simulated people take whole sessions, through the same code as real ones."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.contract.errors import check_choice
from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.contract.steps import Step
from halfsplit_engine.instruments.plugin import Form, Instrument, SimulatedTaker
from halfsplit_engine.instruments.registry import find_instrument
from halfsplit_engine.sessions.session import Session

Measures = dict[str, NDArray[np.float64]]

_NOTICES = ("instructions", "practice_review")
_READING_MS = 30_000


def take(session: Session, taker: SimulatedTaker) -> list[LoggedStep]:
    """Answer until the session ends, and return the log."""
    log, clock_ms = [], 0.0
    while (shown := session.present()) is not None:
        if shown.item.kind in _NOTICES:
            step = Step(elapsed_ms=_READING_MS, proceed=True)
        else:
            step = taker.respond(shown)
        log.append(LoggedStep(shown=shown, step=step, server_ms=clock_ms + step.elapsed_ms))
        if session.apply(log[-1]).verdict != "in_progress":
            clock_ms += step.elapsed_ms
    return log


def simulated_log(
    definition: Definition, setup: Setup, population: str, person_seed: int, occasion: int = 0
) -> list[LoggedStep]:
    """On another `occasion` the person has the same ability and other luck."""
    instrument = find_instrument(definition.instrument)
    check_choice("population", population, instrument.populations)
    form = instrument.compile(definition)
    bits = np.random.PCG64(person_seed)
    taker = form.simulate_taker(population, np.random.Generator(bits))
    if occasion:
        bits.state = bits.jumped(occasion).state
    return take(Session(form, setup), taker)


def simulated_steps(
    definition: Definition, setup: Setup, population: str, person_seed: int, occasion: int = 0
) -> list[Step]:
    """What one simulated person would send in the session with this set-up."""
    log = simulated_log(definition, setup, population, person_seed, occasion)
    return [entry.step for entry in log]


@runtime_checkable
class HasBaselines(Protocol):
    def baselines(self) -> Mapping[str, Form]:
        """Designs to compare with, which no examiner can start. Each runs as a fixed form."""


def baselines(form: Form) -> Mapping[str, Form]:
    return form.baselines() if isinstance(form, HasBaselines) else {}


def measure_people(
    instrument: Instrument,
    form: Form,
    policy: str,
    population: str,
    people: int,
    seed: int,
    options: JsonObject | None = None,
) -> Measures:
    """Each person's measures. A seed gives each policy, and each baseline, the same people."""
    check_choice("population", population, instrument.populations)
    if baseline := baselines(form).get(policy):
        form, policy = baseline, "fixed"
    measures: dict[str, list[float]] = defaultdict(list)
    for person in range(people):
        rng = np.random.default_rng([seed, person])
        setup = Setup(
            seed=int(rng.integers(2**63)), policy=policy, tutorial=False, options=options or {}
        )
        taker = form.simulate_taker(population, rng)
        if (figures := taker.measure_quickly(setup)) is None:
            take(session := Session(form, setup), taker)
            figures = taker.measure(session.run.findings())
        for name, value in figures.items():
            measures[name].append(value)
    return {name: np.array(values) for name, values in measures.items()}


def simulate(
    instrument: Instrument,
    form: Form,
    policy: str,
    population: str,
    people: int,
    seed: int,
    options: JsonObject | None = None,
) -> dict[str, float]:
    """The instrument's summary of `people` sessions."""
    measures = measure_people(instrument, form, policy, population, people, seed, options)
    return instrument.summarise(measures)
