import asyncio
from itertools import zip_longest

from sqlalchemy import event, text

from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.sessions import log as step_log
from halfsplit_api.sessions import steps as step_service
from halfsplit_api.sessions.stored import StoredSession
from halfsplit_engine.sessions.engine import Engine
from tests.api.clinic import PAUSE, SKIP, clean_result, ok, refusal


def restart_engine(site):
    site.context.engine.sessions = Engine()


async def test_a_whole_test_gives_the_engines_own_result_and_a_pdf(clinic):
    tablet = await clinic.start(tutorial=True)
    receipts = await tablet.send(await tablet.plan())

    assert receipts[-1]["next"] == await tablet.next_item()
    assert (receipts[-1]["next"]["status"], receipts[-1]["next"]["item"]) == ("completed", None)
    report = ok(await clinic.http.get(f"{tablet.path}/report"))
    expected = await clean_result(await tablet.stored())
    assert (report["result"], report["partial"]) == (expected["result"], False)
    assert (
        ok(await clinic.http.get(tablet.path))["counts"] == report["counts"] == expected["counts"]
    )
    assert (await clinic.http.get(f"{tablet.path}/report.pdf")).content.startswith(b"%PDF")
    assert refusal(await tablet.put(len(receipts) + 1, SKIP)) == (409, "session_ended")
    stop = await clinic.http.post(f"{tablet.path}/stop", json={"reason": "other"})
    assert refusal(stop) == (409, "session_ended")


async def test_the_same_step_again_gets_the_stored_reply_and_counts_once(clinic):
    tablet = await clinic.start()
    first = await tablet.put(1, SKIP)
    ok(await tablet.put(2, SKIP))

    respelled = {"skip": "unable", "input": None, "elapsed_ms": 1200.0}
    assert (await tablet.put(1, respelled)).content == first.content
    assert (await tablet.next_item())["seq"] == 3


async def test_another_body_or_a_gap_is_refused_with_the_current_seq(clinic):
    tablet = await clinic.start()
    ok(await tablet.put(1, SKIP))

    conflict, gap = await tablet.put(1, PAUSE), await tablet.put(3, SKIP)
    assert (refusal(conflict), conflict.json()["seq"]) == ((409, "step_conflict"), 2)
    assert (refusal(gap), gap.json()["seq"]) == ((409, "step_gap"), 2)


async def test_simultaneous_copies_of_a_step_are_stored_once(clinic):
    tablet = await clinic.start()
    planned = await tablet.plan()
    for seq, step in enumerate(planned[:5], 1):
        replies = await asyncio.gather(*(tablet.put(seq, step) for _ in range(4)))
        assert {(reply.status_code, reply.content) for reply in replies} == {
            (200, replies[0].content)
        }
    await tablet.send(planned[5:], 6)

    report = ok(await clinic.http.get(f"{tablet.path}/report"))
    assert report["result"] == (await clean_result(await tablet.stored()))["result"]


async def test_of_simultaneous_different_steps_only_the_winner_counts(clinic, site):
    tablet = await clinic.start()
    rivals = [{"elapsed_ms": ms, "skip": "unable"} for ms in (1000, 2000, 3000, 4000)]
    replies = await asyncio.gather(*(tablet.put(1, step) for step in rivals))

    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]
    [winner] = (step for step, reply in zip(rivals, replies, strict=True) if reply.is_success)
    [record] = ok(await clinic.http.get(f"{tablet.path}/report"))["result"]["records"][:1]
    assert record["total_ms"] == winner["elapsed_ms"]


async def test_interleaved_sessions_and_engine_restarts_change_no_result(clinic, site):
    tablets = [await clinic.start(), await clinic.start()]
    plans = [await tablet.plan(person) for person, tablet in enumerate(tablets)]
    for seq, pair in enumerate(zip_longest(*plans), 1):
        if seq in (2, 9):
            restart_engine(site)
        due = [tablet.put(seq, step) for tablet, step in zip(tablets, pair, strict=True) if step]
        assert all(reply.is_success for reply in await asyncio.gather(*due))

    for person, tablet in enumerate(tablets):
        report = ok(await clinic.http.get(f"{tablet.path}/report"))
        assert report["result"] == (await clean_result(await tablet.stored(), person))["result"]


async def test_a_cold_engine_is_sent_a_definition_once_however_many_need_it(
    clinic, site, monkeypatch
):
    tablets, loads, load = [await clinic.start() for _ in range(6)], [], instruments.load
    await tablets[0].send([SKIP])
    restart_engine(site)
    monkeypatch.setattr(instruments, "load", lambda *given: loads.append(1) or load(*given))
    history, is_asked = StoredSession.history, asyncio.Event()

    async def fresh_ones():
        await is_asked.wait()
        return await asyncio.gather(*(tablet.put(1, SKIP) for tablet in tablets[1:]))

    async def slow_history(session):
        is_asked.set()
        if session.seq > 1:
            await others
        return await history(session)

    monkeypatch.setattr(StoredSession, "history", slow_history)
    others = asyncio.create_task(fresh_ones())
    replies = [await tablets[0].put(2, SKIP), *await others]

    assert [reply.status_code for reply in replies] == [200] * 6
    assert len(loads) == 1


async def test_a_step_that_the_engine_refuses_is_not_stored(clinic):
    tablet = await clinic.start()
    before = await tablet.next_item()

    assert refusal(await tablet.put(1, {"elapsed_ms": 5, "choice": 0})) == (
        422,
        "wrong_answer_kind",
    )
    assert await tablet.next_item() == before


async def test_a_failed_commit_is_not_acknowledged_and_the_retry_counts_once(clinic, monkeypatch):
    tablet = await clinic.start()
    with monkeypatch.context() as patch:
        overflow = text("SELECT abs(-9223372036854775807 - 1)")  # fails on both databases
        patch.setattr(step_log, "_ADVANCE", overflow)
        assert refusal(await tablet.put(1, SKIP)) == (503, "database_unavailable")

    assert (await tablet.next_item())["seq"] == 1
    ok(await tablet.put(1, SKIP))
    stopped = ok(await clinic.http.post(f"{tablet.path}/stop", json={"reason": "technical"}))
    assert (stopped["seq"], sum(stopped["counts"].values())) == (3, 1)


async def test_a_reloaded_tablet_finds_its_item_its_pause_and_its_clock(clinic):
    tablet = await clinic.start(language="uk")
    start = await tablet.next_item()
    assert (start["language"], start["paused"], start["elapsed_ms"]) == ("uk", False, 0)

    await tablet.send([PAUSE, {"elapsed_ms": 900, "event": "interruption"}])
    assert await tablet.next_item() == {**start, "seq": 3, "paused": True, "elapsed_ms": 900}
    ok(await tablet.put(3, {"elapsed_ms": 900, "event": "resume"}))
    assert await tablet.next_item() == {**start, "seq": 4, "elapsed_ms": 900}
    assert ok(await tablet.put(4, SKIP))["next"]["elapsed_ms"] == 0


async def test_the_seed_and_an_items_secret_never_leave_the_server(clinic, site, monkeypatch):
    submit_step = site.context.engine.submit_step

    async def with_an_answer_key(request, source):  # The tower has none of its own.
        reply = await submit_step(request, source)
        shown = reply.next.model_copy(update={"secret": {"key": "swordfish"}})
        return reply.model_copy(update={"next": shown})

    monkeypatch.setattr(site.context.engine, "submit_step", with_an_answer_key)
    tablet = await clinic.start()
    replies = [await tablet.put(1, SKIP)]
    replies += [await clinic.http.get(tablet.path + end) for end in ("", "/next-item", "/report")]
    stored = await tablet.stored()

    assert stored.state.pending.secret == {"key": "swordfish"}
    sent = str([tablet.created, *map(ok, replies)])
    assert "swordfish" not in sent
    assert str(stored.pinned.setup.seed) not in sent


async def test_a_warm_step_is_one_read_one_engine_call_and_one_transaction(
    clinic, site, monkeypatch
):
    tablet = await clinic.start()
    ok(await tablet.put(1, SKIP))
    database, seen = site.context.database, []

    def note_statement(connection, cursor, statement, *rest):
        if not statement.startswith(("BEGIN", "SET LOCAL")):
            seen.append(statement.split()[0])

    async def note_engine_call(request):
        held = database._reader.pool.checkedout() + database._writer.pool.checkedout()
        seen.append(f"engine, holding {held} connections")
        return await submit_step(request)

    for pool in [database._writer, *[database._reader] * database.is_sqlite]:
        event.listen(pool.sync_engine, "before_cursor_execute", note_statement)
    submit_step = site.context.engine.sessions.submit_step
    monkeypatch.setattr(site.context.engine.sessions, "submit_step", note_engine_call)
    ok(await tablet.put(2, SKIP))

    assert seen == ["SELECT", "engine, holding 0 connections", "INSERT", "UPDATE"]


async def test_a_session_at_the_step_limit_can_still_be_stopped(clinic, monkeypatch):
    monkeypatch.setattr(step_service, "MAX_STEPS", 1)
    tablet = await clinic.start()
    ok(await tablet.put(1, PAUSE))

    assert refusal(await tablet.put(2, PAUSE)) == (422, "too_many_steps")
    assert ok(await tablet.put(2, {"elapsed_ms": 900, "stop": "other"}))["next"]["item"] is None


async def test_the_logs_times_never_run_backwards(clinic, clock):
    tablet = await clinic.start()
    ok(await tablet.put(1, PAUSE))
    clock.advance(seconds=-30)
    ok(await tablet.put(2, SKIP))

    first, second = await (await tablet.stored()).history()
    assert 0 < first.server_ms == second.server_ms
