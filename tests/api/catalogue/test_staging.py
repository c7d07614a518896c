"""An import is stored in many transactions, and is still whole or not at all."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import select

from halfsplit_api.base.problems import Unavailable
from halfsplit_api.catalogue.banks import drafts, staging
from halfsplit_api.catalogue.banks.tables import banks, draft_questions, unfinished_imports
from tests.api.catalogue import editing
from tests.api.clinic import ok, refusal
from tests.api.school import add_bank, sums

OWN = {"kind": "short_answer", "text": "Own", "accepted": [{"text": "a"}]}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(staging, "ROWS_AT_ONCE", 4)


@asynccontextmanager
async def held_up(monkeypatch, request):
    """An import that has stored its rows. Awaiting `finish()` gives its reply."""
    add, stored, go_on = staging.Staged.add, asyncio.Event(), asyncio.Event()

    async def add_and_wait(*arguments):
        monkeypatch.setattr(staging.Staged, "add", add)
        await add(*arguments)
        stored.set()
        await go_on.wait()

    def finish():
        go_on.set()
        return importing

    monkeypatch.setattr(staging.Staged, "add", add_and_wait)
    importing = asyncio.create_task(request)
    await asyncio.wait_for(stored.wait(), 20)
    try:
        yield finish
    finally:
        await finish()


async def texts(clinic, path):
    listed = ok(await clinic.http.get(f"{path}/questions"))["items"]
    return [each["question"]["text"] for each in listed]


async def stored(site, bank_id):
    """How many questions and unfinished imports the database has of it."""
    tables = draft_questions, unfinished_imports
    return [
        sum(str(row["bank_id"]) == bank_id for row in await site.context.database.all(select(it)))
        for it in tables
    ]


async def test_nobody_sees_or_publishes_an_import_until_it_is_whole(clinic, monkeypatch):
    path = (await add_bank(clinic, publish=False))["path"]
    before, topics = await texts(clinic, path), ok(await clinic.http.get(f"{path}/topics"))
    async with held_up(monkeypatch, clinic.http.post(f"{path}/imports", content=sums(22))) as end:
        assert await texts(clinic, path) == before
        assert ok(await clinic.http.get(f"{path}/topics")) == topics
        assert ok(await clinic.http.get(path))["question_count"] == 12
        assert ok(await clinic.http.post(f"{path}/versions"))["question_count"] == 12
        ok(await clinic.http.post(f"{path}/questions", json=OWN))
        assert ok(await end())["added"] == 10
    assert await texts(clinic, path) == [*(f"{n} + 1" for n in range(22)), "Own"]
    assert ok(await clinic.http.get(path))["has_unpublished_changes"]


async def test_a_second_click_that_overtakes_the_first_leaves_each_question_once(
    clinic, site, monkeypatch
):
    bank = await add_bank(clinic, sums(1), publish=False)
    address = f"{bank['path']}/imports"
    async with held_up(monkeypatch, clinic.http.post(address, content=sums(10))) as finish:
        assert ok(await clinic.http.post(address, content=sums(9)))["added"] == 8
        assert ok(await finish())["added"] == 1
    assert await stored(site, bank["id"]) == [10, 0]


async def test_an_import_is_refused_if_its_passage_is_edited_meanwhile(clinic, site, monkeypatch):
    file = "question,answer,passage\nWhat flew?,a kite,A kyte flew."
    bank = await add_bank(clinic, file, publish=False)
    [draft] = await editing.drafts(clinic, bank)
    longer = clinic.http.post(f"{bank['path']}/imports", content=f"{file}\nHow?,up,A kyte flew.")
    async with held_up(monkeypatch, longer) as finish:
        mended = draft["question"]["passage"] | {"text": "A kite flew."}
        ok(await editing.edit(clinic, bank, draft, passage=mended))
        assert refusal(await finish()) == (409, "edit_conflict")
    assert await stored(site, bank["id"]) == [1, 0]


async def test_an_import_that_fails_midway_leaves_no_question_and_no_bank(
    clinic, site, monkeypatch
):
    insert, batches = drafts.insert, []

    async def twice(connection, bank, *more):
        batches.append(bank["id"])
        if len(batches) > 2:
            raise Unavailable("database")
        await insert(connection, bank, *more)

    monkeypatch.setattr(drafts, "insert", twice)
    assert (await clinic.http.post("/bank-imports?title=Sums", content=sums(12))).status_code == 503
    assert await stored(site, str(batches[0])) == [0, 0]
    assert not await site.context.database.all(select(banks).filter_by(id=batches[0]))


async def test_the_next_import_clears_away_one_that_was_left_an_hour_ago(clinic, site, monkeypatch):
    request = clinic.http.post("/bank-imports?title=Left", content=sums(10))
    async with held_up(monkeypatch, request) as finish:
        assert ok(await clinic.http.get("/banks"))["items"] == []
        [left] = await site.context.database.all(select(unfinished_imports))
        async with site.context.database.write() as connection:
            long_ago = left["active_at"] - 2 * staging.ABANDONED_AFTER
            await connection.execute(unfinished_imports.update().values(active_at=long_ago))
        await add_bank(clinic, publish=False)
        assert await stored(site, str(left["bank_id"])) == [0, 0]
        assert refusal(await finish()) == (404, "not_found")
    assert [each["title"] for each in ok(await clinic.http.get("/banks"))["items"]] == ["Sums"]
