import asyncio
import csv
import io
import json
from uuid import UUID, uuid4

import pytest
from openpyxl import load_workbook

from halfsplit_api.sessions import typed_codes
from tests.api.catalogue.question_files.samples import picture
from tests.api.clinic import ok, refusal
from tests.api.operations.privacy.people import every_row
from tests.api.school import Classroom, add_bank, sums, take
from tests.api.spec_routes import filled, guarded_routes


@pytest.fixture
async def bank(clinic):
    return await add_bank(clinic)


@pytest.fixture
async def room(clinic):
    return await Classroom.add(clinic)


async def test_a_pupil_comes_back_as_themselves_and_finds_the_same_question(room, bank):
    exam, phone = await room.assign(bank, "exam"), await room.join("Owl")
    tablet = await phone.open(exam)
    await take(tablet, questions=1)
    elsewhere = await room.come_back(phone.joined["return_code"].lower().replace("-", " "))
    home = ok(await elsewhere.http.get("/pupil"))
    assert (home["nickname"], home["assignments"][0]["next_action"]) == ("Owl", "resume")
    assert await (await elsewhere.open(exam)).next_item() == await tablet.next_item()


async def test_a_repeated_join_is_one_pupil_and_a_nickname_lets_nobody_in(room, site):
    body = {"code": room.created["join_code"], "nickname": "Owl", "request_id": str(uuid4())}
    first, again = await asyncio.gather(*(room.enter("/pupil/join", body) for _ in range(2)))
    assert first.joined["return_code"] == again.joined["return_code"]
    assert ok(await again.http.get("/pupil"))["number"] == 1
    for other in ({"request_id": str(uuid4())}, {"request_id": None}, {"nickname": " OWL"}):
        reply = await site.browser().post("/pupil/join", json=body | other)
        assert refusal(reply) == (409, "nickname_taken")
    assert (await room.join("Owl 2")).joined["number"] == 2
    assert [pupil["nickname"] for pupil in await room.pupils()] == ["Owl", "Owl 2"]


async def test_a_new_return_code_keeps_the_pupil_and_shuts_out_the_old_devices(room, bank, site):
    exam, phone = await room.assign(bank, "exam"), await room.join()
    tablet, [pupil] = await phone.open(exam), await room.pupils()
    renewed = ok(await room.clinic.http.post(f"{room.path}/pupils/{pupil['id']}/return-code"))
    assert refusal(await phone.http.get("/pupil")) == (401, "invalid_token")
    assert refusal(await tablet.http.get(f"{tablet.path}/next-item")) == (401, "invalid_token")
    old = await site.browser().post(
        "/pupil/return", json={"return_code": phone.joined["return_code"]}
    )
    assert refusal(old) == (404, "unknown_code")
    again = await (await room.come_back(renewed["return_code"])).open(exam)
    assert (again.path, (await again.next_item())["seq"]) == (tablet.path, 1)


async def test_joining_can_be_closed_and_the_code_renewed_without_losing_pupils(room, site):
    phone, teacher, visitor = await room.join(), room.clinic.http, site.browser()
    code = {"code": room.created["join_code"]}
    assert ok(await visitor.post("/pupil/class-preview", json=code))["name"] == "7B"
    ok(await teacher.patch(room.path, json={"joining_open": False}))
    assert refusal(await visitor.post("/pupil/join", json=code)) == (409, "joining_closed")
    ok(await teacher.post(f"{room.path}/join-code"))
    assert refusal(await visitor.post("/pupil/join", json=code)) == (404, "unknown_code")
    assert ok(await phone.http.get("/pupil"))["number"] == 1
    ok(await teacher.patch(room.path, json={"archived": True}))
    assert refusal(await phone.http.get("/pupil")) == (401, "invalid_token")


async def test_a_class_joins_from_one_address_but_guessing_is_stopped(
    room, site, clock, monkeypatch
):
    address = f"school-{uuid4()}"
    phones = await asyncio.gather(*(room.join(address=address) for _ in range(30)))
    assert sorted(phone.joined["number"] for phone in phones) == list(range(1, 31))
    monkeypatch.setattr(typed_codes, "WRONG_CODES_PER_ADDRESS", 3)
    guesser = site.browser(address=address)
    guesses = [await guesser.post("/pupil/join", json={"code": "BBBB-BBBB"}) for _ in range(4)]
    assert [reply.status_code for reply in guesses] == [404, 404, 404, 429]
    await room.join(address="elsewhere")
    clock.advance(minutes=16)
    await room.join(address=address)


async def test_an_exam_shows_no_keys_and_is_taken_once_unless_the_teacher_allows(room, bank):
    exam, phone = await room.assign(bank, "exam"), await room.join()
    assert refusal(await phone.ask_to_open(exam, mode="practice")) == (422, "invalid_request")
    tablet, double_tap = await asyncio.gather(phone.open(exam), phone.open(exam))
    assert tablet.path == double_tap.path
    dodge = await tablet.put(1, {"elapsed_ms": 900, "skip": "disturbed"})
    assert refusal(dodge) == (422, "cannot_skip")
    receipts = await take(tablet)
    result = ok(await phone.http.get(f"/pupil/results/{tablet.created['id']}"))
    assert {receipt["outcome"]["verdict"] for receipt in receipts} == {"recorded"}
    assert "correct" not in json.dumps([receipts, result])

    assert refusal(await phone.ask_to_open(exam)) == (409, "no_attempts_left")
    [card] = ok(await phone.http.get("/pupil"))["assignments"]
    assert (card["next_action"], card["obstacle"]) == ("none", "no_attempts_left")
    [pupil] = await room.pupils()
    ok(await room.clinic.http.put(f"{exam['path']}/retakes/{pupil['id']}"))
    [card] = ok(await phone.http.get("/pupil"))["assignments"]
    assert (card["next_action"], card["obstacle"]) == ("start", None)
    ok(await (await phone.open(exam)).put(1, {"elapsed_ms": 900, "stop": "other"}))
    assert refusal(await phone.ask_to_open(exam)) == (409, "no_attempts_left")
    [line] = (await room.results(exam))["pupils"]
    assert (line["attempts"], line["counted"]["number"], line["mark"]) == (2, 1, card["mark"])


async def test_practice_gives_feedback_and_starts_from_the_last_result(room, bank):
    practice, phone = await room.assign(bank, policy="stradaptive"), await room.join()
    receipts = await take(await phone.open(practice))
    assert receipts[0]["outcome"]["quiz"]["feedback"]["correct_choices"]
    left_open = await phone.open(practice)
    stored = await left_open.stored()
    last = receipts[-1]["outcome"]["quiz"]["summary"]
    assert stored.pinned.setup.options["earlier_estimate"] == last["estimate"]
    assert stored.state.pending.secret["why"] == "start_earlier"

    await phone.open(await room.assign(bank, "exam"))
    assert refusal(await phone.ask_to_open(practice)) == (409, "exam_in_progress")
    assert refusal(await left_open.put(1, {"elapsed_ms": 900, "choice": 0})) == (
        401,
        "invalid_token",
    )


async def test_closing_practice_ends_attempts_and_a_stopped_one_has_not_passed(room, clinic):
    exam = await room.assign(await add_bank(clinic, pass_mark=0.5))
    slow, late = await room.join(), await room.join()
    await take(await slow.open(exam), questions=3)
    ok(await clinic.http.patch(exam["path"], json={"open": False, "end_attempts": True}))
    assert refusal(await late.ask_to_open(exam)) == (409, "assignment_closed")
    line = (await room.results(exam))["pupils"][0]
    assert (line["counted"]["status"], line["result"]["right"]) == ("stopped", 3)
    assert line["result"]["passed"] is None
    assert refusal(await clinic.http.delete(exam["path"])) == (409, "assignment_started")


async def test_the_class_view_and_the_gradebook_agree_with_the_answers_given(room, bank, clock):
    exam = await room.assign(bank, "exam", max_length=12, time_limit_seconds=60)
    strong, uneven, gone, _absent = [await room.join(n) for n in ("=1+1", "Лисиця", "", "")]
    await take(await strong.open(exam))
    await take(await uneven.open(exam), lambda item: item["quiz"]["topic"] == "Even")
    await gone.open(exam)
    clock.advance(seconds=90)

    view = await room.results(exam)
    assert [line["result"] and line["result"]["right"] for line in view["pupils"]] == [
        12,
        6,
        0,
        None,
    ]
    assert not any(line["in_progress"] for line in view["pupils"])
    by_topic = [(t["topic"], t["asked"], t["right"], t["pupils_to_study"]) for t in view["topics"]]
    assert by_topic == [("Odd", 12, 6, 1), ("Even", 12, 12, 0)]
    seven = next(question for question in view["questions"] if question["text"] == "7 + 1")
    assert (seven["asked"], seven["right"], seven["mean_seconds"]) == (2, 1, 4)
    assert seven["wrong_answers"] == [{"answer": ["9"], "pupils": 1}]

    file = await room.clinic.http.get(f"{room.path}/gradebook")
    rows = list(csv.DictReader(io.StringIO(file.content.decode("utf-8-sig"))))
    assert [(row["nickname"], row["status"], row["points"]) for row in rows] == [
        ("'=1+1", "completed", "24"),
        ("Лисиця", "completed", "12"),
        ("", "time ran out", "0"),
        ("", "not started", ""),
    ]
    file = await room.clinic.http.get(f"{room.path}/gradebook?format=xlsx&language=uk")
    sheet = load_workbook(io.BytesIO(file.content)).active
    assert (sheet["A1"].value, sheet["B2"].value, sheet["B2"].data_type) == ("учень", "=1+1", "s")


async def test_the_gradebook_is_named_after_its_class_whatever_that_is_called(clinic):
    room = ok(await clinic.http.post("/classes", json={"name": '7-Б "; ../x'}))
    file = await clinic.http.get(f"/classes/{room['id']}/gradebook")
    plain = f'attachment; filename="gradebook-{room["id"][:8]}.csv"'
    named = "filename*=UTF-8''gradebook-7-%D0%91-x.csv"
    assert file.headers["content-disposition"] == f"{plain}; {named}"


async def test_the_class_view_keeps_a_wrong_order_as_it_was_given(room, clinic):
    bank = ok(await clinic.http.post("/banks", json={"title": "Order"}))
    steps = [{"text": text} for text in "abc"]
    question = {"kind": "ordering", "text": "In order", "options": steps}
    ok(await clinic.http.post(f"/banks/{bank['id']}/questions", json=question))
    ok(await clinic.http.post(f"/banks/{bank['id']}/versions"))
    exam = await room.assign(bank, "exam")
    for order, phone in [(order, await room.join()) for order in ("cab", "cab", "bac")]:
        tablet = await phone.open(exam)
        shown = [it["text"] for it in (await tablet.next_item())["item"]["quiz"]["options"]]
        parts = [{"choice": shown.index(text)} for text in order]
        ok(await tablet.put(1, {"elapsed_ms": 4000, "parts": parts}))
    [line] = (await room.results(exam))["questions"]
    assert line["wrong_answers"] == [
        {"answer": [*"cab"], "pupils": 2},
        {"answer": [*"bac"], "pupils": 1},
    ]


async def test_the_teacher_chooses_which_attempt_counts(room, bank):
    practice, phone = await room.assign(bank), await room.join()
    for right in (2, 4, 0):
        await take(await phone.open(practice), lambda item, n=right: item["quiz"]["number"] <= n)
    for attempt, number in {"first": 1, "best": 2, "latest": 3}.items():
        [line] = (await room.results(practice, attempt=attempt))["pupils"]
        assert line["counted"]["number"] == number


async def test_a_pupil_reaches_only_their_own_things(room, bank, site):
    practice, phone, other = await room.assign(bank), await room.join(), await room.join()
    theirs = await other.open(practice)
    await take(theirs)
    reply = await phone.http.get(f"/pupil/results/{theirs.created['id']}")
    assert refusal(reply) == (404, "not_found")
    stranger = await (await Classroom.add(room.clinic)).join()
    assert refusal(await stranger.ask_to_open(practice)) == (404, "not_found")
    for name, method, path in guarded_routes(site.app):
        if not path.startswith("/pupil"):
            reply = await phone.http.request(method, filled(path, session_id=theirs.created["id"]))
            assert reply.status_code in (401, 403), name


async def test_another_organisation_finds_no_bank_picture_or_class(room, bank, clinic, site):
    exam, _, outsider = await room.assign(bank), await room.join(), await site.add_clinic()
    [draft, *_] = ok(await clinic.http.get(f"{bank['path']}/questions"))["items"]
    ids = {
        "bank_id": bank["id"],
        "question_id": draft["question"]["id"],
        "picture_id": ok(await clinic.http.post("/pictures", content=picture()))["id"],
        "class_id": room.created["id"],
        "assignment_id": exam["id"],
        "pupil_id": (await room.pupils())[0]["id"],
    }
    bodies = {
        "change_bank": {"revision": 1},
        "add_question": draft["question"],
        "change_question": draft,
        "move_question": {"before": None},
        "add_assignment": {"bank_id": bank["id"], "mode": "exam"},
        "change_assignment": {"open": False},
        "change_allowances": {"pupil_ids": [ids["pupil_id"]]},
        "override_mark": {"percent": 100, "reason": "Mine"},
        "share_class": {"user_id": str(uuid4()), "access": "shared"},
    }
    for name, method, path in guarded_routes(site.app):
        if path.startswith(("/banks/", "/classes/", "/pictures/")):
            query = {"format": "csv", "revision": 1}
            reply = await outsider.http.request(
                method, filled(path, **ids), json=bodies.get(name, {}), params=query
            )
            assert refusal(reply) == (404, "not_found"), name
    for path in ("/banks", "/classes"):
        assert ok(await outsider.http.get(path))["total"] == 0
    own_class = await Classroom.add(outsider)
    reply = await outsider.http.post(f"{own_class.path}/assignments", json=bodies["add_assignment"])
    assert refusal(reply) == (422, "unknown_instrument")


async def test_names_and_codes_are_encrypted_and_a_removed_pupil_is_shut_out(room, site):
    phone, [pupil] = await room.join("Zebrafinch"), await room.pupils()
    path = f"{room.path}/pupils/{pupil['id']}"
    ok(await room.clinic.http.patch(path, json={"label": "Window seat"}))
    assert "Window" not in (await phone.http.get("/pupil")).text
    dump = repr(await every_row(site))
    assert repr(UUID(pupil["id"])) in dump
    for secret in ("Zebrafinch", "Window", phone.joined["return_code"], room.created["join_code"]):
        assert secret not in dump
    ok(await room.clinic.http.delete(path))
    assert refusal(await phone.http.get("/pupil")) == (401, "invalid_token")
    entries = ok(await room.clinic.http.get(f"/audit?subject_id={pupil['id']}"))["items"]
    assert [entry["action"] for entry in entries[:3]] == [
        "pupil.remove",
        "pupil.change",
        "pupil.join",
    ]


async def test_five_of_eight_is_63_on_the_screen_in_the_gradebook_and_in_the_report(room, clinic):
    bank = await add_bank(clinic, sums(8), min_length=8, max_length=8)
    exam = await room.assign(bank, "exam", max_length=8)
    tablet = await (await room.join()).open(exam)
    await take(tablet, knows=lambda item: item["quiz"]["number"] <= 5)
    [line] = (await room.results(exam))["pupils"]
    assert (line["result"]["expected_score"], line["expected_percent"]) == (0.625, 63)
    book = await clinic.http.get(f"{room.path}/gradebook", params={"format": "csv"})
    [row] = csv.DictReader(io.StringIO(book.content.decode("utf-8-sig")))
    assert row["expected score (%)"] == "63"
    report = await clinic.http.get(f"{tablet.path}/report")
    assert "63%" in report.text and "62%" not in report.text


async def test_an_assignment_says_when_its_bank_or_class_is_archived(room, bank, clinic):
    assert not (await room.assign(bank))["archived"]
    for path in (bank["path"], room.path):
        for archived in (True, False):
            now = ok(await clinic.http.get(path))
            change = {"archived": archived} | {k: now[k] for k in now.keys() & {"revision"}}
            ok(await clinic.http.patch(path, json=change))
            [assignment] = ok(await clinic.http.get(f"{room.path}/assignments"))
            assert assignment["archived"] is archived
