import ast
import json
import re
from pathlib import Path

import pytest
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError

import halfsplit_api
from tests.api.clinic import ok, refusal
from tests.needs import ROOT


async def test_the_log_says_who_read_or_changed_what_and_holds_no_personal_value(clinic, site):
    await site.sign_in(clinic.email, "a guess")
    colleague, theirs = await clinic.add_user("admin")
    taker = await clinic.add_test_taker()
    ok(await clinic.http.patch(f"/test-takers/{taker['id']}", json={"nationality": "Ruritanian"}))
    tablet = await clinic.start(taker)
    ok(await tablet.put(1, {"elapsed_ms": 10, "stop": "distress"}))
    ok(await theirs.get(f"/test-takers/{taker['id']}"))
    ok(await theirs.get(f"{tablet.path}/report"))

    reply = await clinic.http.get("/audit")
    entries = [(e["actor_email"], e["action"], e["subject_id"]) for e in ok(reply)["items"]]
    assert entries[:6] == [
        (colleague["email"], "report.read", tablet.created["id"]),
        (colleague["email"], "test_taker.read", taker["id"]),
        (None, "session.stop", tablet.created["id"]),
        (clinic.email, "session.create", tablet.created["id"]),
        (clinic.email, "test_taker.change", taker["id"]),
        (clinic.email, "test_taker.add", taker["id"]),
    ]
    assert "user.sign_in_failed" in [action for _, action, _ in entries]
    assert not any(value in reply.text for value in ("Ruritanian", "distress", taker["code"]))


async def test_the_log_is_filtered_by_person_kind_and_time_and_paged(clinic, clock):
    colleague, theirs = await clinic.add_user()
    await clinic.add_test_taker()
    clock.advance(minutes=1)
    moment = clock().isoformat()
    ok(await theirs.post("/test-takers", json={"age_years": 9}))
    ok(await theirs.get("/test-takers"))

    async def found(**query):
        page = ok(await clinic.http.get("/audit", params=query))
        return page["total"], [entry["action"] for entry in page["items"]]

    later = ["test_taker.list", "test_taker.add"]
    assert await found(since=moment) == (2, later)
    assert await found(before=moment, action="test_taker") == (1, ["test_taker.add"])
    assert await found(actor_id=colleague["id"], action=["test_taker", "report"]) == (2, later)
    assert await found(action="test_taker", limit=1, offset=1) == (3, ["test_taker.add"])
    assert await found(action=["test", "test_take_"]) == (0, [])
    added = ok(await clinic.http.get("/audit", params={"action": "user.add"}))["items"]
    assert [entry["subject_email"] for entry in added] == [colleague["email"], clinic.email]
    at_the_edge = await clinic.http.get("/audit", params={"since": "0001-01-01T00:00:00+05:00"})
    assert refusal(at_the_edge) == (422, "invalid_request")


def test_the_screen_has_words_for_every_action():
    words = json.loads((ROOT / "frontend/src/locales/en/audit.json").read_text())["actions"]
    recorded = set()
    for file in Path(halfsplit_api.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(file.read_text())):
            name = getattr(getattr(call, "func", None), "id", None)
            if name in ("record", "record_alone"):
                recorded.update(re.findall(r"'([a-z_]+)\.([a-z_]+)'", ast.unparse(call)))

    assert len(recorded) > 50
    assert [each for each in recorded if each[1] not in words.get(each[0], {})] == []


async def test_the_database_itself_refuses_to_change_the_log(clinic, site):
    database = site.context.database
    replace = "REPLACE INTO audit_log SELECT * FROM audit_log"
    for statement in (
        "UPDATE audit_log SET action = 'nothing'",
        "DELETE FROM audit_log",
        replace if database.is_sqlite else "TRUNCATE audit_log",
    ):
        with pytest.raises(IntegrityError, match="append-only"):
            async with database.write() as connection:
                await connection.execute(text(statement))


async def test_the_log_names_the_colleague_and_the_app(clinic, site):
    (leaver, _), (successor, _) = await clinic.add_user(), await clinic.add_user()
    taker = await clinic.add_test_taker()
    share = {"user_id": leaver["id"], "access": "shared"}
    ok(await clinic.http.patch(f"/test-takers/{taker['id']}/sharing", json=share))
    hand_over = {"to_user_id": successor["id"]}
    ok(await clinic.http.post(f"/users/{leaver['id']}/hand-over", json=hand_over))
    key = ok(await clinic.http.post("/api-keys", json={"app": "Atlas", "instruments": ["tower"]}))
    asked = {"user_id": "1", "instrument": "tower", "age_years": 30}
    ok(await site.browser(key["key"]).post("/app-sessions", json=asked))

    log = {entry["action"]: entry for entry in ok(await clinic.http.get("/audit"))["items"]}
    assert log["test_taker.share"]["recipient_email"] == leaver["email"]
    assert log["user.hand_over"]["recipient_email"] == successor["email"]
    assert log["api_key.add"]["subject_app"] == log["session.create"]["actor_app"] == "Atlas"


async def test_following_a_test_makes_one_entry_a_spell_for_each_reader(clinic, site, clock):
    tablet, (_, colleague) = await clinic.start(), await clinic.add_user("admin")
    for http in (clinic.http, colleague, clinic.http, colleague, clinic.http):
        ok(await http.get(tablet.path))
    clock.advance(minutes=16)
    later = site.browser(ok(await site.sign_in(clinic.email))["access_token"])
    ok(await later.get(tablet.path))
    assert ok(await later.get("/audit", params={"action": "session.read"}))["total"] == 3
