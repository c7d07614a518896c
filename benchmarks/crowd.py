"""Many test-takers at a step every 3 s on one process: alone, then beside PDFs and an export.

python -m benchmarks.crowd [PEOPLE [sqlite] [postgres]]
"""

import asyncio
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, repeat
from pathlib import Path

from benchmarks.pacing import Waits, peak_megabytes
from tests.databases import throwaway_database
from tests.people import Office, open_office
from tests.servers import one_process
from tests.wire import Line

PACE_SECONDS = 3
STEPS_A_PHASE = 7  # from each person
# A task's step is a whole block of trials, which nobody sends at this pace.
INSTRUMENTS = ("tower", "matrices", "quiz", "uas")


async def take_steps(lines: list[Line], queues: list[list[bytes]]) -> Waits:
    waits, start = Waits(), time.monotonic()
    await asyncio.gather(
        *(
            waits.send(line, queue, start + PACE_SECONDS * number / len(lines), PACE_SECONDS)
            for number, (line, queue) in enumerate(zip(lines, queues, strict=True))
        )
    )
    return waits


async def paperwork(office: Office, steps: asyncio.Task[Waits]) -> Counter[str]:
    """One examiner asks for PDF after PDF, and another exports everything again and again."""
    sessions = (await office.call("GET", "/sessions?limit=50"))["items"]
    pdfs = cycle(f"/sessions/{session['id']}/report.pdf" for session in sessions)
    done: Counter[str] = Counter()

    async def download(what: str, paths: Iterator[str]) -> None:
        for path in paths:
            reply = await office.http.get(path)
            done[what if reply.is_success else f"{what} failed with {reply.status_code}"] += 1

    async with asyncio.TaskGroup() as group:
        work = {"PDFs": pdfs, "exports": repeat("/export")}
        downloads = [group.create_task(download(*each)) for each in work.items()]
        await steps
        for each in downloads:
            each.cancel()
    return done


async def measure(kind: str, people: int, folder: Path) -> None:
    with throwaway_database(kind, folder) as url, one_process(folder, database_url=url) as server:
        async with open_office(server) as office:
            queues = await office.queues(people, 2 * STEPS_A_PHASE, INSTRUMENTS)
            lines, pid = [Line(server.api.port) for _ in queues], server.api.popen.pid

            waits = await take_steps(lines, [queue[:STEPS_A_PHASE] for queue in queues])
            print(f"{kind}, alone: {waits}; {peak_megabytes(pid)} MB", flush=True)

            steps = asyncio.create_task(take_steps(lines, [q[STEPS_A_PHASE:] for q in queues]))
            done = await paperwork(office, steps)
            print(f"{kind}, beside {dict(done)}: {await steps}; {peak_megabytes(pid)} MB")
            for line in lines:
                line.close()


def main(people: str = "1000", *kinds: str) -> None:
    for kind in kinds or ("sqlite", "postgres"):
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(measure(kind, int(people), Path(folder)))


if __name__ == "__main__":
    main(*sys.argv[1:])
