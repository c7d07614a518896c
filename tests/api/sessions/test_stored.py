"""What is stored outlives ordinary edits to the code, and damage to its neighbours."""

import json
from pathlib import Path
from uuid import UUID

from sqlalchemy import LargeBinary, select

import halfsplit_api
from halfsplit_api.catalogue.instruments import service as instruments
from halfsplit_api.catalogue.instruments.tables import definitions
from halfsplit_api.sessions.tables import revisions, sessions, steps
from halfsplit_engine.contract import formats
from halfsplit_engine.contract.definitions import hash_of
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.instruments.registry import INSTRUMENTS
from tests.api.analysis.exports.files import exported
from tests.api.clinic import PAUSE, clean_result, ok, refusal


async def update(site, tablet, **values):
    async with site.context.database.write() as connection:
        this_one = sessions.update().filter_by(id=UUID(tablet.created["id"]))
        await connection.execute(this_one.values(values))


async def finished(clinic, taker=None):
    tablet = await clinic.start(taker)
    await tablet.send(await tablet.plan())
    return tablet


async def test_a_result_with_other_fields_and_flags_reports_and_exports_whole(
    clinic, site, monkeypatch
):
    tablet = await finished(clinic)
    session, keys = await tablet.stored(), site.context.keys
    before, tables = ok(await clinic.http.get(f"{tablet.path}/report")), await exported(clinic)

    # As a release before would have stored it, and the upgrader that this one would bring.
    earlier = json.loads(formats.write(await session.outcome()))
    earlier["result"] |= {"answers": earlier["result"].pop("records"), "dropped_since": 1}
    earlier["flags"][-1]["code"] = "tutorial_skipped"
    stored = json.dumps(earlier).encode()
    await update(site, tablet, result=keys.seal_bytes(sessions.c.result, session.id, stored))
    monkeypatch.setattr(formats, "FORMAT", formats.FORMAT + 1)
    formats._register_shipped()  # or they would go into the list that stands in for theirs
    monkeypatch.setitem(formats._registered, SessionResult, [])

    @formats.upgrader(SessionResult, to=formats.FORMAT, instruments=["tower"])
    def _as_today(result):
        result["result"]["records"] = result["result"].pop("answers")
        del result["result"]["dropped_since"]
        result["flags"][-1]["code"] = "no_tutorial"

    assert ok(await clinic.http.get(f"{tablet.path}/report")) == before
    assert await exported(clinic) == tables


async def test_a_definition_keeps_its_hash_when_its_model_gains_a_field(clinic, site):
    tablet, context = await clinic.start(), site.context
    session = await tablet.stored()
    # Bytes that today's model would not write, as when a field with a default has been added.
    definition = await session.definition()
    stored = json.dumps(json.loads(definition.stored()) | {"calibration": None}).encode()
    assert hash_of(stored) != definition.content_hash()
    async with context.database.write() as connection:
        row = instruments.sealed_row(context, definition, stored)
        await instruments.keep(context, connection, row)
    await update(site, tablet, definition_hash=row["hash"])
    plan = await tablet.plan()
    for seq, step in enumerate(plan[:3], 1):
        ok(await tablet.put(seq, step))
    state = (await tablet.stored()).state.model_copy(update={"log_digest": "of a cold engine"})
    await update(site, tablet, state=context.keys.seal(sessions.c.state, session.id, state))
    await tablet.send(plan[3:], 4)
    result = (await (await tablet.stored()).outcome()).model_dump(mode="json")
    assert result["score"] == (await clean_result(session))["score"]
    kept = select(definitions.c.definition).filter_by(hash=row["hash"])
    sealed = (await context.database.first(kept))["definition"]
    assert context.keys.open_bytes(definitions.c.definition, row["hash"], sealed) == stored


async def test_a_step_that_the_engine_cannot_rebuild_for_is_to_be_sent_again(
    clinic, site, monkeypatch
):
    tablet = await clinic.start()
    session = await tablet.stored()
    ok(await tablet.put(1, PAUSE))
    state = (await tablet.stored()).state.model_copy(update={"log_digest": "of a cold engine"})
    await update(site, tablet, state=site.context.keys.seal(sessions.c.state, session.id, state))
    setup = session.pinned.setup.model_copy(update={"policy": "dropped since"})
    pinned = session.pinned.model_copy(update={"setup": setup})
    await update(site, tablet, pinned=site.context.keys.seal(sessions.c.pinned, session.id, pinned))
    assert "dropped since" not in INSTRUMENTS["tower"].policies
    assert refusal(await tablet.put(2, PAUSE)) == (503, "engine_unavailable")


async def test_a_damaged_session_is_counted_and_hides_no_other(clinic, site):
    taker = await clinic.add_test_taker()
    sound, no_state, no_result = [await finished(clinic, taker) for _ in range(3)]
    await update(site, no_state, state=b"damaged")
    await update(site, no_result, result=b"damaged")

    page = ok(await clinic.http.get("/sessions"))
    assert (len(page["items"]), page["total"], page["unreadable"]) == (2, 3, 1)
    history = ok(await clinic.http.get(f"/test-takers/{taker['id']}/history"))
    assert [each["turn"] for each in history["series"][0]["occasions"]] == [1, 3]
    assert history["unreadable"] == 1
    rows = (await exported(clinic))["scores"]
    assert [row["flags_invalid"] for row in rows] == ["", "unreadable", "unreadable"]
    assert [bool(row["score"]) for row in rows] == [True, False, False]
    ok(await clinic.http.get(f"{sound.path}/report"))


async def test_pauses_do_not_store_the_item_again_and_their_replies_can_be_had_again(clinic, site):
    tablet = await clinic.start(instrument="matrices")
    first = await tablet.next_item()
    replies = [await tablet.put(seq, PAUSE) for seq in range(1, 5)]
    [answer, *_] = await tablet.plan()
    replies.append(await tablet.put(5, answer))

    session = await tablet.stored()
    query = select(steps).filter_by(session_id=session.id).order_by(steps.c.seq)
    rows, keys = await site.context.database.all(query), site.context.keys
    sizes = [
        sum(
            len(keys.open_text(column, f"{session.id}/{row['seq']}", row[column.name]))
            for column in (steps.c.entry, steps.c.receipt)
        )
        for row in rows
    ]
    assert sizes[0] > len(json.dumps(first["item"])) * 0.9 and max(sizes[1:]) < 800
    assert len(rows[0]["entry"]) < sizes[0] / 2, "It is stored compressed."
    assert all(
        it.shown.item.model_dump(mode="json") == first["item"] for it in await session.history()
    )
    for seq, (step, reply) in enumerate(zip([PAUSE] * 4 + [answer], replies, strict=True), 1):
        assert (await tablet.put(seq, step)).content == reply.content


def test_only_this_layer_opens_a_sessions_sealed_columns():
    """Elsewhere a first result could be taken for the latest. Backups move them unread."""
    source = Path(halfsplit_api.__file__).parent
    sealed = [
        f"{table.name}.c.{column.name}"
        for table in (sessions, steps, revisions)
        for column in table.c
        if isinstance(column.type, LargeBinary)
    ]
    naming = {
        file.relative_to(source).as_posix()
        for file in source.rglob("*.py")
        if any(name in file.read_text("utf-8") for name in sealed)
    }
    # A person's download names the parts of them that it withholds.
    assert {file for file in naming if not file.startswith("sessions/")} == {
        "operations/privacy/export.py"
    }
