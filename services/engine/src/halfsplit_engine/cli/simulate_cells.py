"""Each pair of policy and population, on all cores if there is enough to do."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from halfsplit_engine.contract.base import JsonObject
from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.instruments.registry import find_instrument
from halfsplit_engine.sessions.simulation import Measures, measure_people

Cell = tuple[str, str]

_WORTH_PROCESSES = 1000  # people


def _measure(
    definition: Definition, people: int, seed: int, options: JsonObject, cell: Cell
) -> Measures:
    instrument = find_instrument(definition.instrument)
    return measure_people(instrument, instrument.compile(definition), *cell, people, seed, options)


def measure_cells(
    definition: Definition, cells: Sequence[Cell], people: int, seed: int, options: JsonObject
) -> Iterator[Measures]:
    measure = partial(_measure, definition, people, seed, options)
    if people * (len(cells) - 1) < _WORTH_PROCESSES:
        return map(measure, cells)
    processes = min(len(cells), os.cpu_count() or 1)
    pool = ProcessPoolExecutor(processes, initializer=threadpool_limits, initargs=(1,))
    measures = pool.map(measure, cells)
    pool.shutdown(wait=False)
    return measures
