"""The real server beside release 0.1: start-up, new sessions, steps a second and bytes stored.

python -m benchmarks.step_rate [sqlite] [postgres]

One client sends to both, in alternating rounds. Each release gives its own default tests.
"""

import asyncio
import json
import sys
import time
from collections.abc import Sequence
from contextlib import aclosing
from statistics import median

from sqlalchemy import text

from benchmarks.releases import Served, first_release, served
from benchmarks.targets import conclude, judge_gain
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage.database import Database
from tests.needs import ROOT
from tests.people import MIX
from tests.wire import Line, request

ROUNDS = 5
# The instruments, the devices that send at once, and each device's steps in a round.
WORK = {
    "tower": (("tower",), 32, 25),
    "mix of ten instruments": (MIX, 32, 15),
    "tower, one device": (("tower",), 1, 100),
    "mix, one device": (MIX, 1, 100),
}
_STORED = text("""
    SELECT (SELECT sum(length(entry) + length(receipt)) FROM steps WHERE session_id = id)
        + length(pinned) + length(state) + length(result) AS bytes
    FROM sessions WHERE status = 'completed'
""")


async def steps_a_second(port: int, queues: list[list[bytes]]) -> float:
    async def send(queue: list[bytes]) -> None:
        with Line(port) as line:
            for each in queue:
                status, body = await line.send(each)
                assert status in (200, 201), body

    start = time.perf_counter()
    await asyncio.gather(*map(send, queues))
    return sum(map(len, queues)) / (time.perf_counter() - start)


def show(work: str, ours: float, theirs: float, gain: float, target: float) -> None:
    judge_gain(f"{work}: {ours:.4g}, 0.1 {theirs:.4g}", gain, target)


async def compare(work: str, queues: dict[int, list[list[bytes]]], target: float) -> None:
    """`queues` are by port, and ours come first."""
    rounds = []
    for number in range(ROUNDS + 1):
        rates = []
        for port, own in queues.items():
            size = len(own[0]) // (ROUNDS + 1)
            share = [queue[number * size : (number + 1) * size] for queue in own]
            rates.append(await steps_a_second(port, share))
        rounds.append([*rates, rates[0] / rates[1]])
    # The first round fills pools and caches.
    ours, theirs, gain = map(median, zip(*rounds[1:], strict=True))
    show(f"{work}, a second", ours, theirs, gain, target)


async def creations(server: Served) -> list[list[bytes]]:
    with Line(server.port) as line:
        _, taker = await line.send(
            request("POST", "/test-takers", server.token, b'{"age_years": 30}')
        )
    names = [name for name in MIX if name != "quiz"] * 2 * (ROUNDS + 1)
    bodies = [{"test_taker_id": json.loads(taker)["id"], "instrument": name} for name in names]
    return [[request("POST", "/sessions", server.token, json.dumps(it).encode()) for it in bodies]]


async def kilobytes_a_session(server: Served) -> float:
    """One device takes each instrument of the mix in turn."""
    await steps_a_second(server.port, server.queues(1, 800, MIX))
    settings = Settings(database_url=server.database_url)
    async with aclosing(Database(settings)) as database:
        sizes = [row["bytes"] for row in await database.all(_STORED)]
    return float(sum(sizes)) / len(sizes) / 1000


async def measure(kind: str, *servers: Served) -> None:
    ours, theirs = (each.start_up_seconds for each in servers)
    show(f"{kind}, seconds to start", ours, theirs, theirs / ours, 2)
    ours, theirs = [await kilobytes_a_session(each) for each in servers]
    show(f"{kind}, kB stored for a session", ours, theirs, theirs / ours, 4)
    await compare(f"{kind}, new sessions", {it.port: await creations(it) for it in servers}, 3)
    await compare_steps(kind, [*WORK], 1.6, *servers)


async def compare_steps(setting: str, work: list[str], target: float, *servers: Served) -> None:
    for name in work:
        instruments, devices, steps = WORK[name]
        queues = {it.port: it.queues(devices, (ROUNDS + 1) * steps, instruments) for it in servers}
        await compare(f"{setting}, steps of {name}", queues, target)


def main(kinds: Sequence[str] = ()) -> None:
    with first_release() as earlier:
        for kind in kinds or ("sqlite", "postgres"):
            with served(earlier, kind) as theirs:
                with served(ROOT, kind) as ours:
                    asyncio.run(measure(kind, ours, theirs))
                with served(ROOT, kind, "--workers", "2") as ours:
                    setting = f"{kind}, two workers"
                    asyncio.run(compare_steps(setting, [*WORK][:2], 2.5, ours, theirs))


if __name__ == "__main__":
    main(sys.argv[1:])
    conclude()
