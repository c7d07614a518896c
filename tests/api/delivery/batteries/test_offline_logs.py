"""What the server makes of a tablet's logs."""

import asyncio
import json
from datetime import datetime, timedelta
from uuid import UUID, uuid4

import pytest

from halfsplit_api.delivery.batteries.offline import sealing
from halfsplit_api.delivery.batteries.offline.tables import tablets
from halfsplit_api.sessions import creation
from halfsplit_engine.contract import formats
from tests.api.clinic import PAUSE, SKIP, ok, refusal, stored_session
from tests.api.delivery.batteries.away import Away
from tests.api.delivery.batteries.morning import STOP, Morning, pages_of
from tests.api.school import add_bank
from tests.api.ward import LOUD, add_questionnaire
from tests.engine.instruments.questionnaire.answering import reply

STORED = {"fate": "stored", "status": "completed"}


@pytest.fixture
async def away(clinic):
    return await Away.prepare(clinic)


async def flags(clinic, path):
    report = ok(await clinic.http.get(f"{path}/report"))
    return {it["code"]: it["severity"] for it in report["flags"] if "offline" in it["code"]}


async def sessions_of(clinic, kit):
    listed = await clinic.http.get("/sessions", params={"test_taker_id": kit["test_taker_id"]})
    return ok(listed)["items"]


async def begun_online(clinic, away, steps=3):
    online = await clinic.start()
    await online.send((await online.plan())[:steps])
    kit = ok(await away.stand_by(online))
    return online, kit, away.begin(kit)


async def second_session(clinic, kit):
    first = kit["tests"][0]["session_id"]
    [second] = [it for it in await sessions_of(clinic, kit) if it["id"] != first]
    return second


@pytest.mark.parametrize("instrument", ["tower", "matrices", "sopt"])
async def test_a_log_gives_what_the_same_seed_and_steps_give_online(
    clinic, away, monkeypatch, instrument
):
    with monkeypatch.context() as patch:
        patch.setattr(creation.secrets, "randbits", lambda bits: 2**bits - 12345)
        morning = await Morning.plan(clinic, instrument)
        given = away.begin(await away.pack(morning))
        online = await clinic.start(instrument=instrument)
    steps = [PAUSE, {"event": "resume", "elapsed_ms": 900}] * (instrument != "sopt") + given.plan()
    receipts = await online.send(steps)

    assert ok(await away.send(given.take(steps).log())) == STORED
    ours = await stored_session(clinic.site.context, given.test["session_id"])
    theirs = await online.stored()
    assert [it.shown for it in await ours.history()] == [it.shown for it in await theirs.history()]
    result, expected = await ours.outcome(), await theirs.outcome()
    assert [flag.code for flag in result.flags if flag not in expected.flags] == ["offline"]
    assert result.model_copy(update={"flags": expected.flags}) == expected
    again = await clinic.http.put(f"{given.path}/steps/3", json=steps[2])
    assert ok(again)["next"]["item"] == receipts[2]["next"]["item"]
    assert (await morning.now())["state"] == "to_sign"
    pdf = await clinic.http.get(f"{morning.path}/report.pdf", params={"audience": "referrer"})
    assert "given offline" in " ".join(pages_of(pdf))


async def test_each_step_is_stored_once_in_whatever_parts_and_however_often(clinic, away):
    kit = await away.pack(await Morning.plan(clinic, "tower"))
    given = away.begin(kit)
    part = given.take(given.plan()[:4]).log()
    assert refusal(await away.send(given.log(seq=3))) == (409, "step_gap")
    assert ok(await away.send(part))["status"] == "running"

    note = {"key": "1", "made_at": given.began_at, "body": {"text": "Yawned.", "item_id": "gone"}}
    whole = given.take().log(notes=[note])
    by_file = clinic.http.post("/offline-logs", json=away.sealed(whole))
    replies = await asyncio.gather(away.send(given.log(seq=5)), away.send(whole), by_file)
    assert [ok(each) for each in (*replies, await away.send(part))] == [STORED] * 4
    [session] = await sessions_of(clinic, kit)
    assert (session["seq"], session["devices"]) == (len(given.entries) + 1, ["tablet"])
    assert [it["text"] for it in ok(await clinic.http.get(f"{given.path}/observations"))] == [
        "Yawned."
    ]


async def test_a_note_made_before_the_first_step_is_kept_and_the_test_can_go_on(clinic, away):
    kit = await away.pack(await Morning.plan(clinic, "tower"))
    given = away.begin(kit)
    assert ok(await away.send(given.log()))["status"] is None
    note = {"key": "1", "made_at": given.began_at, "body": {"text": "Would not begin."}}
    assert ok(await away.send(given.log(notes=[note])))["status"] == "running"
    [kept] = ok(await clinic.http.get(f"{given.path}/observations"))
    assert kept["text"] == "Would not begin."

    assert ok(await away.send(given.take().log())) == STORED
    assert await flags(clinic, given.path) == {"offline": "note"}


async def test_a_test_has_the_time_when_it_was_given_unless_that_is_impossible(clinic, away, clock):
    kit = await away.pack(await Morning.plan(clinic, "tower", "tower", "tower"))
    prepared_at = clock()
    clock.advance(minutes=2)
    tests = [away.begin(kit, place).take([SKIP, STOP]) for place in range(3)]
    tests[1].began_at, tests[2].began_at = "2001-01-01T00:00:00Z", "2099-01-01T00:00:00Z"
    clock.advance(minutes=5)
    ended = []
    for given in tests:
        ok(await away.send(given.log()))
        ended.append(datetime.fromisoformat(ok(await clinic.http.get(given.path))["ended_at"]))
    minutes = [(each - prepared_at) / timedelta(minutes=1) for each in ended]
    assert minutes == pytest.approx([2, 0, 7], abs=0.5)


async def test_a_test_that_began_online_goes_on_though_a_reply_was_lost(clinic, away):
    online, kit, given = await begun_online(clinic, away)
    await online.send(given.plan()[3:4], 4)
    assert ok(await away.send(given.take().log())) == STORED
    assert len(await sessions_of(clinic, kit)) == 1
    assert await flags(clinic, online.path) == {"offline": "note"}


@pytest.mark.parametrize(
    ("meanwhile", "doubt"),
    [
        (STOP, {"offline_stopped": "caution"}),
        (SKIP, {"offline_elsewhere": "invalid"}),
        (PAUSE, {"offline_twice": "caution"}),
    ],
)
async def test_a_log_that_conflicts_is_kept_apart_and_flagged(clinic, away, meanwhile, doubt):
    online, kit, given = await begun_online(clinic, away)
    await online.send([meanwhile], 4)
    given.take()
    assert refusal(await away.send(given.log(seq=4))) == (409, "step_gap")
    for _ in range(2):
        assert ok(await away.send(given.log()))["fate"] == "apart"

    second = await second_session(clinic, kit)
    assert (second["status"], second["seq"]) == ("completed", len(given.entries) + 1)
    assert await flags(clinic, f"/sessions/{second['id']}") == {"offline": "note", **doubt}
    stored = await stored_session(clinic.site.context, second["id"])
    assert stored.state.score.usable == ("invalid" not in doubt.values())
    assert (await online.next_item())["seq"] == 5


async def test_a_stop_on_both_sides_makes_no_second_session(clinic, away):
    online, kit, given = await begun_online(clinic, away)
    ok(await clinic.http.post(f"{online.path}/stop", json={"reason": "other"}))
    assert ok(await away.send(given.take([STOP]).log())) == {"fate": "stored", "status": "stopped"}
    assert len(await sessions_of(clinic, kit)) == 1


async def test_a_test_that_was_also_given_online_says_so(clinic, away):
    morning = await Morning.plan(clinic, "tower")
    kit = await away.pack(morning)
    await morning.take()
    assert (await away.check_in(kit))["waiting"] == {kit["sitting_id"]: []}
    ok(await morning.sign())
    ok(await away.send((given := away.begin(kit).take()).log()))
    assert "offline_twice" in await flags(clinic, given.path)
    sitting = await morning.now()
    assert (sitting["state"], len(sitting["given"])) == ("to_sign", 2)


async def test_other_items_than_the_servers_are_scored_as_shown_and_flagged(clinic, away):
    kit = await away.pack(await Morning.plan(clinic, "matrices", "matrices"))
    ours, other = away.begin(kit), away.begin(kit, 1).take()
    assert ok(await away.send(other.log(voucher=ours.test["voucher"]))) == STORED
    assert await flags(clinic, ours.path) == {"offline": "note", "offline_differs": "caution"}
    counts = ok(await clinic.http.get(ours.path))["counts"]
    assert counts == json.loads(other.engine.result())["counts"]


@pytest.mark.parametrize("fault", ["item", "step"])
async def test_what_cannot_be_replayed_is_kept_and_does_not_count(clinic, away, fault):
    kit = await away.pack(await Morning.plan(clinic, "matrices"))
    given = away.begin(kit).take()
    entry = json.loads(given.entries[3])
    if fault == "item":
        entry["shown"] |= {"stage": 99, "item": entry["shown"]["item"] | {"id": "none"}}
    else:
        entry["step"]["choice"] = 999
    given.entries[3] = json.dumps(entry)
    for _ in range(2):
        assert ok(await away.send(given.log())) == {"fate": "stored", "status": "stopped"}

    stored = await stored_session(clinic.site.context, given.test["session_id"])
    assert (stored.seq, stored.state.stopped_because) == (5, "technical")
    [batch] = await stored.late_batches()
    assert (len(batch.unreplayed), batch.counted) == (len(given.entries) - 3, 0)
    assert "offline_differs" in await flags(clinic, given.path)


async def test_a_blank_place_makes_its_person_once_and_merges_nobody(clinic):
    _, examiner = await clinic.add_examiner()
    away, known = await Away.prepare(examiner), await clinic.add_test_taker(code="BED-4")
    kit = await away.blank("tower", "plt")
    suited = [
        at for at, it in enumerate(kit["tests"]) if it["min_age"] <= 10 <= (it["max_age"] or 99)
    ]
    newcomer = {"code": "bed-4", "age_years": 10}
    logs = [away.begin(kit, at).take().log(newcomer=newcomer) for at in suited]
    assert [ok(each) for each in await asyncio.gather(*map(away.send, logs))] == [STORED] * 2

    sitting = ok(await examiner.http.get(f"/sittings/{kit['sitting_id']}"))
    assert sitting["test_taker_code"].startswith("bed-4 (") and sitting["state"] == "to_sign"
    assert {it["age_years"] for it in sitting["given"]} == {10}
    assert "9-13" in [it["form"] for it in sitting["given"]]
    assert ok(await clinic.http.get(f"/test-takers/{known['id']}"))["session_count"] == 0


@pytest.mark.parametrize("is_blank", [False, True])
async def test_an_erased_persons_log_is_dropped(clinic, away, is_blank):
    kit = await (away.blank("plt") if is_blank else away.pack(await Morning.plan(clinic, "plt")))
    log = away.begin(kit).take().log(newcomer={"age_years": 30})
    ok(await away.send(log))
    ok(await clinic.http.delete(person := f"/test-takers/{kit['test_taker_id']}"))
    assert ok(await away.send(log)) == {"fate": "dropped", "status": None}
    assert (await clinic.http.get(person)).status_code == 404
    assert (await away.check_in(kit))["people_gone"] == [kit["test_taker_id"]]


async def test_a_deleted_sitting_and_a_lost_preparation_lose_no_answer(clinic, away):
    morning = await Morning.plan(clinic, "tower", "plt")
    kit = await away.pack(morning)
    ok(await clinic.http.delete(morning.path))
    async with clinic.site.context.database.write() as connection:  # as a restore would
        await connection.execute(tablets.delete().filter_by(id=UUID(away.created["id"])))
    logs = [away.begin(kit).take().log(), away.begin(kit, 1).log(skipped=True)]
    assert refusal(await away.send(logs[0])) == (401, "invalid_token")
    for log in logs:
        ok(await clinic.http.post("/offline-logs", json=away.sealed(log)))
    sitting = await morning.now()
    assert (sitting["state"], sitting["waiting"][0]["skipped"]) == ("to_sign", True)


@pytest.mark.parametrize("ending", ["revoked", "expired", "deactivated", "unshared"])
async def test_a_preparation_ends_and_its_logs_are_still_taken_with_a_caution(
    clinic, clock, ending
):
    (user, examiner), person = await clinic.add_examiner(), await clinic.add_test_taker()
    sharing = f"/test-takers/{person['id']}/sharing"
    ok(await clinic.http.patch(sharing, json={"user_id": user["id"], "access": "shared"}))
    away = await Away.prepare(examiner, days=1)
    morning = await Morning.plan(examiner, "tower", "tower", taker=person)
    kit = await away.pack(morning)
    in_time = away.begin(kit).take()
    match ending:
        case "revoked":
            ok(await clinic.http.delete(away.path))
        case "deactivated":
            ok(await clinic.http.patch(f"/users/{user['id']}", json={"active": False}))
        case "unshared":
            ok(await clinic.http.patch(sharing, json={"user_id": user["id"], "access": "none"}))
        case "expired":
            clock.advance(days=2)
            clinic.http = clinic.site.browser(
                ok(await clinic.site.sign_in(clinic.email))["access_token"]
            )

    standing = await away.check_in(kit)
    assert standing["state"] != "ready" or standing["people_gone"] == [person["id"]]
    for given in (in_time, late := away.begin(kit, 1).take()):
        assert ok(await away.send(given.log())) == STORED
    assert "offline_revoked" in await flags(clinic, late.path)
    assert ("offline_revoked" in await flags(clinic, in_time.path)) == (ending != "expired")


async def test_a_log_that_is_damaged_or_anothers_is_refused_and_changes_nothing(site, clinic, away):
    kit = await away.pack(await Morning.plan(clinic, "tower"))
    log, other = away.begin(kit).take().log(), await Away.prepare(clinic)
    body = away.sealed(log)
    replies = [
        await away.http.post("/tablet/logs", json=body | {"sealed": body["sealed"][:-40]}),
        await away.http.post("/tablet/logs", json=body | {"sealed": "é"}),
        await away.send(log | {"voucher": log["voucher"].replace('"tower"', '"plt"')}),
        await away.send(log | {"entries": ["[1]"]}),
        await other.send(log),
        await other.http.post("/tablet/logs", json=body),
        await (await site.add_clinic()).http.post("/offline-logs", json=body),
    ]
    assert {refusal(each) for each in replies} == {(422, "unreadable_log")}
    assert await sessions_of(clinic, kit) == []


async def test_no_quiz_and_no_test_without_an_examiner_reaches_a_tablet(site, clinic, away):
    quiz = (await add_bank(clinic))["instrument"]
    morning = await Morning.plan(clinic, quiz, "plt", question="Why the falls?")
    kit = await away.pack(morning)
    assert [it["instrument"] for it in kit["online_only"]] == [quiz]
    assert len(kit["definitions"]) == 1 and "falls" not in json.dumps(kit)

    at_home = await Morning.plan(clinic, "tower")
    at_home.device = await at_home.link(at_home=True)
    stranger = await (await site.add_clinic()).start()
    for tablet in (await morning.open(), await at_home.open(), stranger):
        assert refusal(await away.stand_by(tablet)) == (403, "forbidden")
    token = at_home.device.headers["authorization"].split()[1]
    assert (await away.http.post("/tablet/sitting", json={"token": token})).status_code == 403


async def test_a_tablet_is_not_told_whose_test_a_colleague_gives_on_it(clinic):
    _, examiner = await clinic.add_examiner()
    away = await Away.prepare(examiner)
    online, kit, given = await begun_online(clinic, away)
    assert (kit["code"], kit["age_years"]) == (None, None)
    assert ok(await away.send(given.take().log())) == STORED
    assert await flags(clinic, online.path) == {"offline": "note"}
    adding = await clinic.http.post(away.path + (await Morning.plan(clinic, "plt")).path, json={})
    assert refusal(adding) == (409, "tablet_of_another")


async def test_a_flagged_answer_is_seen_on_the_tablet_and_then_on_today(clinic, away):
    bank = await add_questionnaire(clinic)
    given = away.begin(await away.pack(await Morning.plan(clinic, bank["instrument"])))
    replies = [reply(bank["items"][code]["id"], LOUD[code]) for code in ("noise", "calm", "unsafe")]
    given.take([{"elapsed_ms": 900, "page": {"replies": replies, "then": "next"}}, STOP])
    assert json.loads(given.engine.result())["alerts"] == 1
    ok(await away.send(given.log()))
    flagged = ok(await clinic.http.get("/today"))["flagged"]
    assert [it["id"] for it in flagged] == [given.test["session_id"]]


async def test_a_tablet_hands_in_a_test_whose_examiner_a_restore_has_lost(clinic):
    away, morning = await Away.prepare(clinic), await Morning.plan(clinic, "tower")
    given = away.begin(await away.pack(morning)).take()
    voucher = formats.read(sealing.Voucher, given.test["voucher"].partition(".")[2])
    of_nobody = voucher.model_copy(update={"examiner_id": uuid4()})
    log = given.log(voucher=sealing.signed(clinic.site.context.keys, of_nobody))
    assert ok(await away.send(log)) == {"fate": "stored", "status": "completed"}
