import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import JSON, BigInteger, Boolean, Float, Integer, String, Text

from halfsplit_api.base.problems import CannotStart
from halfsplit_api.base.storage import secret
from halfsplit_api.base.storage.columns import metadata
from halfsplit_api.operations.maintenance import backup, rotation, rows
from tests.api.clinic import PAUSE, Tablet, clean_result, ok, refusal
from tests.api.installations import PASSPHRASE, Installation
from tests.databases import throwaway_database


async def begin_a_test(open_site, url=None):
    async with open_site(url) as site:
        clinic = await site.add_clinic()
        tablet = await clinic.start(await clinic.add_test_taker(code="ZEBRA-77"))
        steps = await tablet.plan()
        await tablet.send(steps[:5])
        return clinic, tablet, steps


@pytest.fixture
def backup_file(open_site, tmp_path):
    asyncio.run(begin_a_test(open_site))
    return Installation(tmp_path).back_up(tmp_path / "clinic.backup")


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_test_in_progress_is_finished_on_the_restored_installation(open_site, tmp_path, kind):
    clinic, tablet, steps = asyncio.run(begin_a_test(open_site))
    file = Installation(tmp_path).back_up(tmp_path / "clinic.backup")
    assert file.stat().st_mode & 0o777 == 0o600
    assert clinic.email.encode() not in file.read_bytes()

    async def finish(url, key):
        async with open_site(url, secret_key=key) as site:
            resumed = Tablet(site, tablet.created, tablet.http)
            await resumed.send(steps[5:], first_seq=6)
            report = ok(await clinic.http.get(f"{tablet.path}/report"))
            assert report["result"] == (await clean_result(await resumed.stored()))["result"]

    with throwaway_database(kind, tmp_path / "new") as url:
        target = Installation(tmp_path / "new", database_url=url)
        assert target.restore(file).exit_code == 0
        asyncio.run(finish(url, target.key_file.read_text()))


def test_a_backup_holds_one_moment_while_steps_arrive(
    open_site, database_url, tmp_path, monkeypatch
):
    _, tablet, _ = asyncio.run(begin_a_test(open_site, database_url))
    source = Installation(tmp_path, database_url=database_url)
    before, _ = source.contents()

    async def take_a_step():
        async with open_site(database_url):
            ok(await tablet.put(6, PAUSE))

    def to_json_after_a_step(table, to_json=backup.to_json):
        if table.name == "steps":  # its session has been read already
            in_a_thread(take_a_step())
        return to_json(table)

    monkeypatch.setattr(backup, "to_json", to_json_after_a_step)
    target = Installation(tmp_path / "new")
    target.restore(source.back_up(tmp_path / "clinic.backup"))

    assert len(source.contents()[0]["steps"]) == 6
    assert target.contents()[0] == before


def test_the_commands_find_every_table_without_the_application():
    program = (
        "import sys\n"
        "from halfsplit_api.operations.maintenance import backup, restore, rotation\n"
        "print(*sorted(table.name for table in rotation.model_tables()))\n"
        "print(*sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    tables, modules = map(str.split, printed.splitlines())

    assert tables == sorted(metadata.tables)
    assert not {f"halfsplit_api.{name}" for name in ("app", "wiring", "serving.server")} & {
        *modules
    }


def in_a_thread(coroutine):
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, coroutine).result()


def test_a_wrong_passphrase_or_a_damaged_file_changes_nothing(backup_file, tmp_path):
    whole, target = backup_file.read_bytes(), Installation(tmp_path / "new")
    middle = len(whole) // 2
    for content, passphrase, message in [
        (whole, "another passphrase", "passphrase is wrong"),
        (whole[:-1], PASSPHRASE, "damaged or cut short"),
        (whole[:25], PASSPHRASE, "damaged or cut short"),
        (whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :], PASSPHRASE, "damaged"),
        (b"code,age\n", PASSPHRASE, "not a backup"),
    ]:
        backup_file.write_bytes(content)
        result = target.restore(backup_file, passphrase)
        assert (result.exit_code, result.output.count("\n")) == (1, 1)
        assert message in result.output
    assert not (tmp_path / "new").exists()


def test_data_and_earlier_backups_are_never_overwritten(backup_file, tmp_path):
    source = Installation(tmp_path)
    before, file_before = source.contents(), backup_file.read_bytes()

    assert "not empty" in source.restore(backup_file).output
    assert "exists" in source.run("backup", backup_file, "--passphrase-stdin", stdin="x" * 9).output
    assert (source.contents(), backup_file.read_bytes()) == (before, file_before)


def test_a_backup_of_the_wrong_folder_is_refused(tmp_path):
    command = ("backup", tmp_path / "out", "--passphrase-stdin")

    assert "no database" in Installation(tmp_path / "typo").run(*command, stdin=PASSPHRASE).output
    assert list(tmp_path.iterdir()) == []


def test_an_installation_that_was_only_started_keeps_its_own_key(backup_file, tmp_path):
    target = Installation(tmp_path / "new")
    target.contents()
    key = target.key_file.read_text()

    assert "keeps its own key" in target.restore(backup_file).output
    assert target.key_file.read_text() == key
    assert target.contents()[0] == Installation(tmp_path).contents()[0]


async def test_after_a_rotation_only_the_new_key_opens(open_site, database_url, tmp_path):
    clinic, tablet, _ = await begin_a_test(open_site, database_url)
    old_key = (tmp_path / "secret.key").read_text()
    source = Installation(tmp_path, database_url=database_url)
    assert (await asyncio.to_thread(source.run, "rotate-key")).exit_code == 0

    with pytest.raises(CannotStart, match="another key"):
        async with open_site(database_url, secret_key=old_key):
            pass
    async with open_site(database_url) as site:
        assert (await tablet.put(6, PAUSE)).status_code == 401
        http = site.browser(ok(await site.sign_in(clinic.email))["access_token"])
        assert ok(await http.get(f"{tablet.path}/next-item"))["seq"] == 6
        twin = await http.post("/test-takers", json={"age_years": 9, "code": "ZEBRA-77"})
        assert refusal(twin)[0] == 409


@pytest.mark.parametrize("cut_off", [(secret, "move"), (rotation, "_seal_row")])
def test_a_rotation_that_is_cut_off_loses_nothing(open_site, tmp_path, monkeypatch, cut_off):
    asyncio.run(begin_a_test(open_site))
    source = Installation(tmp_path)
    before, old_keys = source.contents()
    with monkeypatch.context() as patch:
        patch.setattr(*cut_off, None)
        assert isinstance(source.run("rotate-key").exception, TypeError)

    assert source.contents()[0] == before
    assert source.run("rotate-key").exit_code == 0
    after, new_keys = source.contents()
    assert after == before and not old_keys & new_keys


def test_a_key_that_is_a_setting_is_rotated_to_a_given_one(open_site, tmp_path):
    asyncio.run(begin_a_test(open_site))
    key_file = tmp_path / "secret.key"
    old = Installation(tmp_path, secret_key=key_file.read_text())
    before, _ = old.contents()
    key_file.unlink()

    assert "--new-key-stdin" in old.run("rotate-key").output
    for too_short in ("short", ""):
        assert "too short" in old.run("rotate-key", "--new-key-stdin", stdin=too_short).output
    assert old.run("rotate-key", "--new-key-stdin", stdin="n" * 40).exit_code == 0
    assert Installation(tmp_path, secret_key="n" * 40).contents()[0] == before
    assert not key_file.exists()


def test_a_backup_can_hold_every_type_of_column():
    types = {type(column.type) for table in rows.model_tables() for column in table.c}
    as_they_are = {String, Text, Integer, BigInteger, Float, Boolean, JSON}
    assert types - as_they_are <= rows._TO_AND_FROM_JSON.keys()
