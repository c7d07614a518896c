"""People take tests while one part after another fails.

Each fault gets an equal share of everyone's steps, and strikes while they are being sent. A replica
stays down until the whole share is acknowledged, so the others must have carried it.
"""

import asyncio
import signal
from collections import Counter
from contextlib import asynccontextmanager

from tests.api.clinic import refusal
from tests.faults.devices import Device

SHARE_SECONDS = 300


@asynccontextmanager
async def _killed(*processes):
    for process in processes:
        process.kill()
    yield
    for process in [process.launch() for process in processes]:
        await asyncio.to_thread(process.wait_until_up)


@asynccontextmanager
async def _frozen(process):
    """As when its machine drops off the network: its connections stay open and say nothing."""
    process.send_signal(signal.SIGSTOP)
    yield
    process.send_signal(signal.SIGCONT)


@asynccontextmanager
async def _outage(*moves):
    """Nothing can be stored meanwhile, so this one is mended at once."""
    for move in moves:
        await asyncio.to_thread(move)
    yield


@asynccontextmanager
async def _everything_killed(replicas):
    async with _killed(*replicas.apis, *replicas.engines, replicas.reporting):
        await asyncio.to_thread(replicas.cluster.crash)
        await asyncio.to_thread(replicas.cluster.start)
    yield


@asynccontextmanager
async def _reporting_killed(replicas):
    async with _killed(replicas.reporting):
        yield
        [session] = (await replicas.office.call("GET", "/sessions?limit=1"))["items"]
        reply = await replicas.office.http.get(f"/sessions/{session['id']}/report")
        assert refusal(reply) == (503, "reporting_unavailable")


FAULTS = {
    "reporting killed": _reporting_killed,
    "first engine killed": lambda on: _killed(on.engines[0]),
    "second API killed": lambda on: _killed(on.apis[1]),
    "database crashed": lambda on: _outage(on.cluster.crash, on.cluster.start),
    "disk full": lambda on: _outage(on.cluster.run_out_of_room, on.cluster.crash, on.cluster.start),
    "second engine killed": lambda on: _killed(on.engines[1]),
    "first API killed": lambda on: _killed(on.apis[0]),
    "database restarted": lambda on: _outage(on.cluster.stop, on.cluster.start),
    "API frozen": lambda on: _frozen(on.apis[0]),
    "engine frozen": lambda on: _frozen(on.engines[0]),
    "everything killed": _everything_killed,
}


def faults_named(*names):
    return {name: FAULTS[name] for name in names}


def forget_to_flush(cluster):
    """Postgres then acknowledges commits that a crash will lose, which a drill must notice."""
    cluster.settings |= {"synchronous_commit": "off", "wal_writer_delay": "10s"}
    cluster.stop()
    cluster.start()


async def run_drill(replicas, people, faults, on_survived=lambda name, tally: None, beside=None):
    """The devices, for `find_faults`, and a count of all that they met."""
    tally, ports = Counter(), [api.port for api in replicas.apis]
    devices = [Device(person, ports, tally, seed) for seed, person in enumerate(people)]
    steps_a_share = sum(len(person.steps) for person in people) / len(faults)

    def acknowledged():
        return sum(len(device.receipts) for device in devices)

    for number, (name, fault) in enumerate(faults.items(), 1):
        before, strike_at = tally.copy(), acknowledged() + steps_a_share / 4
        async with asyncio.timeout(SHARE_SECONDS):
            sending = asyncio.gather(*(device.go_on(number / len(faults)) for device in devices))
            while acknowledged() < strike_at and not sending.done():  # noqa: ASYNC110
                await asyncio.sleep(0.005)
            aside = asyncio.create_task(beside.go_on(number - 1) if beside else asyncio.sleep(0))
            await asyncio.sleep(0.1)  # so that the fault finds it under way
            async with fault(replicas):
                await sending
            await aside
        on_survived(name, tally - before)
    await asyncio.gather(*(device.finish() for device in devices))
    await replicas.office.context.database.aclose()  # Its idle connections died with the database.
    return devices, tally
