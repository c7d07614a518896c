"""A new table fails here until it is listed below, or is exported and erased with a person."""

import json
from collections import Counter

from sqlalchemy import LargeBinary, UniqueConstraint, Uuid

from halfsplit_api.base.storage.columns import metadata
from halfsplit_api.operations.privacy.personal import rows_about
from tests.api.clinic import ok
from tests.api.operations.privacy.people import add_people, every_row, rows_naming
from tests.needs import ROOT

# Erasure leaves these alone, so list one only if it holds nothing about any one test-taker.
ABOUT_NO_TEST_TAKER = {
    *("installation", "organisations", "users", "sign_ins", "account_links", "attempts"),
    *("api_keys", "page_files", "uptime", "replicas", "restore_holds"),
    *("app_cursors", "webhooks", "sign_on_providers", "lms_platforms", "lms_courses", "lms_links"),
    "handshakes",  # A launch is held for 15 minutes at most, and names nobody whom we know.
    *("replies", "reply_subjects"),  # erased by their own rule, which test_idempotency.py checks
    *("banks", "versions", "draft_questions", "pictures", "definitions", "wordings"),
    "unfinished_imports",
    *(
        "classes",
        "assignments",
        "regrades",
        "class_grants",
        "studies",
        "study_grants",
        "retention_rules",
    ),
    *(
        "calibrations",
        "calibration_uploads",
        "jobs",
        "score_references",
        "batteries",
        "letterheads",
        "tablets",
    ),
}


def personal_tables():
    return {table.name for table in rows_about([])}


def test_every_table_is_known_to_be_about_a_person_or_not(app):
    assert set(metadata.tables) - personal_tables() - {"audit_log"} == ABOUT_NO_TEST_TAKER


def test_no_column_holds_an_id_without_saying_whose(app):
    loose = {
        str(column)
        for table in metadata.tables.values()
        for column in table.c
        if isinstance(column.type, Uuid) or column.name.endswith(("_id", "_ids"))
        if not column.foreign_keys and column.name != "id" and table.name != "audit_log"
    }
    assert loose == {"installation.key_id", "draft_questions.passage_id"}  # neither is a person's


def test_erasure_finds_every_row_by_an_index(app):
    personal = rows_about([])
    for table in personal:
        unique = [each for each in table.constraints if isinstance(each, UniqueConstraint)]
        leading = {each.columns[0].name for each in (table.primary_key, *table.indexes, *unique)}
        for key in table.foreign_keys:
            assert key.column.table not in personal or key.parent.name in leading, key.parent


def test_the_manual_names_every_table_and_encrypted_column(app):
    manual = (ROOT / "docs/security.md").read_text()
    for name, table in metadata.tables.items():
        assert f"`{name}`" in manual, name
        [row] = [it for it in manual.splitlines() if f"`{name}`" in "".join(it.split("|")[1:2])]
        for column in table.c:
            if isinstance(column.type, LargeBinary) and not column.info.get("plain"):
                assert f"`{column.name}`" in row.split("|")[2], column


async def test_export_and_erasure_take_every_row_about_a_person_and_no_other(
    open_site, database_url
):
    async with open_site(database_url) as site:
        clinic = await site.add_clinic()
        people = await add_people(clinic, clinic)
        await add_people(clinic, clinic, "B")
        before = await every_row(site)
        theirs = rows_naming(before, people.ids.values())
        assert set(theirs) - {"audit_log"} == personal_tables(), "Give add_people a row in each."

        exported = Counter()
        for person in people.ids.values():
            document = json.loads((await clinic.http.get(f"/test-takers/{person}/export")).content)
            for name, rows in document["records"].items():
                withheld = {it.split(".", 1)[1] for it in document["withheld"] if name in it}
                columns = set(metadata.tables[name].c.keys())
                assert all(columns - withheld <= set(row) <= columns for row in rows), name
                exported[name] += len(rows)
            ok(await clinic.http.delete(f"/test-takers/{person}"))
        exported["audit_log"] -= len(people.ids)  # the entries of these exports
        assert exported == {name: len(rows) for name, rows in theirs.items()}

        after = await every_row(site)
        for name in set(metadata.tables) - {
            "audit_log",
            "studies",
            "attempts",
            "sign_ins",
            "replies",
            "reply_subjects",
        }:
            kept = [row for row in before[name] if row not in theirs.get(name, [])]
            assert len(after[name]) == len(kept) and all(row in kept for row in after[name]), name
        assert len(after["studies"]) == 2
