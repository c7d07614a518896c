"""Many test-takers on one server: alone, and then beside PDFs, exports and imports.

python -m benchmarks.crowd [PEOPLE [WORKERS [tests|tasks [sqlite] [postgres]]]]

In `tests` each person sends a step every 3 s. In `tasks` they send each trial as it ends.
"""

import asyncio
import gc
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, repeat

from benchmarks.pacing import Waits
from benchmarks.throwaway import throwaway_server
from benchmarks.usage import PeakMemory
from halfsplit_engine.contract.steps import Step
from tests.api.school import sums
from tests.people import Office, open_office
from tests.servers import Server
from tests.wire import Line

PACE_SECONDS = 3
PHASE_SECONDS = 21
QUESTIONS = 20_000  # in each import
CROWDS = {
    "tests": ("tower", "matrices", "quiz", "uas"),
    "tasks": ("plt", "cpt", "flanker", "sternberg", "sopt", "nback"),
}

Timetable = list[tuple[float, bytes]]  # seconds from the start, and the request that is due then


def as_a_browser_sends(step: Step) -> Iterator[tuple[float, Step]]:
    """Each with the seconds that it takes. A task's trials are sent one by one."""
    if not (trials := getattr(step, "trials", None)):
        yield PACE_SECONDS, step
        return
    each_ms = step.elapsed_ms / len(trials)
    for number, trial in enumerate(trials, 1):
        yield (
            each_ms / 1000,
            step.model_copy(update={"trials": [trial], "elapsed_ms": number * each_ms}),
        )


async def timetable(office: Office, instruments: Iterator[str], due: float) -> Timetable:
    """One session after another. The steps that were due before the start bring it under way."""
    found = []
    while due < 2 * PHASE_SECONDS:
        person = await office.enrol(next(instruments))
        paced = [each for step in person.steps for each in as_a_browser_sends(step)]
        person.steps = [step for _, step in paced]
        for (seconds, _), request in zip(paced, person.requests(), strict=True):
            found.append((due, request))
            due += seconds
    return found


async def catch_up(line: Line, own: Timetable) -> None:
    for request in (request for due, request in own if due < 0):
        status, body = await line.send(request)
        assert status == 200, body


async def take_steps(lines: list[Line], timetables: list[Timetable], phase: int) -> Waits:
    waits, since = Waits(), phase * PHASE_SECONDS
    start = time.monotonic() - since

    def due_now(own: Timetable) -> Timetable:
        return [(start + due, it) for due, it in own if since <= due < since + PHASE_SECONDS]

    await asyncio.gather(*map(waits.send, lines, map(due_now, timetables)))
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


async def measure(server: Server, people: int, crowd: str) -> None:
    async with open_office(server) as office:
        instruments, rng = cycle(CROWDS[crowd]), random.Random(0)
        # Out of step with each other, and with some past their practice.
        head_start = 60 if crowd == "tasks" else 0
        firsts = [rng.uniform(-head_start, PACE_SECONDS) for _ in range(people)]
        timetables = [await timetable(office, instruments, first) for first in firsts]
        lines, questions = [Line(server.api.port) for _ in timetables], sums(QUESTIONS)
        await asyncio.gather(*map(catch_up, lines, timetables))
        gc.freeze()  # The client's own pauses would count as waits.
        with PeakMemory(server.api) as peak:
            waits = await take_steps(lines, timetables, phase=0)
            print(f"  Alone: {waits}; {peak.megabytes} MB", flush=True)

            steps = asyncio.create_task(take_steps(lines, timetables, phase=1))
            done = await paperwork(office, steps, questions)
            print(f"  Beside {dict(done)}: {await steps}; {peak.megabytes} MB", flush=True)
        for line in lines:
            line.close()


def main(people: str = "1000", workers: str = "1", crowd: str = "tests", *kinds: str) -> None:
    for kind in kinds or ("sqlite", "postgres"):
        print(f"{people} people taking {crowd} on {kind}, with --workers {workers}")
        with throwaway_server(kind, "--workers", workers) as server:
            asyncio.run(measure(server, int(people), crowd))


if __name__ == "__main__":
    main(*sys.argv[1:])
