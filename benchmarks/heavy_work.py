"""How long a test-taker waits while the same server does heavy work.

python -m benchmarks.heavy_work [sqlite|postgres]
"""

import asyncio
import sys
import time
from collections.abc import Awaitable, Iterator
from typing import TypeVar

from benchmarks.step_rate import steps_a_second
from benchmarks.throwaway import throwaway_server
from benchmarks.usage import PeakMemory
from tests.api.delivery.studies.lab import protocol
from tests.people import open_office
from tests.servers import Server
from tests.wire import Line

Result = TypeVar("Result")

QUESTIONS = 50_000
PARTICIPANTS = 5_000
PUPILS = 30
PAUSE_SECONDS = 0.05


async def watch(name: str, work: Awaitable[Result], port: int, steps: Iterator[bytes]) -> Result:
    start, longest, working = time.monotonic(), 0.0, asyncio.ensure_future(work)
    with Line(port) as line:
        while not working.done():
            sent = time.monotonic()
            status, body = await line.send(next(steps))
            assert status == 200, body
            longest = max(longest, time.monotonic() - sent)
            await asyncio.wait([working], timeout=PAUSE_SECONDS)
    print(f"{name}: {time.monotonic() - start:.1f} s; the slowest step beside it {longest:.2f} s")
    return await working


async def measure(server: Server) -> None:
    async with open_office(server) as office:
        [queue] = await office.queues(1, 3000, ["tower"])
        beside = (server.api.port, iter(queue))
        done = await office.enrol("matrices")
        await steps_a_second(server.api.port, [done.requests()])
        pdf = f"/sessions/{done.session_id}/report.pdf"
        pdfs = asyncio.gather(*(office.http.get(pdf) for _ in range(PUPILS)))
        assert all(it.is_success for it in await watch(f"{PUPILS} PDFs at once", pdfs, *beside))

        study = await office.call("POST", "/studies", json={"title": "S", "protocol": protocol()})
        roster = "code,age\n" + "".join(f"S{number},30\n" for number in range(PARTICIPANTS))
        enrolling = office.call("POST", f"/studies/{study['id']}/roster", content=roster)
        await watch(f"A roster of {PARTICIPANTS}", enrolling, *beside)

        bank = await watch(f"Importing {QUESTIONS} questions", office.add_bank(QUESTIONS), *beside)
        quiz = await watch("Publishing them", office.publish(bank), *beside)
        pupils = asyncio.gather(*(office.start(quiz) for _ in range(PUPILS)))
        [first, *_] = await watch(f"Their first {PUPILS} pupils starting at once", pupils, *beside)

        erasing = office.http.delete(f"/test-takers/{first['test_taker_id']}")
        assert (await watch("Erasing one of them", erasing, *beside)).is_success


def main(kind: str = "sqlite") -> None:
    with throwaway_server(kind) as server, PeakMemory(server.api) as peak:
        asyncio.run(measure(server))
    print(f"Peak memory: {peak.megabytes} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
