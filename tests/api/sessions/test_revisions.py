import asyncio

import pytest
from sqlalchemy import select

from halfsplit_api.base.jobs.running import run_due
from halfsplit_api.sessions.tables import sessions
from tests.api.analysis.exports.files import exported
from tests.api.clinic import ok, refusal
from tests.api.school import Classroom, add_bank, take
from tests.api.ward import report_of

WHY = {"note": "The key of 0 + 1 was <wrong>"}


async def edit_first_question(clinic, bank, change):
    [draft, *_] = ok(await clinic.http.get(f"{bank['path']}/questions"))["items"]
    question = draft["question"]
    change(question)
    body = {"revision": draft["revision"], "question": question}
    ok(await clinic.http.put(f"{bank['path']}/questions/{question['id']}", json=body))
    ok(await clinic.http.post(f"{bank['path']}/versions"))


def move_the_key(question):
    question["options"][0]["correct"], question["options"][1]["correct"] = False, True


@pytest.fixture
async def bank(clinic):
    return await add_bank(clinic, max_length=12, min_length=12)


async def sat(clinic, bank, taker=None):
    tablet = await clinic.start(taker, instrument=bank["instrument"])
    await take(tablet)
    return tablet


async def rescore(http, tablet, **body):
    return await http.post(f"{tablet.path}/revisions", json=WHY | body)


async def test_everything_uses_the_latest_result_and_the_first_never_changes(clinic, site, bank):
    taker = await clinic.add_test_taker()
    tablet = await sat(clinic, bank, taker)
    stored = select(sessions.c.result).filter_by(id=(await tablet.stored()).id)
    first, sealed = await report_of(clinic, tablet), await site.context.database.first(stored)
    await edit_first_question(clinic, bank, move_the_key)

    revision = ok(await rescore(clinic.http, tablet))
    assert (revision["number"], revision["version"], revision["author"]) == (2, 2, clinic.email)
    assert (first["counts"]["correct"], revision["counts"]["correct"]) == (12, 11)
    latest = await report_of(clinic, tablet)
    assert (latest["revision"], latest["counts"]) == (2, revision["counts"])
    [said] = (fact["value"] for fact in latest["facts"] if fact["label"] == "Revision")
    assert WHY["note"] in said and clinic.email in said
    assert ok(await clinic.http.get(tablet.path))["counts"] == revision["counts"]
    assert ok(await tablet.http.get(f"{tablet.path}/quiz-result"))["right"] == 11
    [series] = ok(await clinic.http.get(f"/test-takers/{taker['id']}/history"))["series"]
    assert [(it["revision"], it["score"]) for it in series["occasions"]] == [(2, latest["score"])]
    [row] = (await exported(clinic))["scores"]
    assert (row["revision"], row["revision_reason"], row["correct"]) == ("2", "rescored", "11")

    kept = await report_of(clinic, tablet, revision=1)
    assert (kept["result"], kept["score"]) == (first["result"], first["score"])
    assert "superseded" in [flag["code"] for flag in kept["flags"]]
    assert await site.context.database.first(stored) == sealed
    missing = await clinic.http.get(f"{tablet.path}/report.pdf", params={"revision": 3})
    assert refusal(missing) == (404, "not_found")

    back = ok(await rescore(clinic.http, tablet, version=1))
    assert (back["number"], back["score"]) == (3, first["score"])


async def test_two_clicks_make_one_revision(clinic, bank):
    tablet = await sat(clinic, bank)
    await edit_first_question(clinic, bank, move_the_key)
    replies = await asyncio.gather(*(rescore(clinic.http, tablet) for _ in range(4)))
    assert {ok(reply)["number"] for reply in replies} == {2}
    listed = ok(await clinic.http.get(f"{tablet.path}/revisions"))
    assert [each["reason"] for each in listed] == ["first", "rescored"]


@pytest.mark.parametrize(
    "change",
    [
        lambda question: question["options"][1].update(text="9"),
        lambda question: question["options"].pop(),
        lambda question: question.update(text="0 + 2"),
    ],
)
async def test_answers_are_never_marked_against_a_question_that_was_not_asked(clinic, bank, change):
    tablet = await sat(clinic, bank)
    await edit_first_question(clinic, bank, change)
    assert refusal(await rescore(clinic.http, tablet)) == (422, "cannot_rescore")
    assert (await report_of(clinic, tablet))["latest_revision"] == 1


async def test_what_cannot_be_rescored_is_refused_by_name(clinic, site, bank):
    running, ended = await clinic.start(), await sat(clinic, bank)
    assert refusal(await rescore(clinic.http, running)) == (409, "session_running")
    assert refusal(await rescore(clinic.http, running, version=7)) == (422, "unknown_version")
    opinion = await clinic.start(instrument="uas")
    assert refusal(await rescore(clinic.http, opinion)) == (422, "cannot_rescore")
    _, colleague = await clinic.add_user()
    assert refusal(await rescore(colleague, ended)) == (404, "not_found")

    timed = ok(await clinic.http.get(bank["path"]))
    settings = timed["settings"] | {"time_limit_seconds": 30}
    ok(await clinic.http.patch(bank["path"], json={"revision": 1, "settings": settings}))
    ok(await clinic.http.post(f"{bank['path']}/versions"))
    assert refusal(await rescore(clinic.http, ended)) == (422, "cannot_rescore")


async def test_a_job_rescores_all_that_its_starter_sees_and_a_class_follows(clinic, site, bank):
    room = await Classroom.add(clinic)
    exam = await room.assign(bank, "exam", max_length=12)
    for phone in [await room.join(nickname) for nickname in "AB"]:
        await take(await phone.open(exam))
    unfinished = await clinic.start(instrument=bank["instrument"])
    await edit_first_question(clinic, bank, move_the_key)
    await sat(clinic, bank)

    async def tally(http):
        job = ok(await http.post("/rescorings", json=WHY | {"instrument": bank["instrument"]}))
        await run_due(site.context)
        job = ok(await http.get(f"/rescorings/{job['id']}"))
        assert job["status"] == "done"
        return job

    _, colleague = await clinic.add_user()
    assert (await tally(colleague))["tally"] == {"rescored": 0, "already": 0, "unfit": 0}
    job = await tally(clinic.http)
    assert job["tally"] == {"rescored": 2, "already": 1, "unfit": 0}
    assert refusal(await colleague.get(f"/rescorings/{job['id']}")) == (404, "not_found")
    assert [it["result"]["right"] for it in (await room.results(exam))["pupils"]] == [11, 11]
    assert ok(await clinic.http.get(f"{unfinished.path}/revisions")) == []
