"""Steps that arrive together share a transaction, and still stand or fall alone."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import event, text

from halfsplit_api.base.storage import postgres, sqlite
from halfsplit_api.base.storage.batches import Batches
from halfsplit_api.base.storage.brevity import briefly
from halfsplit_api.sessions.tables import sessions, steps
from tests.api.clinic import PAUSE, SKIP, ok, refusal


def meet_before_committing(database, monkeypatch, count):
    commit, everyone = database.commit, asyncio.Barrier(count)

    async def together(*arguments):
        await everyone.wait()
        await commit(*arguments)

    monkeypatch.setattr(database, "commit", together)


async def test_jobs_that_arrive_during_a_batch_form_the_next_and_outlive_a_cancelled_one():
    release = asyncio.Event()

    async def work(jobs):
        seen = list(jobs)
        await release.wait()
        return seen

    batches = Batches(work)
    joined = [asyncio.create_task(batches.join(0))]
    await asyncio.sleep(0.001)
    joined += [asyncio.create_task(batches.join(job)) for job in range(1, 71)]
    await asyncio.sleep(0.001)
    joined.pop(1).cancel()
    release.set()

    expected = [[0]] + [list(range(1, 65))] * 63 + [list(range(65, 71))] * 6
    assert await asyncio.gather(*joined) == expected


async def test_a_stuck_batch_does_not_hold_up_later_ones():
    batches = Batches(lambda jobs: asyncio.sleep(jobs[0], "done"))
    stuck = asyncio.create_task(batches.join(0.5))
    await asyncio.sleep(0.001)

    assert (await batches.join(0), stuck.done()) == ("done", False)
    await stuck


async def test_simultaneous_steps_share_one_commit(clinic, site, monkeypatch):
    tablets, commits = [await clinic.start() for _ in range(4)], []
    await tablets[0].send([SKIP])
    meet_before_committing(site.context.database, monkeypatch, 4)
    event.listen(site.context.database._writer.sync_engine, "commit", commits.append)
    stop = {"elapsed_ms": 5, "stop": "other"}
    sent = zip(tablets, (2, 1, 1, 1), (SKIP, SKIP, PAUSE, stop), strict=True)
    replies = await asyncio.gather(*(tablet.put(seq, step) for tablet, seq, step in sent))

    assert len(commits) == 1
    assert [ok(reply)["next"] for reply in replies] == [await t.next_item() for t in tablets]
    listed = [ok(await clinic.http.get(tablet.path))["status"] for tablet in tablets]
    assert listed == ["running", "running", "running", "stopped"]


async def test_a_conflict_in_a_shared_commit_harms_no_one_else(clinic, site, monkeypatch):
    contested, other = await clinic.start(), await clinic.start()
    meet_before_committing(site.context.database, monkeypatch, 3)
    replies = await asyncio.gather(
        contested.put(1, SKIP), contested.put(1, PAUSE), other.put(1, SKIP)
    )

    [winner] = (reply for reply in replies[:2] if reply.is_success)
    [loser] = (reply for reply in replies[:2] if reply is not winner)
    assert refusal(loser) == (409, "step_conflict")
    assert ok(winner)["next"] == await contested.next_item()
    assert ok(replies[2])["next"] == await other.next_item()


async def test_a_step_is_not_acknowledged_if_the_database_fell_back_meanwhile(
    clinic, site, monkeypatch
):
    """As after a failover to a standby that was behind."""
    tablet, database = await clinic.start(), site.context.database
    early, commit = await tablet.stored(), database.commit
    await tablet.send([SKIP])

    async def fall_back_first(*arguments):
        async with database.write() as connection:
            await connection.execute(steps.delete().filter_by(session_id=early.id))
            rewind = sessions.update().filter_by(id=early.id)
            await connection.execute(rewind.values(seq=1, state=early.row["state"]))
        await commit(*arguments)

    monkeypatch.setattr(database, "commit", fall_back_first)
    reply = await tablet.put(2, SKIP)

    assert (refusal(reply), reply.json()["seq"]) == ((409, "step_gap"), 1)
    assert await database.all(steps.select().filter_by(session_id=early.id)) == []


async def test_a_replica_that_falls_silent_in_a_commit_loses_its_locks(clinic, site, monkeypatch):
    database = site.context.database
    if database.is_sqlite:
        pytest.skip("SQLite has no replicas")
    tablet, silent, woken = await clinic.start(), asyncio.Event(), asyncio.Event()

    def fall_silent(connection):
        async def wait(_driver):
            silent.set()
            await woken.wait()

        if not silent.is_set():
            connection.connection.dbapi_connection.run_async(wait)

    with monkeypatch.context() as patch:
        patch.setattr(postgres, "BRIEF_SILENCE", "200ms")
        event.listen(database._writer.sync_engine, "commit", fall_silent)
        first = asyncio.create_task(tablet.put(1, SKIP))
        await silent.wait()
    ok(await asyncio.wait_for(tablet.put(1, PAUSE), 20))
    woken.set()

    assert refusal(await first) == (503, "database_unavailable")
    [entry] = await (await tablet.stored()).history()
    assert entry.step.event == "pause"


async def test_every_transaction_gives_up_on_silence_and_a_brief_one_soon(site):
    database = site.context.database
    if database.is_sqlite:
        pytest.skip("SQLite has no replicas")

    async def limit():
        async with database.write() as connection:
            return await connection.scalar(text("SHOW idle_in_transaction_session_timeout"))

    assert await limit() == "2min"
    with briefly():
        assert await limit() == "5s"


async def test_a_step_waits_for_another_process_to_write_and_reads_go_on(clinic, site, monkeypatch):
    if not site.context.database.is_sqlite:
        pytest.skip("Postgres locks rows, not the file")
    tablet = await clinic.start()
    with closing(sqlite3.connect(site.context.database._writer.url.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        with monkeypatch.context() as patch:
            patch.setattr(sqlite, "_BUSY_SECONDS", 0.05)
            assert refusal(await tablet.put(1, SKIP)) == (503, "database_unavailable")
        step = asyncio.create_task(tablet.put(1, PAUSE))
        await asyncio.sleep(0.1)
        assert (await tablet.stored()).seq == 1
        assert not step.done()
    ok(await step)
    assert (await tablet.stored()).seq == 2
