import asyncio
import threading
from datetime import timedelta
from itertools import pairwise

import pytest
from sqlalchemy import select
from standardwebhooks import Webhook, WebhookVerificationError

from halfsplit_api.base import events
from halfsplit_api.base.jobs import running
from halfsplit_api.base.storage.tables import installation
from halfsplit_api.operations.webhooks import sending
from halfsplit_api.operations.webhooks.tables import deliveries
from tests.api.clinic import ok, refusal
from tests.api.delivery.batteries.morning import STOP, Morning
from tests.api.school import add_bank, sums, take
from tests.counterparts.stub import Stub
from tests.servers import PASSWORD

EVENTS = [
    "session.completed",
    "session.stopped",
    "session.rescored",
    "report.signed",
    "person.erased",
]


@pytest.fixture
def receiver():
    with Stub() as receiver:
        yield receiver


async def add_webhook(clinic, url="https://hooks.invalid/", events=EVENTS):
    clinic.site.allow_loopback()
    made = ok(await clinic.http.post("/webhooks", json={"url": url, "events": events}))
    return made | {"path": f"/webhooks/{made['id']}"}


async def stop_a_test(clinic):
    tablet = await clinic.start()
    await tablet.send([STOP])
    return tablet


async def listed(clinic, hook):
    clinic.http = clinic.site.browser(
        ok(await clinic.site.sign_in(clinic.email, PASSWORD))["access_token"]
    )
    return ok(await clinic.http.get(f"{hook['path']}/deliveries"))["items"]


async def test_each_event_arrives_signed_with_ids_alone(site, clinic, receiver):
    hook, only_signed = (
        await add_webhook(clinic, receiver.url),
        await add_webhook(clinic, events=["report.signed"]),
    )
    bank = await add_bank(clinic, max_length=2)
    quiz = await clinic.start(instrument=bank["instrument"])
    await take(quiz)
    ok(await clinic.http.post(f"{bank['path']}/imports", content=sums(13)))
    ok(await clinic.http.post(f"{bank['path']}/versions"))
    ok(await clinic.http.post(f"{quiz.path}/revisions", json={"note": "Longer"}))
    stopped, person = await stop_a_test(clinic), quiz.created["test_taker_id"]
    ok(await stopped.put(1, STOP))  # a repeat, which is no event
    await stop_a_test(await site.add_clinic())
    morning = await Morning.plan(clinic, taker={"id": person}, session_ids=[quiz.created["id"]])
    signed = ok(await morning.sign())
    assert len(await listed(clinic, only_signed)) == 1
    await site.send_what_waits(hook)
    ok(await clinic.http.delete(f"/test-takers/{person}"))
    await site.send_what_waits(hook)

    got = [Webhook(hook["secret"]).verify(it.body, it.headers) for it in receiver.asked]
    of_quiz = {
        "session_id": quiz.created["id"],
        "test_taker_id": person,
        "instrument": bank["instrument"],
    }
    assert sorted(it["type"] for it in got) == sorted(EVENTS)
    data = {it["type"]: it["data"] for it in got}
    assert data["session.completed"] == of_quiz | {"revision": 1}
    assert data["session.rescored"] == of_quiz | {"revision": 2}
    assert data["session.stopped"]["session_id"] == stopped.created["id"]
    assert data["report.signed"] == {
        "test_taker_id": person,
        "sitting_id": morning.created["id"],
        "report_id": signed["id"],
    }
    assert data["person.erased"] == {"test_taker_id": person}
    assert [it["type"] for it in await listed(clinic, hook)] == ["person.erased", "session.stopped"]
    with pytest.raises(WebhookVerificationError):
        Webhook(only_signed["secret"]).verify(receiver.asked[0].body, receiver.asked[0].headers)
    assert "secret" not in ok(await clinic.http.get("/webhooks"))[0]


async def test_an_event_is_stored_with_its_result_or_not_at_all(clinic, monkeypatch):
    hook, tablet = await add_webhook(clinic), await clinic.start()
    failing = [(installation.insert(), {"id": 1})]
    monkeypatch.setattr(events, "LISTENERS", [sending.note, lambda event: failing])
    with pytest.raises(Exception, match=r"(?i)constraint"):
        await tablet.put(1, STOP)
    assert (await listed(clinic, hook), (await tablet.next_item())["status"]) == ([], "running")


async def test_it_is_tried_for_a_day_by_any_replica_once_each_time_and_can_be_resent(
    site, replica, clinic, clock, receiver
):
    hook, receiver.answer = await add_webhook(clinic, receiver.url), lambda asked: (500,)
    await stop_a_test(clinic)
    ours = select(deliveries).where(
        deliveries.c.body.contains((await listed(clinic, hook))[0]["data"]["session_id"])
    )
    while due_at := (await site.context.database.first(ours))["due_at"]:
        clock.ahead += max(due_at - clock(), timedelta())
        await asyncio.gather(site.send_what_waits(hook), replica.send_what_waits(hook))
    times = [int(it.headers["webhook-timestamp"]) for it in receiver.asked]
    waits = [later - earlier for earlier, later in pairwise(times)]
    assert 10 <= waits[0] < 30 and waits[5] > 300 and 24 <= sum(waits) / 3600 < 28
    assert len({(it.headers["webhook-id"], it.body) for it in receiver.asked}) == 1
    [failed] = await listed(clinic, hook)
    assert (failed["status"], failed["failure"], failed["tries"]) == (
        "failed",
        "http_500",
        len(times),
    )

    receiver.answer = lambda asked: (204,)
    ok(await clinic.http.post(f"{hook['path']}/resend"))
    await replica.send_what_waits(hook)
    assert [it["status"] for it in await listed(clinic, hook)] == ["delivered"]
    clock.advance(days=31)
    await sending.sweep(site.context)
    assert await listed(clinic, hook) == []


async def test_a_dead_receiver_holds_up_no_step_and_no_other_receiver(
    open_site, receiver, monkeypatch
):
    monkeypatch.setattr(running, "BEAT_SECONDS", 0.02)
    released = threading.Event()
    async with open_site(None) as site:
        with Stub() as dead:
            dead.answer, clinic = lambda asked: (released.wait() and 200,), await site.add_clinic()
            stuck = await add_webhook(clinic, dead.url)
            await stop_a_test(clinic)
            working = asyncio.create_task(running.keep_working(site.context))
            assert await asyncio.to_thread(dead.was_asked.wait, 60)
            await add_webhook(clinic, receiver.url)
            await stop_a_test(clinic)
            assert await asyncio.to_thread(receiver.was_asked.wait, 60)
            assert (await listed(clinic, stuck))[-1]["tries"] == 0  # Its first call is still open.
            working.cancel()
            await asyncio.wait([working])
            released.set()


async def test_a_private_or_unknown_address_is_refused_when_it_is_typed(clinic, receiver):
    async def refused(url):
        return refusal(await clinic.http.post("/webhooks", json={"url": url, "events": EVENTS}))[1]

    assert await refused(receiver.url) == "address_refused"
    assert await refused("https://nowhere.test") == "call_failed"
    for url in (
        "ftp://a.invalid",
        "https://me:secret@a.invalid",
        "a.invalid",
        "https://a.invalid:0",
        "https://a..invalid",
    ):
        assert await refused(url) == "invalid_request", url
    assert (ok(await clinic.http.get("/webhooks")), receiver.asked) == ([], [])
