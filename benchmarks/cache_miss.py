"""A step whose session must be rebuilt from its log, beside a step whose session is cached.

Two servers share one SQLite database. A session that stays on one is warm at every step. One that
changes server at every step misses each time, so its log is read, decrypted and replayed. Times are
those that a client sees, averaged over whole sessions.
"""

import asyncio
import time
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.targets import conclude, judge
from halfsplit_api.base.settings import Settings
from halfsplit_api.startup import open_context
from tests.api.clinic import bearer, clean_result, ok, plan, stored_session
from tests.servers import Process, environment, one_process

PEOPLE = 6
TARGET = 3
TASKS = ("plt", "cpt", "flanker", "sternberg", "sopt", "nback")
SESSIONS = [
    {"instrument": "tower"},
    {"instrument": "matrices"},
    *({"instrument": task, "policy": "adaptive"} for task in TASKS),
]


async def take(context, clients, request, person):
    """The seconds of each step."""
    created = ok(await clients[0].post("/sessions", json=request))
    path, stored = f"/sessions/{created['id']}", await stored_session(context, created["id"])
    seconds, headers = [], bearer(created["token"])
    for seq, (step, client) in enumerate(zip(await plan(stored, person), cycle(clients)), start=1):
        started = time.perf_counter()
        reply = await client.put(f"{path}/steps/{seq}", json=step, headers=headers)
        seconds.append(time.perf_counter() - started)
        ok(reply)
    result = ok(await clients[0].get(f"{path}/report"))["result"]
    assert result == (await clean_result(stored, person))["result"]
    return seconds[1:]  # the first has no log to rebuild from


async def compare(data_dir, urls, token):
    clients = [
        httpx.AsyncClient(base_url=f"{url}/api/v1", headers=bearer(token), trust_env=False)
        for url in urls
    ]
    taker = ok(await clients[0].post("/test-takers", json={"age_years": 30}))
    async with open_context(Settings(data_dir=data_dir)) as context:
        for choices in SESSIONS:
            request = {"test_taker_id": taker["id"], "tutorial": False, **choices}
            await take(context, clients, request, person=0)  # both servers compile the definition
            warm, cold = [], []
            for person in range(PEOPLE):
                warm += await take(context, clients[:1], request, person)
                cold += await take(context, clients, request, person)
            warm_ms, cold_ms = (1000 * sum(each) / len(each) for each in (warm, cold))
            figures = (
                f"{choices['instrument']:10} {len(warm) / PEOPLE + 1:3.0f} steps: warm "
                f"{warm_ms:.1f} ms, rebuilt {cold_ms:.1f} ms, {cold_ms / warm_ms:.1f}x"
            )
            judge(figures, f"at most {TARGET}x", cold_ms <= TARGET * warm_ms)


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        first = stack.enter_context(one_process(folder))
        env = environment(data_dir=folder / "data")
        second = stack.enter_context(Process(folder / "second.log", env, "serve"))
        second.wait_until_up()
        token = first.set_up()["access_token"]
        asyncio.run(compare(folder / "data", [first.url, second.url], token))


if __name__ == "__main__":
    main()
    conclude()
