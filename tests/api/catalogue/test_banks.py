import asyncio
import json

import pytest

from halfsplit_api.base.background import repeating
from halfsplit_api.catalogue.banks import drafts, pictures, unused_pictures
from halfsplit_api.sessions import deadlines
from halfsplit_engine.contract.instruments.quiz.hybrid import TrainingRequest
from tests.api.catalogue.editing import edit, questions
from tests.api.catalogue.question_files.samples import picture, read
from tests.api.clinic import ok, refusal
from tests.api.school import add_bank, sums, take


def choice(text, *options, **more):
    listed = [{"text": option, "correct": at == 0} for at, option in enumerate(options)]
    return {"kind": "single", "text": text, "options": listed, **more}


async def test_a_preview_stores_nothing_and_an_import_adds_each_question_once(clinic):
    bank = await add_bank(clinic, sums(2), publish=False)
    file = sums(5) + "\nBroken,1,2,3,Z,,"
    preview = ok(await clinic.http.post(f"{bank['path']}/import-preview", content=file))
    assert (preview["added"], preview["already_in_bank"]) == (3, 2)
    assert [question["text"] for question in preview["sample"]] == ["2 + 1", "3 + 1", "4 + 1"]
    assert [(s["code"], s["place"]["number"]) for s in preview["skipped"]] == [
        ("answer_not_found", 7)
    ]
    assert (await questions(clinic, bank))["total"] == 2

    twice = [clinic.http.post(f"{bank['path']}/imports", content=file) for _ in range(2)]
    assert sorted(ok(reply)["added"] for reply in await asyncio.gather(*twice)) == [0, 3]
    assert (await questions(clinic, bank))["total"] == 5


async def test_an_import_that_is_refused_or_fails_midway_adds_nothing(clinic, monkeypatch):
    bank = await add_bank(clinic, sums(2), publish=False)
    path = f"{bank['path']}/imports"
    assert refusal(await clinic.http.post(path, content="Hello")) == (422, "unknown_format")
    with monkeypatch.context() as patched:
        patched.setattr(drafts, "MAX_QUESTIONS", 4)
        assert refusal(await clinic.http.post(path, content=sums(5))) == (422, "too_many_questions")

    async def disk_full(*_):
        raise OSError

    monkeypatch.setattr(pictures, "keep", disk_full)
    assert refusal(await clinic.http.post(path, content=sums(5))) == (503, "database_unavailable")
    assert (await questions(clinic, bank))["total"] == 2


async def test_questions_are_paged_filtered_and_searched_in_any_alphabet(clinic):
    bank = await add_bank(clinic, publish=False)
    ok(await clinic.http.post(f"{bank['path']}/questions", json=choice("Столиця?", "Київ", "100%")))
    page = await questions(clinic, bank, limit=2, offset=3)
    assert [item["question"]["text"] for item in page["items"]] == ["3 + 1", "4 + 1"]
    for query, total in [
        ({"search": "КИЇВ столиц"}, 1),
        ({"search": "%"}, 1),
        ({"topic": "Odd", "level": "high"}, 2),
        ({"topic": "", "level": "unlabelled"}, 1),
    ]:
        assert (await questions(clinic, bank, **query))["total"] == total, query
    topics = ok(await clinic.http.get(f"{bank['path']}/topics"))
    assert topics[0] == {"topic": "Even", "low": 2, "medium": 2, "high": 2, "unlabelled": 0}


async def test_of_two_editors_one_wins_and_the_other_is_told(clinic):
    bank = await add_bank(clinic, publish=False)
    first, second = (await questions(clinic, bank, limit=2))["items"]
    replies = await asyncio.gather(*(edit(clinic, bank, first, text=text) for text in "xy"))
    won, lost = sorted(replies, key=lambda reply: reply.status_code)
    assert refusal(lost) == (409, "edit_conflict")
    path = f"{bank['path']}/questions/{first['question']['id']}"
    assert ok(await clinic.http.get(path)) == ok(won)
    ok(await edit(clinic, bank, second, text="Another question is no conflict"))
    assert refusal(await clinic.http.delete(f"{path}?revision=1")) == (409, "edit_conflict")
    ok(await clinic.http.delete(f"{path}?revision=2"))
    ok(await clinic.http.patch(bank["path"], json={"revision": 1, "title": "One"}))
    stale = await clinic.http.patch(bank["path"], json={"revision": 1, "title": "Two"})
    assert refusal(stale) == (409, "edit_conflict")


async def test_problems_show_before_publishing_and_only_unfair_ones_block_it(clinic):
    bank = await add_bank(clinic, sums(3, tagged=False), publish=False)
    twin = ok(await clinic.http.post(f"{bank['path']}/questions", json=choice("Q", "a", "a")))
    problems = ok(await clinic.http.get(f"{bank['path']}/problems"))
    assert [p["code"] for p in problems["items"]] == [
        "key_has_a_twin",
        "few_questions",
        "no_levels",
    ]
    assert problems["items"][0]["question_id"] == twin["question"]["id"]
    assert not problems["can_publish"]
    assert refusal(await clinic.http.post(f"{bank['path']}/versions")) == (409, "bank_has_problems")
    ok(await edit(clinic, bank, twin, **choice("Q", "a", "b")))
    assert ok(await clinic.http.post(f"{bank['path']}/versions"))["question_count"] == 4


@pytest.mark.parametrize("policy", ["default", "stradaptive"])
async def test_a_bank_with_no_topics_or_levels_is_an_instrument_at_once(clinic, policy):
    bank = await add_bank(clinic, sums(5, tagged=False))
    listed = ok(await clinic.http.get("/instruments"))[-1]
    assert (listed["name"], listed["title"]) == (bank["instrument"], "Sums")
    tablet = await clinic.start(instrument=bank["instrument"], policy=policy)
    answered = len(await take(tablet))
    assert ok(await clinic.http.get(f"{tablet.path}/report"))["counts"]["correct"] == answered > 0


async def test_a_published_version_never_changes(clinic):
    bank = await add_bank(clinic, sums(1))
    running = await clinic.start(instrument=bank["instrument"])
    [draft] = (await questions(clinic, bank))["items"]
    ok(await edit(clinic, bank, draft, **choice("0 + 1", "2", "1")))
    assert ok(await clinic.http.get(bank["path"]))["has_unpublished_changes"]
    twice = await asyncio.gather(*(clinic.http.post(f"{bank['path']}/versions") for _ in range(2)))
    assert [ok(reply)["form"] for reply in twice] == ["v2", "v2"]

    earlier = await clinic.start(instrument=bank["instrument"], form="v1")
    latest = await clinic.start(instrument=bank["instrument"])
    verdicts = [(await take(each))[0]["outcome"]["verdict"] for each in (running, earlier, latest)]
    assert verdicts == ["correct", "correct", "incorrect"]
    exported = await clinic.http.get(f"{bank['path']}/export?format=gift&version=1")
    assert read(exported.content).questions == read(sums(1)).questions
    assert refusal(await clinic.http.delete(bank["path"])) == (409, "bank_published")


async def test_a_session_keeps_its_quizs_title_once_the_quiz_is_archived(clinic):
    bank = await add_bank(clinic, sums(1))
    await clinic.start(instrument=bank["instrument"])
    before = ok(await clinic.http.get(bank["path"]))
    change = {"revision": before["revision"], "archived": True}
    ok(await clinic.http.patch(bank["path"], json=change))

    [session] = ok(await clinic.http.get("/sessions"))["items"]
    assert session["title"] == before["title"]


async def test_a_session_token_gets_the_pictures_that_it_was_shown_and_no_other(clinic):
    bank = await add_bank(clinic, sums(1), publish=False)
    shown, other = [
        ok(await clinic.http.post("/pictures", content=picture(colour)))["id"]
        for colour in ("red", "blue")
    ]
    assert refusal(await clinic.http.post("/pictures", content="<svg/>")) == (
        422,
        "picture_unusable",
    )
    [draft] = (await questions(clinic, bank))["items"]
    assert refusal(await edit(clinic, bank, draft, picture={"id": "00"})) == (
        422,
        "unknown_picture",
    )
    ok(await edit(clinic, bank, draft, picture={"id": shown}))
    ok(await clinic.http.post(f"{bank['path']}/versions"))

    tablet = await clinic.start(instrument=bank["instrument"])
    reply = await tablet.http.get(f"{tablet.path}/pictures/{shown}")
    assert (reply.headers["content-type"], reply.content) == ("image/png", picture("red"))
    assert refusal(await tablet.http.get(f"{tablet.path}/pictures/{other}")) == (404, "not_found")

    export = f"{bank['path']}/export?format="
    assert refusal(await clinic.http.get(f"{export}csv")) == (409, "export_incomplete")
    assert read((await clinic.http.get(f"{export}csv&accept_losses=true")).content).questions == []
    assert read((await clinic.http.get(f"{export}moodle_xml")).content).pictures.keys() == {shown}


async def test_only_pictures_that_nothing_has_held_for_a_month_are_deleted(clinic, site, clock):
    async def upload(colour):
        return ok(await clinic.http.post("/pictures", content=picture(colour)))["id"]

    published, drafted, replaced, again = [
        await upload(colour) for colour in ("red", "blue", "green", "black")
    ]
    bank = await add_bank(clinic, sums(1), publish=False)
    [draft] = (await questions(clinic, bank))["items"]
    draft = ok(await edit(clinic, bank, draft, picture={"id": published}))
    ok(await clinic.http.post(f"{bank['path']}/versions"))
    await upload("red")
    for one in (replaced, drafted):
        draft = ok(await edit(clinic, bank, draft, picture={"id": one}))

    clock.advance(days=31)
    clinic.http = site.browser(ok(await site.sign_in(clinic.email))["access_token"])
    await upload("black")
    await unused_pictures.sweep(site.context)
    ids = (published, drafted, again, replaced)
    replies = [await clinic.http.get(f"/pictures/{one}") for one in ids]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 404]


async def test_the_starter_bank_comes_published_and_marked_as_model_written(clinic):
    bank = ok(await clinic.http.post("/starter-banks", json={"language": "uk"}))
    assert (bank["question_count"], bank["published_version"]) == (90, 1)
    assert bank["model_written"]


async def test_a_session_token_reads_the_result_of_an_ended_quiz_and_of_nothing_else(clinic):
    bank = await add_bank(clinic, max_length=3)
    tablet, tower = await clinic.start(instrument=bank["instrument"]), await clinic.start()
    assert refusal(await tablet.http.get(f"{tablet.path}/quiz-result")) == (409, "session_running")
    await take(tablet)
    result = ok(await tablet.http.get(f"{tablet.path}/quiz-result"))
    assert (result["right"], len(result["estimates"])) == (3, 3)
    ok(await clinic.http.post(f"{tower.path}/stop", json={"reason": "other"}))
    assert refusal(await tower.http.get(f"{tower.path}/quiz-result")) == (404, "not_found")


async def test_the_server_ends_a_timed_quiz_whose_device_has_gone(clinic, site, clock):
    bank = await add_bank(clinic, time_limit_seconds=60)
    left = await clinic.start(instrument=bank["instrument"])
    longer = await clinic.start(instrument=bank["instrument"], options={"time_limit_seconds": 600})
    await take(left, questions=2)
    clock.advance(seconds=75)
    async with repeating(deadlines.close_overdue, site.context, 0.02), asyncio.timeout(30):
        while (await left.next_item())["status"] == "running":  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    assert [(await t.next_item())["status"] for t in (left, longer)] == ["completed", "running"]
    result = ok(await left.http.get(f"{left.path}/quiz-result"))
    assert (result["ending"], result["right"]) == ("time", 2)


async def test_a_trained_network_is_offered_until_its_questions_change(clinic, monkeypatch):
    bank, taker = await add_bank(clinic, max_length=3), await clinic.add_test_taker()
    first, again = [await clinic.start(taker, instrument=bank["instrument"]) for _ in range(2)]
    await take(first, lambda item: item["quiz"]["number"] != 2)
    await take(again)
    asked = [entry.shown.item.id for entry in await (await first.stored()).history()]
    drafted = {d["question"]["id"]: d for d in (await questions(clinic, bank))["items"]}
    ok(await edit(clinic, bank, drafted[asked[0]], text="Reworded"))
    ok(await edit(clinic, bank, drafted[asked[1]], feedback="Only the feedback is new"))
    sent = []

    async def run_job(engine, kind, parts):
        sent.extend(TrainingRequest.model_validate_json(parts[0].data).people)
        network = {"question_ids": asked[1:], "difficulties": [0, 0], "prior_sd": 1, "weights": {}}
        counts = dict.fromkeys(("people", "people_needed", "answers_needed", "questions"), 1)
        won = {"enabled": True, "verdict": "beats_rasch", "comparison": None, "network": network}
        return {"result": json.dumps(won | counts)}

    monkeypatch.setattr("halfsplit_api.analysis.hybrid.service.run_job", run_job)
    assert ok(await clinic.http.post(f"{bank['path']}/training"))["enabled"]
    assert [list(person.items()) for person in sent] == [[(asked[1], False), (asked[2], True)]]
    assert "hybrid" in ok(await clinic.http.post(f"{bank['path']}/versions"))["policies"]
    ok(await edit(clinic, bank, drafted[asked[2]], text="Also reworded"))
    assert "hybrid" not in ok(await clinic.http.post(f"{bank['path']}/versions"))["policies"]


@pytest.mark.parametrize("shared_database_url", ["sqlite"], indirect=True)
async def test_the_engine_says_when_too_few_have_answered_to_train(clinic):
    bank = await add_bank(clinic)
    training = ok(await clinic.http.post(f"{bank['path']}/training"))
    assert (training["enabled"], training["verdict"]) == (False, "too_few_people")
    assert not ok(await clinic.http.get(bank["path"]))["has_unpublished_changes"]
