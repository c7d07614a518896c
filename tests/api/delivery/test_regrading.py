"""Marks that are put right: by corrected keys, dropped questions and the teacher's own word."""

import asyncio
import csv
import io

import numpy as np
import pytest
from scipy.special import expit

from halfsplit_api.delivery.classes.by_question import Answered, likelier_key
from halfsplit_engine.contract.instruments.quiz.results import QuestionRecord
from tests.api.clinic import ok, refusal
from tests.api.school import Classroom, add_bank, sums, take

MISKEYED = sums(10).replace("3 + 1,4,5,6,A", "3 + 1,4,5,6,C")


@pytest.fixture
async def bank(clinic):
    return await add_bank(clinic, MISKEYED, pass_mark=0.95, min_length=10)


@pytest.fixture
async def room(clinic):
    return await Classroom.add(clinic)


async def question(room, assignment, text="3 + 1"):
    return next(it for it in (await room.results(assignment))["questions"] if it["text"] == text)


async def regrade(room, assignment, **body):
    return await room.clinic.http.post(f"{assignment['path']}/regrade", json=body)


async def gradebook(room, **query):
    file = await room.clinic.http.get(f"{room.path}/gradebook", params=query)
    return list(csv.DictReader(io.StringIO(file.content.decode("utf-8-sig"))))


@pytest.mark.parametrize("policy", ["default", "fixed"])
async def test_a_corrected_key_is_previewed_and_then_holds_for_past_present_and_future(
    room, bank, clinic, policy
):
    *done, under_way, later = [await room.join() for _ in range(5)]
    exam = await room.assign(bank, "exam", max_length=10, policy=policy)
    tablets = [await phone.sit(exam) for phone in done]
    running = await under_way.open(exam)
    await take(running, questions=9)
    wrong = await question(room, exam)
    assert (wrong["key"], wrong["likelier_key"]) == (["6"], ["4"])
    assert sum(bool(it["likelier_key"]) for it in (await room.results(exam))["questions"]) == 1

    body = {"corrections": [{"id": wrong["id"], "correct_options": [0]}], "note": "Wrong key"}
    preview = ok(await regrade(room, exam, **body, dry_run=True))
    changes = [(it["before"], it["after"]) for it in preview["pupils"]]
    assert [(a["percent"], a["passed"], b["percent"], b["passed"]) for a, b in changes] == [
        (90, False, 100, True)
    ] * 3
    assert (preview["under_way"], preview["bank"], preview["applied"]) == (1, "published", False)
    assert await room.marks(exam) == [90, 90, 90, None, None]
    assert len(ok(await clinic.http.get(f"{bank['path']}/versions"))) == 1

    replies = await asyncio.gather(*(regrade(room, exam, **body) for _ in range(2)))
    assert preview | {"applied": True, "bank": None} in [ok(it) | {"bank": None} for it in replies]
    await take(running)
    assert ok(await running.http.get(f"{running.path}/quiz-result"))["right"] == 10
    await later.sit(exam)
    assert await room.marks(exam) == [100] * 5
    assert [row["mark (%)"] for row in await gradebook(room)] == ["100"] * 5
    card = await done[0].card(exam)
    assert (card["mark"]["percent"], card["is_regraded"]) == (100, True)

    for tablet in (tablets[0], running):
        first, second = ok(await clinic.http.get(f"{tablet.path}/revisions"))
        assert (first["counts"]["correct"], second["counts"]["correct"]) == (9, 10)
        assert (second["reason"], second["note"]) == ("regraded", "Wrong key") and second["author"]
    assert "regraded on" in (await clinic.http.get(f"{running.path}/report")).text
    view = await room.results(exam)
    [past] = view["regrades"]
    assert [(it["key_before"], it["key"]) for it in past["questions"]] == [(["6"], ["4"])]
    assert view["assignment"]["version"] == (1 if policy == "fixed" else None)
    fresh = await clinic.start(instrument=bank["instrument"])
    assert (await take(fresh))[-1]["outcome"]["quiz"]["summary"]["right"] == 10


async def edit(clinic, bank, text, change):
    drafts = ok(await clinic.http.get(f"{bank['path']}/questions"))["items"]
    draft = next(it for it in drafts if it["question"]["text"] == text)
    path = f"{bank['path']}/questions/{draft['question']['id']}"
    if change is None:
        return ok(await clinic.http.delete(path, params={"revision": draft["revision"]}))
    change(draft["question"])
    return ok(await clinic.http.put(path, json=draft))


def mend(question):
    for option in question["options"]:
        option["correct"] = option["text"] == "4"


@pytest.mark.parametrize("policy", ["default", "stradaptive"])
async def test_a_version_gives_its_keys_and_drops_what_it_lacks_but_rewords_nothing(
    room, bank, clinic, policy
):
    phone, later = await room.join(), await room.join()
    exam = await room.assign(bank, "exam", max_length=10, version=1, policy=policy)
    await phone.sit(exam)
    before, _ = (await room.results(exam))["pupils"]
    await edit(clinic, bank, "3 + 1", mend)
    await edit(clinic, bank, "4 + 1", None)
    await edit(clinic, bank, "5 + 1", lambda it: it.update(text="5 + 1 is"))
    ok(await clinic.http.post(f"{bank['path']}/versions"))
    done = ok(await regrade(room, exam, version=2))
    assert {it["text"]: it["change"] for it in done["questions"]} == {
        "3 + 1": "key",
        "4 + 1": "dropped",
        "5 + 1": "reworded",
    }
    await later.sit(exam)
    view = await room.results(exam)
    for result in (it["result"] for it in view["pupils"]):
        assert result["right"] == result["answered"] <= 9
        assert result["passed"] or policy == "stradaptive", "That one may stop before the ninth."
    met_the_key = before["result"]["right"] < before["result"]["answered"]
    assert met_the_key or policy == "stradaptive"
    assert (view["pupils"][0]["result"]["estimate"] > before["result"]["estimate"]) == met_the_key
    assert ok(await regrade(room, exam))["pupils"] == []
    assert len((await room.results(exam))["regrades"]) == 1


async def test_a_dropped_question_leaves_this_quiz_alone_and_can_be_taken_back(room, bank, clinic):
    phone, later = await room.join(), await room.join()
    exam = await room.assign(bank, "exam", max_length=10)
    tablet, name = await phone.sit(exam), (await question(room, exam))["id"]
    done = ok(await regrade(room, exam, corrections=[{"id": name, "dropped": True}]))
    assert (done["bank"], done["pupils"][0]["after"]["passed"]) == ("unchanged", True)
    assert len(await take(await later.open(exam))) == 9
    assert await room.marks(exam) == [100, 100] and (await question(room, exam))["dropped"]
    assert "(dropped)" in (await clinic.http.get(f"{tablet.path}/report")).text
    undone = await clinic.http.post(f"{tablet.path}/revisions", json={"note": "Any"})
    assert refusal(undone) == (422, "cannot_rescore")
    ok(await regrade(room, exam, corrections=[{"id": name, "dropped": False}]))
    assert (await room.marks(exam))[0] == 90


async def test_another_typed_answer_is_accepted_and_a_draft_in_hand_is_not_published(room, clinic):
    bank = await add_bank(clinic, "question,answer,type\nCapital?,Kyiv,short\nPi?,3,numerical")
    phone = await room.join()
    exam = await room.assign(bank, "exam", policy="fixed")
    tablet = await phone.open(exam)
    steps = [{"text": "Київ"}, {"text": "3,14"}, {"sheet": {"hand_in": True}}]
    await tablet.send([{"elapsed_ms": 4000, **step} for step in steps])
    await edit(clinic, bank, "Pi?", lambda it: it.update(topic="Half-written"))
    city, pi = [(await question(room, exam, text))["id"] for text in ("Capital?", "Pi?")]
    for correction, code in (
        ({"id": pi, "accept": ["three"]}, "bad_correction"),
        ({"id": city, "correct_options": [0]}, "bad_correction"),
        ({"id": "none", "dropped": True}, "unknown_question"),
    ):
        assert refusal(await regrade(room, exam, corrections=[correction])) == (422, code)
    both = [{"id": name, "dropped": True} for name in (city, pi)]
    assert refusal(await regrade(room, exam, corrections=both)) == (422, "nothing_left")
    assert await room.marks(exam) == [0]

    corrections = [{"id": city, "accept": ["київ"]}, {"id": pi, "key": ["3.14 ± 0.01"]}]
    assert ok(await regrade(room, exam, corrections=corrections))["bank"] == "draft"
    assert await room.marks(exam) == [100]
    assert (await question(room, exam, "Capital?"))["key"] == ["Kyiv", "київ"]
    assert len(ok(await clinic.http.get(f"{bank['path']}/versions"))) == 1
    draft = ok(await clinic.http.get(f"{bank['path']}/questions/{pi}"))["question"]
    assert (draft["topic"], draft["numbers"][0]["value"]) == ("Half-written", 3.14)


async def test_an_override_counts_everywhere_and_leaves_a_trail(room, bank, clinic):
    phone, on_paper = await room.join("Owl"), await room.join("Fox")
    exam = await room.assign(bank, "exam", max_length=10, title="=Sums")
    tablet = await phone.sit(exam)

    async def override(whose, **body):
        ok(await clinic.http.put(f"{exam['path']}/marks/{await room.id_of(whose)}", json=body))

    for _ in range(2):
        await override(phone, percent=95, reason="Showed the working")
    await override(on_paper, percent=70, passed=True, reason="=On paper")
    mark = {"percent": 95, "passed": True, "pass_is_clear": True, "reason": "Showed the working"}
    assert (await phone.card(exam))["mark"] == mark
    assert "95% (Showed the working)" in (await clinic.http.get(f"{tablet.path}/report")).text
    cells = ("expected score (%)", "mark (%)", "passed", "reason for the teacher's mark")
    assert [tuple(row[name] for name in cells) for row in await gradebook(room)] == [
        ("90", "95", "yes", "Showed the working"),
        ("", "70", "yes", "'=On paper"),
    ]
    await room.assign(bank, title="=Sums")
    assert await gradebook(room, layout="wide") == [
        {"pupil": "1", "nickname": "Owl", "label": "", "'=Sums (%)": "95", "'=Sums #2 (%)": ""},
        {"pupil": "2", "nickname": "Fox", "label": "", "'=Sums (%)": "70", "'=Sums #2 (%)": ""},
    ]
    term = ok(await clinic.http.get(f"{room.path}/term"))
    assert term["pupils"][0]["results"] == [
        {"standing": "completed", "mark": mark},
        {"standing": "not_started"},
    ]
    odd = next(it["results"] for it in term["topics"] if it["topic"] == "Odd")
    assert (odd[0]["right"], odd[0]["asked"], odd[1]) == (4, 5, None)

    await override(phone, percent=None, reason="Wrong pupil")
    line = (await room.results(exam))["pupils"][0]
    assert line["mark"]["percent"] == 90
    assert [it["percent"] for it in line["overrides"]] == [95, None]


def flagged_share(is_miskeyed, pupils=25, trials=1000):
    """Rasch pupils on 4 options. One wrong option draws twice what each of the others does."""
    rng, flagged = np.random.default_rng(3), 0
    for difficulty in rng.normal(0, 1, trials):
        ability = rng.normal(0, 1, pupils)
        knows = rng.random(pupils) < expit(ability - difficulty)
        picked = np.where(knows, 0, rng.choice([1, 2, 3], pupils, p=[0.5, 0.25, 0.25]))
        key = rng.integers(1, 4) if is_miskeyed else 0
        answers = [
            Answered(
                QuestionRecord.model_construct(
                    kind="single", answer=[str(it)], verdict="correct" if it == key else "incorrect"
                ),
                otherwise,
            )
            for it, otherwise in zip(picked, ability + rng.normal(0, 0.7, pupils), strict=True)
        ]
        found = likelier_key(answers)
        flagged += found == ["0"] if is_miskeyed else found is not None
    return flagged / trials


def test_most_wrong_keys_are_pointed_out_and_hard_questions_are_not():
    assert flagged_share(is_miskeyed=True) > 0.6
    assert flagged_share(is_miskeyed=False) < 0.04


async def test_a_knowledge_space_quiz_still_has_a_report_once_a_question_is_dropped(clinic):
    chain = [f"q{n},{n} + 1,{n + 1},{n + 2},A,{f'q{n - 1}' if n else ''}" for n in range(6)]
    file = "\n".join(["code,question,A,B,answer,prerequisites", *chain])
    room = await Classroom.add(clinic)
    exam = await room.assign(await add_bank(clinic, file, policy="knowledge"), "exam")
    report = f"{(await (await room.join()).sit(exam)).path}/report"
    first, *rest = ok(await clinic.http.get(report))["result"]["records"]
    dropping = {"corrections": [{"id": first["id"], "dropped": True}]}
    ok(await clinic.http.post(f"{exam['path']}/regrade", json=dropping))
    sections = {it["id"]: it["blocks"] for it in ok(await clinic.http.get(report))["sections"]}
    assert len(sections["questions"][0]["table"]["rows"]) == len(rest) + 1
    assert len(sections["selection"][-1]["table"]["rows"]) == len(rest)
