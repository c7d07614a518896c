"""A release's results get a revision under today's rules, and its local norms follow."""

from datetime import datetime
from uuid import UUID

import pytest
from sqlalchemy import select

from halfsplit_api.base.jobs.running import run_due
from halfsplit_api.base.jobs.tables import jobs
from halfsplit_api.delivery.classes.tables import quiz_attempts
from halfsplit_api.operations import renewal
from halfsplit_api.sessions.tables import revisions
from tests.released.client import open_client
from tests.released.corpus import RELEASES
from tests.released.meaning import differences, meaning_of

STORED = ("result", "score", "flags")


@pytest.fixture
async def client(tmp_path):
    corpus = RELEASES[0]
    corpus.unpack_database(tmp_path)
    async with open_client(tmp_path, datetime.fromisoformat(corpus.answers["ended"])) as opened:
        yield opened


def first_reports():
    for entry in RELEASES[0].answers["records"]:
        if entry["status"] == 200 and (path := entry["request"]["path"]).endswith("revision=1"):
            yield path.partition("/report")[0], entry["meaning"]


def width(report):
    low, high = report["score"]["interval"]
    return high - low


async def renew(context):
    await renewal.sweep(context)
    await run_due(context, jobs.c.kind == renewal.JOB)


async def test_the_job_renews_every_result_and_rebuilds_local_norms(client):
    context = client.context
    norms_before = (await client.get("/norms"))["items"]
    await renew(context)
    made = await context.database.all(select(revisions))

    widths = []
    for path, then in first_reports():
        session = await client.get(path)
        if session["status"] == "running":
            continue
        first = meaning_of(await client.send("GET", f"{path}/report?revision=1"))
        assert not list(differences({it: then[it] for it in STORED if it in then}, first))
        latest = await client.get(f"{path}/report")
        assert "earlier_rules" not in [flag["code"] for flag in latest["flags"]], path
        assert latest["counts"] == then["counts"]
        if (session["instrument"], session["policy"]) in [
            ("tower", "default"),
            ("matrices", "default"),
        ]:
            assert latest["revision"] == 2
            assert "Revision" in [fact["label"] for fact in latest["facts"]]
            widths.append(width(latest) - width(then))
    assert len(widths) > 5 and sum(widths) > len(widths)

    norms = (await client.get("/norms"))["items"]
    rebuilt = {each["rebuilt_from"]: each for each in norms if each["rebuilt_from"]}
    assert rebuilt
    for old in norms_before:
        [now] = (each for each in norms if each["id"] == old["id"])
        if new := rebuilt.get(old["id"]):
            assert now["retired_at"] and not new["retired_at"]
            assert (new["name"], new["n"]) == (old["name"], old["n"])
        else:
            assert now == old

    # Reading found nothing left to do, and neither does the job.
    await renew(context)
    assert await context.database.all(select(revisions)) == made


async def test_a_report_that_is_read_before_the_job_has_come_to_it_is_renewed_at_once(client):
    page = await client.get("/sessions?instrument=tower&status=completed")
    session = next(each for each in page["items"] if each["policy"] == "default")
    assert session["revision"] == 1
    assert (await client.get(f"/sessions/{session['id']}/report"))["revision"] == 2
    listed = await client.get(f"/sessions/{session['id']}/revisions")
    assert [(each["reason"], each["author"]) for each in listed] == [
        ("first", None),
        ("renewed", None),
    ]


async def test_a_gradebook_names_the_coverage_that_its_mastery_intervals_have(client):
    # The release's only knowledge-space quiz was given outside its class.
    ladder = next(
        UUID(path.rpartition("/")[2])
        for path, then in first_reports()
        if then["result"].get("knowledge") and then["result"]["ending"]
    )
    attempt = await client.context.database.first(select(quiz_attempts))
    async with client.context.database.write() as connection:
        this_one = quiz_attempts.update().filter_by(session_id=attempt["session_id"])
        await connection.execute(this_one.values(session_id=ladder))
    paths = (entry["request"]["path"] for entry in RELEASES[0].answers["records"])
    gradebook = next(path for path in paths if "/gradebook" in path)

    assert "mastered, at least (90%)" in (await client.send("GET", gradebook)).text
    await renew(client.context)
    assert "mastered, at least (95%)" in (await client.send("GET", gradebook)).text
