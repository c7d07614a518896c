"""What one session costs each part of a replicated installation, in CPU time and storage.

python -m benchmarks.sizing

It needs Linux, and Postgres's programs for a cluster of its own.
"""

import asyncio
import tempfile
from pathlib import Path

from sqlalchemy import text

from benchmarks.step_rate import steps_a_second
from benchmarks.usage import cpu_seconds
from tests.faults.replicas import Replicas, replicated
from tests.people import MIX
from tests.servers import family

PEOPLE = 60

_SIZE = text("SELECT pg_total_relation_size('sessions') + pg_total_relation_size('steps') AS bytes")


def cpu_by_part(replicas: Replicas) -> dict[str, float]:
    parts = {
        "API": replicas.apis,
        "engine": replicas.engines,
        "reporting": [replicas.reporting],
        "Postgres": [replicas.cluster],
    }
    return {name: sum(cpu_seconds(family(it.popen)) for it in parts[name]) for name in parts}


async def whole_sessions(replicas: Replicas, count: int) -> int:
    """Each is created, taken and printed. Returns the number of steps."""
    people = await replicas.office.enrol_many(count)
    queues = [person.requests() for person in people]
    await asyncio.gather(
        *(steps_a_second(api.port, queues[at::2]) for at, api in enumerate(replicas.apis))
    )
    for person in people:
        pdf = await replicas.office.http.get(f"/sessions/{person.session_id}/report.pdf")
        pdf.raise_for_status()
    return sum(map(len, queues))


async def measure(folder: Path) -> None:
    async with replicated(folder) as replicas:
        await whole_sessions(replicas, len(MIX))  # to load each instrument
        before = cpu_by_part(replicas)
        steps = await whole_sessions(replicas, PEOPLE)
        for part, after in cpu_by_part(replicas).items():
            print(f"{part}: {1000 * (after - before[part]) / PEOPLE:.0f} ms of CPU a session")
        stored = (await replicas.office.context.database.first(_SIZE))["bytes"]
        print(
            f"{steps / PEOPLE:.0f} steps and {stored / (PEOPLE + len(MIX)) / 1000:.0f} kB a session"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder)))


if __name__ == "__main__":
    main()
