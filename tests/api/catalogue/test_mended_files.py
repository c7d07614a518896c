"""Importing a file again, and what is stored before a teacher confirms."""

import io

from pypdf import PdfReader

from tests.api.catalogue.editing import drafts, edit
from tests.api.catalogue.question_files.samples import EVERYTHING, picture
from tests.api.clinic import ok, refusal
from tests.api.school import add_bank

ROWS = [f"What is the capital of land {n}?,Town {n},City {n},Port {n},A" for n in range(6)]


def table(**changed):
    rows = (changed.get(f"row{n}", row) for n, row in enumerate(ROWS))
    return "\n".join(["question,A,B,C,answer", *rows])


async def imported(clinic, bank, file, route="imports", **query):
    found = ok(await clinic.http.post(f"{bank['path']}/{route}", content=file, params=query))
    return [found[name] for name in ("added", "changed", "edits_kept", "already_in_bank")]


async def test_a_mended_key_option_or_slip_updates_its_question(clinic):
    bank = await add_bank(clinic, table())
    before = await drafts(clinic, bank)
    file = table(
        row0=ROWS[0][:-1] + "B",
        row1=ROWS[1].replace("Port", "Harbour"),
        row2=ROWS[2].replace("What", "Which"),
        row3="What is the capital of land 3?,North,South,East,A",
    )
    assert await imported(clinic, bank, file, "import-preview") == [1, 3, 0, 2]
    assert await drafts(clinic, bank) == before
    assert await imported(clinic, bank, file) == [1, 3, 0, 2]
    after = [it["question"] for it in await drafts(clinic, bank)]
    assert [it["id"] for it in after[:6]] == [it["question"]["id"] for it in before]
    assert [it["correct"] for it in after[0]["options"]] == [False, True, False]
    assert await imported(clinic, bank, file) == [0, 0, 0, 6]


async def test_an_edit_made_here_is_undone_only_when_asked(clinic):
    bank = await add_bank(clinic, table())
    ok(await edit(clinic, bank, (await drafts(clinic, bank))[0], text="Reworded", tags=["Mine"]))
    assert await imported(clinic, bank, table()) == [0, 0, 0, 6]
    mended = table(row0=ROWS[0][:-1] + "B")
    assert await imported(clinic, bank, mended) == [0, 0, 1, 5]
    assert (await drafts(clinic, bank))[0]["question"]["text"] == "Reworded"
    assert await imported(clinic, bank, mended, overwrite_edits=True) == [0, 1, 0, 5]
    now = (await drafts(clinic, bank))[0]["question"]
    assert (now["options"][1]["correct"], now["tags"]) == (True, ["Mine"])


async def test_one_text_with_two_keys_cannot_be_published(clinic):
    bank = await add_bank(clinic, table())
    assert await imported(clinic, bank, table(row0=ROWS[0][:-1] + "B"), keep_both=True) == [
        1,
        0,
        0,
        5,
    ]
    first = ok(await clinic.http.get(f"{bank['path']}/problems"))["items"][0]
    assert (first["code"], first["blocks_publishing"]) == ("two_keys", True)


async def test_a_new_bank_is_made_only_by_confirming_its_file(clinic):
    assert ok(await clinic.http.post("/bank-import-preview", content=table()))["added"] == 6
    refused = await clinic.http.post("/bank-imports?title=Lands", content="Dear colleague")
    assert refusal(refused) == (422, "unknown_format")
    assert ok(await clinic.http.get("/banks"))["total"] == 0
    made = ok(await clinic.http.post("/bank-imports?title=Lands", content=table()))["bank"]
    assert (made["title"], made["question_count"]) == ("Lands", 6)


async def test_a_passage_changes_everywhere_and_an_app_that_edits_plain_text_is_obeyed(clinic):
    bank = await add_bank(clinic, EVERYTHING)
    first = (await drafts(clinic, bank))[0]
    assert ok(await edit(clinic, bank, first)) == first
    ok(await edit(clinic, bank, first, passage=first["question"]["passage"] | {"text": "Short."}))
    [listed] = ok(await clinic.http.get(f"{bank['path']}/passages"))
    passages = [it["question"]["passage"] for it in await drafts(clinic, bank)]
    assert passages == [listed["passage"]] * 4 and listed["questions"] == 4
    assert (passages[0]["text"], passages[0].get("rich")) == ("Short.", None)


async def test_a_file_that_is_imported_again_does_not_bring_back_an_edited_passage(clinic):
    def about_a_kite(*rows):
        return "\n".join(["question,A,B,C,answer,passage", *(f"{it},A kyte flew." for it in rows)])

    bank = await add_bank(clinic, about_a_kite(*ROWS[:3]))
    first = (await drafts(clinic, bank))[0]
    mended = first["question"]["passage"] | {"text": "A kite flew."}
    ok(await edit(clinic, bank, first, passage=mended))

    assert await imported(clinic, bank, about_a_kite(*ROWS[:4])) == [1, 0, 0, 3]
    assert [it["question"]["passage"] for it in await drafts(clinic, bank)] == [mended] * 4
    assert await imported(clinic, bank, about_a_kite(*ROWS[:4])) == [0, 0, 0, 4]

    rekeyed = about_a_kite(ROWS[0][:-1] + "B", *ROWS[1:4])
    assert await imported(clinic, bank, rekeyed, overwrite_edits=True) == [0, 1, 0, 3]
    assert [it["question"]["passage"] for it in await drafts(clinic, bank)] == [mended] * 4


async def test_a_pupil_gets_only_the_media_that_they_have_come_to_and_the_pdf_draws_it(clinic):
    bank = await add_bank(clinic, EVERYTHING, mode="practice")
    tablet = await clinic.start(instrument=bank["instrument"])
    told = ok(await clinic.http.post("/pictures", content=picture("green")))["id"]
    sound = (await tablet.next_item())["item"]["quiz"]["passage"]["rich"][-1]["runs"][0]["audio"]
    played = await tablet.http.get(f"{tablet.path}/pictures/{sound['id']}")
    assert played.headers["content-type"] == "audio/wav"
    assert (await tablet.http.get(f"{tablet.path}/pictures/{told}")).status_code == 404
    await tablet.send(await tablet.plan())
    assert (await tablet.http.get(f"{tablet.path}/pictures/{told}")).status_code == 200

    pdf = await clinic.http.get(f"{tablet.path}/report.pdf", params={"with_items": True})
    pages = PdfReader(io.BytesIO(pdf.content)).pages
    text = " ".join(page.extract_text() for page in pages)
    assert "Which is" in text and "frac" not in text
    assert sum(len(page.images) for page in pages) == 2
