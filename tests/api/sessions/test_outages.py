"""Time limits, when the server or its database is away and when its clock jumps."""

from dataclasses import replace
from datetime import timedelta

import pytest

from halfsplit_api.base import uptime
from halfsplit_api.base.problems import Unavailable
from halfsplit_api.base.uptime import Uptime
from halfsplit_api.sessions import deadlines
from tests.api.clinic import ok
from tests.api.school import Classroom, add_bank, answer

LIMIT = 60
CHECK = {"elapsed_ms": 0, "check_time": True}


class Replica:
    """Both of a server's clocks, which move only when a test moves them."""

    def __init__(self, context):
        self.context, self.date, self.ticks = context, context.now(), 0.0
        context.now = lambda: self.date
        self.restart()

    def restart(self):
        self.context.uptime = Uptime(ticks=lambda: self.ticks)

    def stall(self, seconds):
        self.date += timedelta(seconds=seconds)
        self.ticks += seconds

    async def serve(self, seconds):
        for _ in range(seconds // 2):
            self.stall(2)
            await uptime.keep(self.context)
        await deadlines.close_overdue(self.context)


@pytest.fixture
async def site(open_site, database_url):
    """A database of its own, since the clock is the whole installation's."""
    async with open_site(database_url) as opened:
        yield opened


@pytest.fixture
async def server(site):
    replica = Replica(site.context)
    await uptime.keep(site.context)
    return replica


@pytest.fixture
async def exam(clinic, server):
    room = await Classroom.add(clinic)
    assignment = await room.assign(await add_bank(clinic), "exam", time_limit_seconds=LIMIT)
    return room, assignment, await (await room.join()).open(assignment)


async def seconds_left(tablet):
    receipt = ok(await tablet.put((await tablet.next_item())["seq"], CHECK))
    return receipt["next"]["item"]["quiz"]["time_left_ms"] / 1000


async def test_an_outage_over_the_deadline_is_given_back_and_told(exam, server, monkeypatch):
    room, assignment, tablet = exam
    item = (await tablet.next_item())["item"]
    await server.serve(LIMIT - 2)

    def refuse():
        raise Unavailable("database")

    with monkeypatch.context() as away:
        away.setattr(server.context.database, "write_aside", refuse)
        for _ in range(150):
            server.stall(1)
            await uptime.keep(server.context)
    # The sweep comes first, and the device's next try four seconds later.
    await deadlines.close_overdue(server.context)
    await server.serve(4)
    assert ok(await tablet.put(1, answer(item)))["outcome"]["verdict"] == "recorded"
    assert await seconds_left(tablet) == 2 + 10 - 4

    await server.serve(20)
    [line] = (await room.results(assignment))["pupils"]
    assert (line["in_progress"], line["result"]["right"]) == (False, 1)
    assert line["credited_seconds"] == 150
    report = ok(await room.clinic.http.get(f"{tablet.path}/report"))
    assert {flag["code"]: flag["values"] for flag in report["flags"]}["outage"] == {"count": 3}


async def test_a_restart_is_given_back_only_to_those_it_held_up(exam, server):
    room, assignment, tablet = exam
    await server.serve(50)
    server.stall(300)
    server.restart()
    await server.serve(2)
    assert await seconds_left(tablet) == 10 + 10
    latecomer = await room.join()
    await room.allow(assignment, latecomer, admitted=True)
    later = await latecomer.open(assignment)
    await server.serve(6)
    assert await seconds_left(later) == LIMIT - 6
    lines = (await room.results(assignment))["pupils"]
    assert [line["credited_seconds"] for line in lines] == [302, 0]


@pytest.mark.parametrize(("hours", "given"), [(24, 10), (-24, 0)])
async def test_a_clock_that_jumps_neither_ends_an_exam_nor_freezes_it(exam, server, hours, given):
    *_, tablet = exam
    await server.serve(20)
    server.date += timedelta(hours=hours)
    await deadlines.close_overdue(server.context)
    await server.serve(10)
    assert await seconds_left(tablet) == LIMIT - 30 + given
    server.date -= timedelta(hours=hours)
    await server.serve(LIMIT)
    assert (await tablet.next_item())["status"] == "completed"


async def test_nothing_is_given_back_while_another_replica_serves(exam, server):
    room, assignment, tablet = exam
    other = Replica(replace(server.context))
    await uptime.keep(other.context)
    await other.serve(30)
    server.stall(30)
    assert await seconds_left(tablet) == LIMIT - 30
    for _ in range(5):
        await server.serve(2)
        await other.serve(2)
    assert await seconds_left(tablet) == LIMIT - 40
    assert (await room.results(assignment))["pupils"][0]["credited_seconds"] == 0
