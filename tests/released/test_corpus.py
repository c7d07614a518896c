"""Whatever a release stored, today's code opens whole."""

from datetime import datetime

import pytest
from sqlalchemy import select

from halfsplit_api.access.api_keys.tables import api_keys
from halfsplit_api.delivery.apps import changes
from halfsplit_api.delivery.apps.own_records import OwnRecords
from halfsplit_api.delivery.apps.schemas import ChangeQuery
from tests.api.installations import Installation
from tests.databases import throwaway_postgres
from tests.released.client import open_client
from tests.released.corpus import PASSPHRASE, RELEASES, SECRET_KEY
from tests.released.meaning import differences, meaning_of
from tests.released.served import served, wait_for_fit

ON_SQLITE = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


# The first has the longest way to come.
@pytest.fixture(
    params=[RELEASES[0], *(pytest.param(it, marks=pytest.mark.slow) for it in RELEASES[1:])],
    ids=str,
)
def corpus(request):
    return request.param


@pytest.fixture
def data_dir(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data"


def restore(corpus, data_dir, **settings):
    installation = Installation(data_dir, secret_key=SECRET_KEY, **settings)
    result = installation.restore(corpus.backup, PASSPHRASE)
    assert result.exit_code == 0, result.output or repr(result.exception)


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, corpus, data_dir):
    """A restore builds the release's own schema first, so both are migrated with their rows."""
    if request.param == "postgres":
        with throwaway_postgres() as url:
            restore(corpus, data_dir, database_url=url)
            yield url
        return
    if request.param == "sqlite":
        corpus.unpack_database(data_dir)
    else:
        restore(corpus, data_dir)
    yield None


@pytest.fixture
async def client(corpus, data_dir, database_url):
    ended = datetime.fromisoformat(corpus.answers["ended"])
    async with open_client(data_dir, ended, database_url) as opened:
        yield opened


async def replay(client, corpus, part):
    """Fails with every way in which the replies differ from the release's. Returns them."""
    replies, found = [], {}
    for entry in corpus.answers[part]:
        client.time, request = datetime.fromisoformat(entry["at"]), entry["request"]
        replies.append(reply := await client.send(**request))
        if reply.status_code == entry["status"]:
            changed = differences(entry["meaning"], meaning_of(reply))
            faults = [each for each in changed if not corpus.is_corrected(request["path"], each)]
        else:
            faults = [f"gave {entry['status']}, and gives {reply.status_code}: {reply.text:.300}"]
        if faults:  # Later steps of a session only repeat its first fault.
            heading = f"{entry['about']}: {request['method']} {request['path']}"
            found.setdefault(entry["about"] or heading, "\n    ".join([heading, *faults[:5]]))
    if found:
        pytest.fail("\n".join(found.values()), pytrace=False)
    return replies


def sessions_of(corpus):
    """Those that have a report."""
    reports = (entry for entry in corpus.answers["records"] if entry["status"] == 200)
    paths = (entry["request"]["path"] for entry in reports)
    return [path.partition("/report")[0] for path in paths if "/report" in path]


async def test_results_reports_norms_and_exports_say_what_they_said(client, corpus, monkeypatch):
    """Under the rules that they were stored with. Their renewal has tests of its own."""
    monkeypatch.setattr("halfsplit_api.sessions.renewal._is_due", lambda session: False)
    await replay(client, corpus, "records")


async def test_unfinished_tests_go_on_from_the_same_item_to_the_same_result(client, corpus):
    await replay(client, corpus, "endings")


@pytest.mark.parametrize("database_url", ["sqlite", "postgres", "sqlite-backup"], indirect=True)
async def test_live_links_work_and_revoked_ones_stay_shut(client, corpus):
    for reply in await replay(client, corpus, "links"):
        is_json = reply.content and reply.headers.get("content-type") == "application/json"
        if is_json and "start_by" in (ticket := reply.json()):
            session_id = ticket.get("session_id") or ticket["id"]
            assert (await client.get(f"/sessions/{session_id}/next-item", ticket["token"]))["item"]


@ON_SQLITE
@pytest.mark.parametrize(
    "which", ["one of each instrument", pytest.param("all", marks=pytest.mark.slow)]
)
async def test_reports_print(client, corpus, which):
    paths = sessions_of(corpus)
    if which != "all":
        paths = {(await client.get(path))["instrument"]: path for path in paths[::-1]}.values()
    for path in paths:
        reply = await client.send("GET", f"{path}/report.pdf")
        assert reply.content.startswith(b"%PDF"), f"{path}: {reply.text}"


@ON_SQLITE
async def test_a_battery_a_persons_file_and_every_kind_of_export_are_written(client):
    [person] = (await client.get("/test-takers?search=ADULT"))["items"]
    own = await client.get(f"/sessions?test_taker_id={person['id']}&status=completed")
    battery = "&".join(f"session_id={session['id']}" for session in own["items"][::6])
    for path, opening in {
        f"/test-takers/{person['id']}/battery.pdf?{battery}": b"%PDF",
        f"/test-takers/{person['id']}/export": b"{",
        "/export?format=xlsx&search=ADULT": b"PK",
        "/export?format=spss&search=ADULT": b"PK",
    }.items():
        reply = await client.send("GET", path)
        assert reply.is_success and reply.content.startswith(opening), f"{path}: {reply.text:.300}"


@pytest.mark.slow
def test_a_server_finishes_the_waiting_job_and_keeps_each_first_result(
    corpus, database_url, tmp_path
):
    kept = {"result", "score", "flags"}  # Not every session has a score.
    with served(tmp_path, database_url=database_url) as http:
        assert wait_for_fit(http, corpus.answers["waiting_job"])["outcome"]["can_be_published"]
        for entry in corpus.answers["records"]:
            if entry["status"] == 200 and (path := entry["request"]["path"]).endswith("revision=1"):
                first = {name: entry["meaning"][name] for name in kept & entry["meaning"].keys()}
                assert not list(differences(first, meaning_of(http.get(path)))), entry["about"]


def test_the_comparison_allows_new_fields_and_nothing_else():
    then = {"score": {"value": 1.5}, "flags": [{"code": "fast"}], "passed": True}
    assert not list(differences(then, {**then, "score": {"value": 1.5 + 1e-9, "new": 1}}))
    changed = {"score": {"value": 1.501}, "flags": [], "passed": 1}
    assert len(list(differences(then, changed))) == 3
    assert list(differences(then, {**then, "score": {}})) == [".score.value is gone"]


async def test_a_new_key_reads_the_sessions_that_its_app_began_before_the_upgrade(client):
    context = client.context
    [key] = await context.database.all(select(api_keys).filter_by(app="App"))
    for name, count in (("App", 2), ("Old app", 0)):
        app = OwnRecords("api_key", key["id"], key["organisation_id"], name, [], True, False)
        assert len((await changes.since(context, app, ChangeQuery())).items) == count
