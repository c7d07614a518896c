import asyncio

import pytest

from halfsplit_engine.kit.spreadsheets import write_xlsx
from tests.api.clinic import ok, refusal
from tests.api.operations.privacy.people import every_row
from tests.api.school import Classroom

LABELS = ["Rossi Maria", "Шевченко Олена"]
REGISTER = (
    "No,Surname,First name,Email\n1,Rossi,Maria,m@example.org\n2,Шевченко,Олена,o@example.org\n"
)


@pytest.fixture
async def room(clinic):
    return await Classroom.add(clinic)


async def send(room, file, route="class-list", **query):
    return await room.clinic.http.post(f"{room.path}/{route}", content=file, params=query)


@pytest.mark.parametrize(
    "file",
    [
        REGISTER,
        "Class 7B;;;\n\n"
        + REGISTER.replace(",", ";")
        .upper()
        .replace("ROSSI;MARIA", "Rossi;Maria")
        .replace("ШЕВЧЕНКО;ОЛЕНА", "Шевченко;Олена")
        + "\nTotal;2;;",
        REGISTER.replace(",", "\t").encode("utf-16"),
        write_xlsx([line.split(",") for line in REGISTER.splitlines()]),
        "\n".join(LABELS),
        "Rossi, Maria\r\n\r\nШевченко, Олена",
    ],
    ids=["csv", "with a title and a total", "unicode text", "xlsx", "pasted", "pasted with commas"],
)
async def test_a_list_as_schools_keep_it_gives_the_same_pupils_once(room, file):
    preview = ok(await send(room, file, "class-list-preview"))
    assert (preview["new"], await room.pupils()) == (LABELS, [])
    assert ok(await send(room, file)) == preview
    assert ok(await send(room, file))["present"] == LABELS
    assert [(it["number"], it["label"]) for it in await room.pupils()] == [*enumerate(LABELS, 1)]


async def test_only_the_chosen_columns_are_kept_encrypted_and_a_card_lets_its_pupil_in(room, site):
    before = await every_row(site)
    ok(await send(room, REGISTER, columns=[3, 1]))
    cards = ok(await room.clinic.http.get(f"{room.path}/joining-cards"))
    assert [card["pupil"]["label"] for card in cards] == ["Maria 1", "Олена 2"]
    phone = await room.come_back(cards[1]["return_code"])
    home = await phone.http.get("/pupil")
    assert ok(home)["number"] == 2 and "Олена" not in home.text
    old, new = (
        {repr(row) for rows in it.values() for row in rows}
        for it in (before, await every_row(site))
    )
    assert new - old and not any("Maria" in row or "Rossi" in row for row in new - old)


async def test_a_card_never_bears_a_code_that_has_ended(room, clinic):
    async def printed():
        cards = ok(await clinic.http.get(f"{room.path}/joining-cards"))
        return [card["return_code"] for card in cards]

    ok(await send(room, REGISTER))
    leaver, theirs = await clinic.add_user("admin")
    ok(await theirs.post(f"{room.path}/pupils/{(await room.pupils())[0]['id']}/return-code"))
    ended, kept = await printed()
    ok(await clinic.http.patch(f"/users/{leaver['id']}", json={"active": False}))

    first, second = await asyncio.gather(printed(), printed())
    assert first == second and first[0] != ended and first[1] == kept
    assert [(await room.come_back(code)).joined["number"] for code in first] == [1, 2]
    old = await clinic.site.browser().post("/pupil/return", json={"return_code": ended})
    assert refusal(old) == (404, "unknown_code")


@pytest.mark.parametrize(
    ("file", "code", "row"),
    [
        ("name,id\nRossi,1\nROSSI,2", "label_repeated", 3),
        ("name,id\n,1", "label_missing", 2),
        ("name,id\nRossi, Maria,1", "extra_cells", 2),
        ("name\n" + "x" * 81, "label_too_long", 2),
        ("name", "no_pupils", None),
    ],
)
async def test_a_fault_is_named_with_its_row_and_adds_nobody(room, file, code, row):
    preview = ok(await send(room, file, "class-list-preview"))
    assert (preview["problem"]["code"], preview["problem"].get("row")) == (code, row)
    assert refusal(await send(room, file)) == (422, code)
    assert await room.pupils() == []


async def test_a_class_takes_a_thousand_and_no_more(room):
    ok(await send(room, "\n".join(f"Pupil {number}" for number in range(1000))))
    assert refusal(await send(room, "One more")) == (409, "class_full")
