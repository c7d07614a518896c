"""Many test-takers at a step every 3 s on one server: alone, then beside PDFs, exports and imports.

python -m benchmarks.crowd [PEOPLE [WORKERS [sqlite] [postgres]]]
"""

import asyncio
import gc
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, repeat
from pathlib import Path

from benchmarks.pacing import Waits
from benchmarks.usage import PeakMemory
from tests.api.school import sums
from tests.databases import throwaway_database
from tests.people import Office, open_office
from tests.servers import Server, one_process
from tests.wire import Line

PACE_SECONDS = 3
STEPS_A_PHASE = 7  # from each person
QUESTIONS = 20_000  # in each import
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


async def paperwork(office: Office, steps: asyncio.Task[Waits], questions: bytes) -> Counter[str]:
    """One examiner asks for PDF after PDF, one exports everything, and one imports banks."""
    sessions = (await office.call("GET", "/sessions?limit=50"))["items"]
    pdfs = cycle(f"/sessions/{session['id']}/report.pdf" for session in sessions)
    done: Counter[str] = Counter()

    async def download(what: str, paths: Iterator[str]) -> None:
        for path in paths:
            reply = await office.http.get(path)
            done[what if reply.is_success else f"{what} failed with {reply.status_code}"] += 1

    async def import_banks() -> None:
        while True:
            bank = await office.call("POST", "/banks", json={"title": "Sums"})
            await office.call("POST", f"/banks/{bank['id']}/imports", content=questions)
            done["imports"] += 1

    async with asyncio.TaskGroup() as group:
        work = {"PDFs": pdfs, "exports": repeat("/export")}
        downloads = [group.create_task(download(*each)) for each in work.items()]
        downloads.append(group.create_task(import_banks()))
        await steps
        for each in downloads:
            each.cancel()
    return done


async def measure(server: Server, people: int) -> None:
    async with open_office(server) as office:
        queues = await office.queues(people, 2 * STEPS_A_PHASE, INSTRUMENTS)
        lines, questions = [Line(server.api.port) for _ in queues], sums(QUESTIONS)
        gc.freeze()  # The client's own pauses would count as waits.
        with PeakMemory(server.api) as peak:
            waits = await take_steps(lines, [queue[:STEPS_A_PHASE] for queue in queues])
            print(f"  Alone: {waits}; {peak.megabytes} MB", flush=True)

            steps = asyncio.create_task(take_steps(lines, [q[STEPS_A_PHASE:] for q in queues]))
            done = await paperwork(office, steps, questions)
            print(f"  Beside {dict(done)}: {await steps}; {peak.megabytes} MB", flush=True)
        for line in lines:
            line.close()


def main(people: str = "1000", workers: str = "1", *kinds: str) -> None:
    for kind in kinds or ("sqlite", "postgres"):
        print(f"{people} people on {kind}, with --workers {workers}")
        with (
            tempfile.TemporaryDirectory() as folder,
            throwaway_database(kind, Path(folder)) as url,
            one_process(Path(folder), "--workers", workers, database_url=url) as server,
        ):
            asyncio.run(measure(server, int(people)))


if __name__ == "__main__":
    main(*sys.argv[1:])
