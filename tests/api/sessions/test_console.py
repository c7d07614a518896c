import io
import zipfile

from sqlalchemy import select

from halfsplit_api.base.storage.columns import metadata
from tests.api.clinic import PAUSE, SKIP, ok, refusal
from tests.api.delivery.batteries.morning import STOP, Morning

BETWEEN = {"stage": "between"}


async def reported(tablet, screen=BETWEEN):
    return ok(await tablet.http.put(f"{tablet.path}/screen", json=screen))


async def test_a_console_on_another_replica_sees_the_screen_and_steers(clinic, replica):
    tablet = await clinic.start()
    phone, console = replica.browser(clinic.tokens["access_token"]), f"{tablet.path}/console"
    assert await reported(tablet) == {"status": "running", "watched": False, "command": None}

    first = ok(await phone.get(console))
    screen = {"item_id": first["progress"]["item"]["id"], "stage": "open"}
    assert (await reported(tablet, screen))["watched"]
    again = ok(await phone.get(console, params={"known_seq": first["seq"]}))
    assert (again["screen"], again["progress"]) == (screen, None)

    ok(await phone.put(f"{console}/command", json={"action": "pause"}))
    assert (await reported(tablet, screen))["command"]["action"] == "pause"
    await tablet.send([SKIP, PAUSE])
    later = ok(await phone.get(console, params={"known_seq": first["seq"]}))
    assert later["paused"] and later["progress"]["records"][0]["skip_reason"] == "unable"

    ok(await phone.post(f"{tablet.path}/stop", json={"reason": "fatigue"}))
    assert (await reported(tablet))["status"] == "stopped"
    late = await phone.put(f"{console}/command", json={"action": "resume"})
    assert refusal(late) == (409, "session_ended")


async def test_a_device_that_was_away_gets_no_stale_command_and_is_shown_as_away(clinic, clock):
    tablet = await clinic.start()
    console = f"{tablet.path}/console"
    ok(await clinic.http.put(f"{console}/command", json={"action": "pause"}))
    await reported(tablet)
    clock.advance(seconds=9)
    assert ok(await clinic.http.get(console))["screen"] is None
    assert await reported(tablet) == {"status": "running", "watched": True, "command": None}


async def test_a_note_is_tied_to_its_item_even_after_the_test_has_moved_on(clinic):
    tablet = await clinic.start()
    path, [reply] = f"{tablet.path}/observations", await tablet.send([SKIP])
    second = reply["next"]["item"]["id"]
    await tablet.send([STOP], first_seq=2)
    tapped = ok(await tablet.http.post(path, json={"behaviour": "tired", "item_id": second}))
    typed = ok(await clinic.http.post(path, json={"text": "Asked for water."}))
    unknown = await clinic.http.post(path, json={"behaviour": "tired", "item_id": "none"})
    assert refusal(unknown) == (422, "unknown_item")
    assert (await tablet.http.get(path)).status_code == 403

    ok(await clinic.http.patch(f"{path}/{tapped['id']}", json={"text": "Yawned."}))
    ok(await clinic.http.delete(f"{path}/{typed['id']}"))
    [note] = ok(await clinic.http.get(path))
    assert (note["behaviour"], note["text"], note["item_number"]) == ("tired", "Yawned.", 2)
    assert "Yawned." in (await clinic.http.get(f"{tablet.path}/report")).text


async def test_notes_are_in_the_persons_download_and_in_no_export_or_plain_column(clinic, site):
    morning = await Morning.plan(clinic, "plt", question="QUOKKA asked", conclusion="QUOKKA ends")
    tablet = await morning.take()
    ok(await clinic.http.post(f"{tablet.path}/observations", json={"text": "QUOKKA seen"}))
    ok(await morning.sign())

    own = await clinic.http.get(f"/test-takers/{morning.created['test_taker_id']}/export")
    assert all(f"QUOKKA {word}" in own.text for word in ("asked", "ends", "seen"))
    for table in metadata.tables.values():
        assert "QUOKKA" not in str(await site.context.database.all(select(table))), table.name
    exported = zipfile.ZipFile(io.BytesIO((await clinic.http.get("/export")).content))
    text = "".join(exported.read(name).decode() for name in exported.namelist())
    assert tablet.created["id"] in text and "QUOKKA" not in text
