import asyncio
import gc
import io
import threading
import tracemalloc
import zipfile

import pytest

from halfsplit_api.base import heavy
from halfsplit_api.base.heavy import Room, Rooms
from halfsplit_api.base.web import uploads
from halfsplit_engine.kit.spreadsheets import write_xlsx
from tests.api.clinic import refusal
from tests.api.school import Classroom, add_bank

MB = 2**20

pytestmark = pytest.mark.parametrize("shared_database_url", ["sqlite"], indirect=True)


def padded_workbook():
    file = io.BytesIO(write_xlsx([["no", "header"]]))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("padding", bytes(2 * MB))
    return file.getvalue()


@pytest.mark.parametrize(
    ("route", "make"),
    [
        ("/pictures", lambda: b"x" * 2 * MB),
        ("/pictures", lambda: b"x" * 16 * MB),
        ("{bank}/imports", lambda: b"no question here\n" * (2 * MB // 17)),
        ("{bank}/imports", lambda: b"<quiz>" + b" " * 2 * MB + b"</broken>"),
        ("{bank}/import-preview", padded_workbook),
        ("/norm-table-preview?instrument=tower&form=14%2B", padded_workbook),
    ],
    ids=["no picture", "huge picture", "text", "xml", "workbook", "norms"],
)
async def test_a_refused_file_leaves_the_memory_without_a_collection(clinic, route, make):
    route, file = route.format(bank=(await add_bank(clinic, publish=False))["path"]), make()
    sent = memoryview(file)

    async def send():
        async def pieces():
            for at in range(0, len(sent), MB):
                yield bytes(sent[at : at + MB])

        assert refusal(await clinic.http.post(route, content=pieces()))[0] == 422

    await send()
    gc.disable()
    tracemalloc.start()
    try:
        for _ in range(4):
            await send()
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert kept < 2 * len(file)


class Sender:
    """Sends the first of a file's 100 bytes, and the rest when told to."""

    def __init__(self, http):
        self.began, self.finish = asyncio.Event(), asyncio.Event()
        sending = http.post("/pictures", content=self._pieces(), headers={"Content-Length": "100"})
        self.reply = asyncio.create_task(sending)

    async def _pieces(self):
        self.began.set()
        yield b"x"
        await self.finish.wait()
        yield b"x" * 99


async def test_a_file_is_not_read_until_there_is_room_and_a_small_one_goes_ahead(clinic):
    clinic.site.context.rooms = Rooms(uploads=Room(150, largest=100))
    first = Sender(clinic.http)
    await first.began.wait()
    second = Sender(clinic.http)
    for _ in range(3):
        assert refusal(await clinic.http.post("/pictures", content=b"x" * 50))[0] == 422
    assert not second.began.is_set()
    first.finish.set()
    second.finish.set()
    assert [(await each.reply).status_code for each in (first, second)] == [422, 422]


async def test_a_file_that_finds_no_room_is_told_to_come_back_and_a_stranger_takes_none(clinic):
    clinic.site.context.rooms = Rooms(uploads=Room(100, largest=100, patience_seconds=0))
    assert (await Sender(clinic.site.browser()).reply).status_code == 401
    first = Sender(clinic.http)
    await first.began.wait()
    reply = await Sender(clinic.http).reply
    assert (refusal(reply), reply.headers["retry-after"]) == ((429, "server_busy"), "30")
    first.finish.set()
    await first.reply


async def test_a_sender_who_stops_gives_up_the_room(clinic, monkeypatch):
    clinic.site.context.rooms = Rooms(uploads=Room(100, largest=100, patience_seconds=0))
    monkeypatch.setattr(uploads, "GRACE_SECONDS", 0.01)
    for _ in range(2):
        assert refusal(await Sender(clinic.http).reply) == (408, "upload_stalled")


async def test_class_results_do_not_wait_for_files(clinic):
    room = await Classroom.add(clinic)
    assignment = await room.assign(await add_bank(clinic))
    done = threading.Event()
    reading = [asyncio.create_task(heavy.in_bulk(done.wait)) for _ in range(8)]
    try:
        assert (await room.results(assignment))["pupils"] == []
    finally:
        done.set()
        await asyncio.gather(*reading)
