"""What heavy and malformed requests cost a server capped at 1.5 GB, and a test-taker beside them.

python -m benchmarks.heavy_requests [NAME...]

Linux only. It starts a server of its own on loopback. It fails if a reply is a server error, if a
step waits over a quarter of a second, or if the server keeps over 100 MB more than before a case.
"""

import asyncio
import io
import json
import resource
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable

import httpx
import numpy as np
from PIL import Image

from benchmarks.throwaway import throwaway_server
from benchmarks.usage import PeakMemory, cpu_seconds, megabytes
from halfsplit_api.base import memory
from halfsplit_engine.kit.spreadsheets import write_csv
from tests.api.clinic import bearer, ok
from tests.api.school import sums
from tests.people import Office, open_office
from tests.servers import Process
from tests.wire import Line

MB = 2**20
CAP_BYTES = 1536 * MB
TARGET_SECONDS = 0.25
MOST_KEPT_MB = 100
PAUSE_SECONDS = 0.1
SETTLING_SECONDS = memory.SWEEP_SECONDS + 1
GIVE_UP_SECONDS = 1200
STEPS_FOR_EACH = 1500

Replies = list[httpx.Response]
Work = Callable[[], Awaitable[Replies]]


def upload(office: Office, path: str, file: bytes) -> Awaitable[httpx.Response]:
    """In pieces, so that this process does not hold up its own test-taker."""

    async def pieces() -> AsyncIterator[bytes]:
        for at in range(0, len(file), MB // 4):
            yield file[at : at + MB // 4]
            await asyncio.sleep(0)

    return office.http.post(path, content=pieces(), headers={"Content-Length": str(len(file))})


def in_turn(office: Office, path: str, files: list[bytes]) -> Work:
    async def work() -> Replies:
        return [await upload(office, path, file) for file in files]

    return work


def at_once(office: Office, path: str, files: list[bytes]) -> Work:
    async def work() -> Replies:
        return await asyncio.gather(*(upload(office, path, file) for file in files))

    return work


async def new_bank(office: Office, **settings: int) -> str:
    bank = await office.call("POST", "/banks", json={"title": "Heavy", "settings": settings})
    return f"/banks/{bank['id']}"


def noise(seed: int) -> bytes:
    """A picture of 12 MB."""
    pixels, out = np.random.default_rng(seed).integers(0, 256, (2000, 2000, 3), "u1"), io.BytesIO()
    Image.fromarray(pixels).save(out, "PNG", compress_level=0)
    return out.getvalue()


def long_questions(first: int, number: int) -> bytes:
    """Of 20,000 Cyrillic characters, so 40 kB each."""
    rows = ([f"{n} {'ї' * 19_990}", "yes", "no", "A"] for n in range(first, first + number))
    return write_csv([["question", "A", "B", "answer"], *rows])


async def unknown_keys(office: Office) -> Work:
    body = json.dumps({f"{n:x}": 0 for n in range(90_000)}, separators=(",", ":")).encode()
    stranger = {"Authorization": "", "Content-Type": "application/json"}

    async def work() -> Replies:
        sent = (office.http.post("/pupil/join", content=body, headers=stranger) for _ in range(20))
        return await asyncio.gather(*sent)

    return work


async def refused_pictures(office: Office) -> Work:
    return in_turn(office, "/pictures", [bytes(50 * MB)] * 60)


async def forty_refused_at_once(office: Office) -> Work:
    return at_once(office, "/pictures", [bytes(50 * MB)] * 40)


async def forty_imports_at_once(office: Office) -> Work:
    path = f"{await new_bank(office)}/import-preview"
    return at_once(office, path, [long_questions(0, 250)] * 40)


async def blank_lines(office: Office) -> Work:
    blanks, table = b"\n" * 20 * MB, sums(3).encode()
    files = [table + blanks, table + blanks + b"7 + 1,8,9,10,A", b"Two? {=2}" + blanks, blanks]
    return in_turn(office, f"{await new_bank(office)}/import-preview", files)


async def results_beside_files(office: Office) -> Work:
    bank = await office.add_bank(12)
    await office.publish(bank)
    room = f"/classes/{(await office.call('POST', '/classes', json={'name': '7B'}))['id']}"
    terms = {"bank_id": bank, "mode": "practice"}
    assignment = await office.call("POST", f"{room}/assignments", json=terms)
    read = at_once(office, f"/banks/{bank}/import-preview", [sums(20_000).encode()] * 2)

    async def work() -> Replies:
        reading, waits = asyncio.ensure_future(read()), []
        while not reading.done():
            asked = time.monotonic()
            await office.call("GET", f"{room}/assignments/{assignment['id']}/results")
            waits.append(time.monotonic() - asked)
            await asyncio.wait([reading], timeout=0.5)
        print(f"  The class's results took at most {max(waits):.2f} s.")
        return await reading

    return work


async def filling_a_draft(office: Office) -> Work:
    files = [long_questions(100 * n, 100) for n in range(18)]
    return in_turn(office, f"{await new_bank(office)}/imports", files)


async def full_draft(office: Office) -> str:
    bank = await new_bank(office)
    for first in (0, 800):
        ok(await upload(office, f"{bank}/imports", long_questions(first, 800)))
    return bank


async def publishing_a_full_draft(office: Office) -> Work:
    """The second version passes the quota."""
    bank = await full_draft(office)

    async def work() -> Replies:
        published = await office.http.post(f"{bank}/versions")
        await office.call("PATCH", bank, json={"revision": 1, "title": "Again"})
        return [published, await office.http.post(f"{bank}/versions")]

    return work


async def exporting_a_full_draft(office: Office) -> Work:
    path = f"{await full_draft(office)}/export?accept_losses=true&format="

    async def work() -> Replies:
        return await asyncio.gather(*(office.http.get(path + f) for f in ("csv", "moodle_xml")))

    return work


async def largest_pictures(office: Office) -> Work:
    Image.new("RGBA", (8000, 8000), "teal").save(out := io.BytesIO(), "PNG", compress_level=1)
    return at_once(office, "/pictures", [out.getvalue()] * 4)


async def picture_quota(office: Office) -> Work:
    return in_turn(office, "/pictures", [noise(seed) for seed in range(6)])


async def long_report(office: Office) -> Work:
    bank = await new_bank(office, min_length=250, max_length=250)
    ok(await upload(office, f"{bank}/imports", long_questions(0, 250)))
    session = await office.start((await office.call("POST", f"{bank}/versions"))["instrument"])
    path, token = f"/sessions/{session['id']}", bearer(session["token"])
    step = {"elapsed_ms": 4000, "choice": 0}
    for seq in range(1, 251):
        await office.call("PUT", f"{path}/steps/{seq}", json=step, headers=token)

    async def work() -> Replies:
        return [await office.http.get(f"{path}/{kind}") for kind in ("report", "report.pdf")]

    return work


CASES = {
    case.__name__: case
    for case in (
        unknown_keys,
        refused_pictures,
        forty_refused_at_once,
        forty_imports_at_once,
        blank_lines,
        results_beside_files,
        filling_a_draft,
        publishing_a_full_draft,
        exporting_a_full_draft,
        largest_pictures,
        picture_quota,
        long_report,
    )
}


def outcome(reply: httpx.Response) -> str:
    return "done" if reply.is_success else f"{reply.status_code} {reply.json()['code']}"


async def watch(work: Work, api: Process, steps: list[bytes]) -> tuple[Replies, float, float]:
    """Also the longest wait for a step, and the most CPU time that the server spent during one."""
    worker = api.family()[:1]
    longest, busiest, working = 0.0, 0.0, asyncio.ensure_future(work())
    with Line(api.port) as line:
        while not working.done():
            sent, spent = time.monotonic(), cpu_seconds(worker)
            status, body = await line.send(steps.pop(0))
            assert status == 200, f"{body!r}\n{api.output()[-4000:]}"
            longest = max(longest, time.monotonic() - sent)
            busiest = max(busiest, cpu_seconds(worker) - spent)
            await asyncio.wait([working], timeout=PAUSE_SECONDS)
    return await working, longest, busiest


async def misses_of(name: str, office: Office, api: Process, steps: list[bytes]) -> list[str]:
    while len(steps) < STEPS_FOR_EACH:
        steps += (await office.enrol("tower")).requests()
    work = await CASES[name](office)
    await asyncio.sleep(SETTLING_SECONDS)
    before, began = megabytes(api), time.monotonic()
    replies, longest, busiest = await watch(work, api, steps)
    took = time.monotonic() - began
    await asyncio.sleep(SETTLING_SECONDS)
    after = megabytes(api)
    counted = ", ".join(f"{n} × {each}" for each, n in Counter(map(outcome, replies)).items())
    print(
        f"{name}: {counted} in {took:.1f} s; memory {before} MB before, {after} MB after; "
        f"longest step {longest:.2f} s ({busiest:.2f} s of the server's CPU)",
        flush=True,
    )
    missed = {
        "a server error": any(reply.is_server_error for reply in replies),
        "a slow step": longest >= TARGET_SECONDS,
        "memory kept": after - before > MOST_KEPT_MB,
    }
    return [f"{name}: {what}" for what in missed if missed[what]]


async def measure(names: list[str]) -> list[str]:
    with throwaway_server(picture_quota_mb=50, version_quota_mb=100) as server:
        steps = list[bytes]()
        for process in server.api.family():
            process.rlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
        async with asyncio.timeout(GIVE_UP_SECONDS), open_office(server) as office:
            with PeakMemory(server.api) as peak:
                api = server.api
                misses = [miss for n in names for miss in await misses_of(n, office, api, steps)]
        print(f"Peak memory: {peak.megabytes} MB")
    return misses


def main() -> None:
    names = sys.argv[1:] or list(CASES)
    if unknown := set(names) - CASES.keys():
        sys.exit(f"There is no case {min(unknown)}. Choose among {', '.join(CASES)}.")
    misses = asyncio.run(measure(names))
    sys.exit(f"Missed: {'; '.join(misses)}." if misses else 0)


if __name__ == "__main__":
    main()
