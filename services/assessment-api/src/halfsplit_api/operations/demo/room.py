"""Where simulated people take tests, some days ago."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import count
from typing import Protocol
from uuid import UUID

from halfsplit_api.access.auth.callers import Staff, TokenHolder
from halfsplit_api.base.context import Context
from halfsplit_api.sessions import steps
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.contract.steps import Step


class Simulation(Protocol):
    """The engine's simulated people, which the command line hands in."""

    def populations(self, instrument: str) -> Sequence[str]: ...

    def simulated_steps(
        self, definition: Definition, setup: Setup, population: str, person_seed: int, occasion: int
    ) -> list[Step]: ...


class PastRoom:
    """It has its own clock, since simulated people take minutes over what takes a moment."""

    def __init__(
        self, context: Context, caller: Staff, simulation: Simulation, ago: timedelta
    ) -> None:
        self.caller, self.simulation = caller, simulation
        self._time, self._seeds = context.now() - ago, count(1)
        self.context = replace(context, now=lambda: self._time)

    def wait(self, interval: timedelta) -> None:
        self._time += interval

    async def take(
        self,
        session_id: UUID,
        population: str,
        seed: int | None = None,
        occasion: int = 0,
        *,
        stop_early: bool = False,
    ) -> None:
        """As the population's person with that seed, or else as a new one."""
        seed = next(self._seeds) if seed is None else seed
        session = await steps.read(self.context, self.caller, session_id)
        definition, setup = await session.definition(), session.pinned.setup
        answers = self.simulation.simulated_steps(definition, setup, population, seed, occasion)
        device, appeared = TokenHolder(generation=0, may_start=True), self._time
        for seq, step in enumerate(answers[: len(answers) * 2 // 3] if stop_early else answers, 1):
            self._time = appeared + timedelta(milliseconds=step.elapsed_ms)
            receipt = await steps.submit(self.context, device, session_id, seq, step)
            if receipt.outcome.verdict != "in_progress":
                appeared = self._time + timedelta(seconds=1)
        if stop_early:
            await steps.stop(self.context, self.caller, session_id, "fatigue")
