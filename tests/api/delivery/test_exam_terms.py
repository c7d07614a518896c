"""Dates, time, admission and release: who may sit an exam, for how long, and what they see."""

import json
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.api.clinic import ok, refusal
from tests.api.school import Classroom, add_bank, answer, sums, take

ROME = ZoneInfo("Europe/Rome")


@pytest.fixture
async def bank(clinic):
    return await add_bank(clinic, pass_mark=0.5, min_length=12)


@pytest.fixture
async def room(clinic):
    return await Classroom.add(clinic, time_zone="Europe/Rome")


@pytest.fixture
def soon(clock):
    """A time as a teacher in Rome types it."""
    return lambda **span: f"{(clock() + timedelta(**span)).astimezone(ROME):%Y-%m-%dT%H:%M:%S}"


async def seconds_left(tablet):
    seq = (await tablet.next_item())["seq"]
    item = ok(await tablet.put(seq, {"elapsed_ms": 0, "check_time": True}))["next"]["item"]
    return item and item["quiz"].get("time_left_ms", float("inf")) / 1000


def about(seconds):
    return pytest.approx(seconds, abs=15)


async def test_an_exam_opens_and_closes_by_the_classs_clock(room, bank, clock, soon):
    early, slow, absent = [await room.join() for _ in range(3)]
    dates = {"opens_at": soon(minutes=2), "closes_at": soon(minutes=8)}
    exam = await room.assign(bank, "exam", title="Week 3", time_limit_seconds=300, **dates)
    assert (exam["title"], exam["phase"]) == ("Week 3", "scheduled")
    assert exam["opens_at"][:19] == dates["opens_at"] and exam["opens_at"][19:21] == "+0"
    assert refusal(await early.ask_to_open(exam)) == (409, "not_open_yet")
    assert (await early.card(exam))["opens_at"] == exam["opens_at"]
    clock.advance(minutes=2)
    assert await seconds_left(await early.open(exam)) == about(300)
    clock.advance(minutes=4)
    assert await seconds_left(await slow.open(exam)) == about(120)
    clock.advance(minutes=3)
    assert refusal(await absent.ask_to_open(exam)) == (409, "assignment_closed")
    view = await room.results(exam)
    assert [it["standing"] for it in view["pupils"]] == ["time_ran_out"] * 2 + ["not_started"]
    assert view["pupils"][0]["mark"]["passed"] is False


@pytest.mark.parametrize(
    ("terms", "code"),
    [
        ({"opens_at": "2031-03-30T02:30"}, "no_such_time"),
        (
            {"opens_at": "2031-05-02T09:00", "closes_at": "2031-05-02T07:00Z"},
            "closes_before_opening",
        ),
        ({"closes_at": "0001-01-01T00:00"}, "invalid_request"),
        ({"policy": "fixed", "question_ids": ["none"]}, "unknown_question"),
        ({"policy": "fixed", "mode": "practice"}, "invalid_request"),
    ],
)
async def test_terms_that_make_no_sense_are_refused_by_name(room, bank, terms, code):
    body = {"bank_id": bank["id"], "mode": "exam", **terms}
    assert refusal(await room.clinic.http.post(f"{room.path}/assignments", json=body)) == (
        422,
        code,
    )
    assert ok(await room.clinic.http.get(f"{room.path}/assignments")) == []


async def test_a_change_touches_only_what_is_sent_and_reaches_attempts_under_way(room, bank, clock):
    phone = await room.join()
    exam = await room.assign(bank, "exam", title="Week 3", attempts=2)
    tablet = await phone.open(exam)
    assert await seconds_left(tablet) == float("inf")
    changed = await room.change(exam, time_limit_seconds=120)
    assert (changed["title"], changed["attempts"], changed["open"]) == ("Week 3", 2, True)
    assert await seconds_left(tablet) == about(120)
    await room.change(exam, time_limit_seconds=None, title=None)
    clock.advance(minutes=5)
    assert (await room.results(exam))["pupils"][0]["in_progress"]
    await room.change(exam, time_limit_seconds=60)
    view = await room.results(exam)
    assert (view["assignment"]["title"], view["pupils"][0]["standing"]) == ("Sums", "time_ran_out")
    assert (await phone.card(exam))["attempts_left"] == 1


async def test_extra_time_lengthens_the_limit_and_the_closing_time_and_is_reported(
    room, bank, clinic, clock, soon
):
    usual, always, once = [await room.join(name) for name in ("Owl", "Fox", "Elk")]
    needs = {"extra_time_percent": 50, "read_aloud": True}
    ok(await clinic.http.patch(f"{room.path}/pupils/{await room.id_of(always)}", json=needs))
    exam = await room.assign(bank, "exam", time_limit_seconds=240, closes_at=soon(minutes=3))
    tablets = [await phone.open(exam) for phone in (usual, always, once)]
    await room.allow(exam, once, extra_minutes=5)
    assert [await seconds_left(it) for it in tablets] == [about(180), about(300), about(480)]
    assert (await always.card(exam))["time_limit_seconds"] == 360
    aloud = [(await it.next_item())["presentation"].get("read_aloud") for it in tablets]
    assert aloud == [None, "en", None]
    clock.advance(minutes=4)
    await take(tablets[1])
    assert [it["standing"] for it in (await room.results(exam))["pupils"]] == [
        "time_ran_out",
        "completed",
        "running",
    ]
    report = ok(await clinic.http.get(f"{tablets[1].path}/report"))
    facts = {fact["label"]: fact["value"] for fact in report["facts"]}
    assert (facts["Pupil"], facts["Class"]) == ("#2 Fox", "7B")
    assert facts["Accommodations"] == "extra time (2 min) and questions could be read aloud"
    assert report["taken_in"] == {"class_id": room.created["id"], "assignment_id": exam["id"]}


async def test_other_dates_and_more_attempts_hold_for_those_pupils_alone(room, bank, clock, soon):
    ill, other = await room.join(), await room.join()
    exam = await room.assign(bank, "exam", open=False)
    await room.allow(exam, ill, opens_at=soon(minutes=1), closes_at=soon(minutes=9))
    await room.allow(exam, ill, extra_attempts=1)
    assert refusal(await ill.ask_to_open(exam)) == (409, "not_open_yet")
    clock.advance(minutes=2)
    await ill.sit(exam), await ill.sit(exam)
    assert refusal(await ill.ask_to_open(exam)) == (409, "no_attempts_left")
    assert refusal(await other.ask_to_open(exam)) == (409, "assignment_closed")
    assert not (await ill.card(exam))["answers_released"], "It is still open for someone."


async def test_ending_it_for_everyone_gives_verdicts_and_a_retake_then_works(room, bank, clinic):
    nearly, barely, absent = [await room.join() for _ in range(3)]
    exam = await room.assign(bank, "exam", max_length=12)
    await take(await nearly.open(exam), questions=11)
    await take(await barely.open(exam), questions=2)
    await room.change(exam, open=False, end_attempts=True)
    lines = (await room.results(exam))["pupils"][:2]
    found = [(it["standing"], it["mark"]["percent"], it["mark"]["passed"]) for it in lines]
    assert found == [("time_ran_out", 92, True), ("time_ran_out", 17, False)]
    report = await clinic.http.get(f"/sessions/{lines[0]['counted']['session_id']}/report")
    assert "reaches the pass mark" in report.text and "count as wrong" in report.text

    ok(await clinic.http.put(f"{exam['path']}/retakes/{await room.id_of(barely)}"))
    assert [(await it.card(exam))["answers_released"] for it in (nearly, barely)] == [True, False]
    await barely.sit(exam)
    assert await room.marks(exam) == [92, 100, None]
    for phone in (barely, absent):
        assert refusal(await phone.ask_to_open(exam)) == (409, "assignment_closed")


@pytest.mark.parametrize("was_closed", [False, True])
async def test_a_retake_that_has_lapsed_is_no_longer_listed_and_can_be_allowed_again(
    room, bank, clinic, was_closed
):
    async def allow():
        ok(await clinic.http.put(f"{exam['path']}/retakes/{await room.id_of(phone)}"))

    async def standing():
        [line] = (await room.results(exam))["pupils"]
        return line["retake_allowed"], (await phone.card(exam))["next_action"]

    phone = await room.join()
    exam = await room.assign(bank, "exam")
    await phone.sit(exam)
    await room.change(exam, open=not was_closed)
    await allow()
    assert await standing() == (True, "start")
    await room.change(exam, open=False, end_attempts=was_closed)
    assert await standing() == (False, "none")
    await allow()
    assert await standing() == (True, "start")


async def test_a_retake_is_refused_if_it_cannot_let_in_a_pupil_who_never_started(
    room, bank, clinic
):
    async def allow(phone):
        return await clinic.http.put(f"{exam['path']}/retakes/{await room.id_of(phone)}")

    absent = await room.join()
    exam = await room.assign(bank, "exam")
    ok(await allow(absent))  # They can start as it is.
    assert refusal(await allow(await room.join())) == (409, "never_started")  # not admitted
    await room.change(exam, open=False)
    assert refusal(await allow(absent)) == (409, "never_started")
    assert ok(await clinic.http.get("/audit?action=pupil.retake"))["items"] == []


async def test_a_retake_uses_an_attempt_that_is_left(room, bank, clinic):
    phone, exam = await room.join(), await room.assign(bank, "exam", attempts=2)
    await phone.sit(exam)
    await room.change(exam, open=False)
    ok(await clinic.http.put(f"{exam['path']}/retakes/{await room.id_of(phone)}"))
    await phone.sit(exam)
    assert (await phone.card(exam))["attempts_left"] == 0


@pytest.mark.parametrize("rule", ["latest", "first", "best"])
async def test_a_fragment_never_displaces_a_full_attempt(room, bank, clock, rule):
    phone = await room.join()
    terms = {"max_length": 12, "time_limit_seconds": 60, "attempts": 4, "counted": rule}
    exam = await room.assign(bank, "exam", **terms)
    for answers, knows in ((1, True), (12, False), (5, True)):
        await take(await phone.open(exam), lambda item, it=knows: it, answers)
        clock.advance(seconds=80)
    assert await room.marks(exam) == [0]
    await take(await phone.open(exam), questions=9)
    clock.advance(seconds=80)
    assert await room.marks(exam) == [0 if rule == "first" else 75], "Nine of 12 is no fragment."


async def test_joining_again_shows_no_exam_until_the_teacher_admits(
    room, bank, clinic, clock, soon
):
    await room.join("Owl")
    exam = await room.assign(bank, "exam", opens_at=soon(minutes=1))
    in_time = await room.join("Fox")
    clock.advance(minutes=2)
    again = await room.join("Owl 2")
    await room.change(exam, title="Renamed", open=True)
    assert refusal(await again.ask_to_open(exam)) == (409, "not_admitted")
    await in_time.open(exam)
    ok(await clinic.http.post(f"{room.path}/class-list", content="name\nRossi"))
    lines = (await room.results(exam))["pupils"]
    assert [line["is_admitted"] for line in lines] == [True, True, False, True]
    await room.allow(exam, again, admitted=True)
    await again.open(exam)


async def test_an_exam_for_an_empty_class_takes_those_who_join_before_anyone_starts(room, bank):
    exam = await room.assign(bank, "exam")
    first, second = await room.join(), await room.join()
    await first.open(exam), await second.open(exam)
    assert refusal(await (await room.join()).ask_to_open(exam)) == (409, "not_admitted")


async def test_practice_waits_while_any_class_can_sit_an_exam_on_its_bank(
    room, bank, clinic, clock, soon
):
    other = await Classroom.add(clinic)
    ours, theirs = await room.join(), await other.join()
    practice, elsewhere = await room.assign(bank), await other.assign(bank)
    exam = await room.assign(bank, "exam", opens_at=soon(minutes=1), closes_at=soon(minutes=5))
    left_open, earlier = await theirs.open(elsewhere), await ours.sit(practice)
    review = f"/pupil/results/{earlier.created['id']}/answers"
    ok(await ours.http.get(review))
    clock.advance(minutes=2)
    for phone, quiz in ((ours, practice), (theirs, elsewhere), (await room.join(), practice)):
        assert refusal(await phone.ask_to_open(quiz)) == (409, "exam_open")
    step = answer((await left_open.next_item())["item"])
    assert refusal(await left_open.put(1, step)) == (401, "invalid_token")
    assert refusal(await ours.http.get(review)) == (409, "answers_held")
    await room.change(exam, closes_at=None)
    assert refusal(await ours.ask_to_open(practice)) == (409, "exam_open")
    ok(await left_open.put(1, step))  # An exam that nobody closes holds up its own class alone.


async def test_answers_wait_until_the_exam_has_closed_in_every_class(room, bank, clinic, soon):
    other, phone = await Classroom.add(clinic), await room.join()
    exam = await room.assign(bank, "exam", policy="fixed", also_class_ids=[other.created["id"]])
    [twin] = ok(await clinic.http.get(f"{other.path}/assignments"))
    twin["path"] = f"{other.path}/assignments/{twin['id']}"
    await other.change(twin, opens_at=soon(days=1), closes_at=soon(days=2))
    tablet = await phone.open(exam)
    ending = (await take(tablet, lambda item: item["quiz"]["number"] > 1))[-1]
    own = f"/pupil/results/{tablet.created['id']}"
    await room.change(exam, open=False)
    told = [ok(await phone.http.get(own)), ok(await tablet.http.get(f"{tablet.path}/quiz-result"))]
    for summary in (*told, ending["outcome"]["quiz"]["summary"]):
        assert (summary["expected_percent"], summary["detail_is_held"]) == (75, True)
        assert summary["estimates"] == summary["topics"] == summary["topics_to_study"] == []
    assert refusal(await phone.http.get(f"{own}/answers")) == (409, "answers_held")

    questions = [
        {it["id"] for it in (await each.results(it))["questions"]}
        for each, it in ((room, exam), (other, twin))
    ]
    assert questions[0] == questions[1] and len(questions[0]) == 4
    await other.change(twin, open=False)
    assert len(ok(await phone.http.get(own))["estimates"]) == 4
    first, *rest = ok(await phone.http.get(f"{own}/answers"))
    assert first["verdict"] == "incorrect" and int(first["answer"][0]) == int(first["key"][0]) + 1
    assert [it["answer"] for it in rest] == [it["key"] for it in rest]


async def test_marks_that_are_held_reach_the_pupil_by_no_way(room, bank, clinic):
    phone = await room.join()
    exam = await room.assign(bank, "exam", release_marks="when_closed", release_answers="at_once")
    tablet = await phone.open(exam)
    assert "expected" not in json.dumps([await take(tablet), await phone.card(exam)])
    assert (await phone.card(exam))["mark"] is None
    own, by_session = f"/pupil/results/{tablet.created['id']}", f"{tablet.path}/quiz-result"
    for http, path in (
        (phone.http, own),
        (phone.http, f"{own}/answers"),
        (tablet.http, by_session),
    ):
        assert refusal(await http.get(path)) == (409, "marks_held")
    assert ok(await clinic.http.get(by_session))["right"] == 4
    await room.change(exam, open=False)
    assert (await phone.card(exam))["mark"]["percent"] == ok(await phone.http.get(own))[
        "expected_percent"
    ]


async def test_several_classes_get_an_assignment_together_or_not_at_all(room, bank, site):
    strangers = await Classroom.add(await site.add_clinic())
    body = {"bank_id": bank["id"], "mode": "exam", "also_class_ids": [strangers.created["id"]]}
    reply = await room.clinic.http.post(f"{room.path}/assignments", json=body)
    assert refusal(reply) == (404, "not_found")
    assert ok(await room.clinic.http.get(f"{room.path}/assignments")) == []


async def test_a_paper_keeps_to_the_blueprint_and_spans_the_levels(room, clinic):
    blueprint = [{"of": "topic", "name": "Odd", "least": 7}]
    bank = await add_bank(clinic, sums(60), blueprint=blueprint)
    exam = await room.assign(bank, "exam", policy="fixed", max_length=9)
    questions = (await room.results(exam))["questions"]
    assert len(questions) == 9 and sum(it["topic"] == "Odd" for it in questions) >= 7
    plain = await room.assign(
        await add_bank(clinic, sums(60)), "exam", policy="fixed", max_length=9
    )
    levels = [it["level"] for it in (await room.results(plain))["questions"]]
    assert sorted(levels) == ["high"] * 3 + ["low"] * 3 + ["medium"] * 3
    body = {"bank_id": bank["id"], "mode": "exam", "policy": "fixed", "max_length": 5}
    reply = await clinic.http.post(f"{room.path}/assignments", json=body)
    assert refusal(reply) == (422, "bad_option") and "needs 7" in reply.text


async def test_the_live_view_shows_progress_time_and_who_has_gone_silent(room, bank, clock):
    here, gone, done, _absent = [await room.join() for _ in range(4)]
    exam = await room.assign(bank, "exam", time_limit_seconds=600)
    tablet = await here.open(exam)
    await take(tablet, questions=2), await gone.open(exam), await done.sit(exam)
    clock.advance(seconds=60)
    await tablet.next_item()
    lines = ok(await room.clinic.http.get(f"{exam['path']}/live"))["pupils"]
    assert [it["standing"] for it in lines] == ["running", "running", "completed", "not_started"]
    assert (lines[0]["answered"], lines[0]["length"], lines[0]["seconds_left"]) == (
        2,
        4,
        about(540),
    )
    assert [it.get("silent_seconds") for it in lines] == [None, about(60), None, None]
