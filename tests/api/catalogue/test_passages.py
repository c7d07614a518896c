"""A passage is shared, and neither a form opened earlier nor a file undoes an edit to it."""

import pytest

from tests.api.catalogue.editing import drafts, edit
from tests.api.catalogue.question_files.samples import picture
from tests.api.clinic import ok, refusal
from tests.api.school import add_bank

OWN = {"kind": "short_answer", "text": "What flew?", "accepted": [{"text": "a kite"}]}


def about_a_kite(*keys):
    rows = (f"Was it day {n}?,Yes,No,{key},A kyte flew." for n, key in enumerate(keys))
    return "\n".join(["question,A,B,answer,passage", *rows])


async def passages(clinic, bank):
    return [it["question"].get("passage") for it in await drafts(clinic, bank)]


async def edit_passage(clinic, bank, **changes):
    first = (await drafts(clinic, bank))[0]
    saved = await edit(clinic, bank, first, passage=first["question"]["passage"] | changes)
    return ok(saved)["question"]["passage"]


@pytest.fixture
async def bank(clinic):
    return await add_bank(clinic, about_a_kite("A", "A"), publish=False)


@pytest.fixture(params=["new question", "question that had no passage"])
async def save(request, clinic, bank):
    address = f"{bank['path']}/questions"
    if request.param == "new question":
        return lambda **fields: clinic.http.post(address, json=OWN | fields)
    draft = ok(await clinic.http.post(address, json=OWN))
    return lambda **fields: edit(clinic, bank, draft, **fields)


async def test_a_form_that_left_the_passage_alone_gets_a_colleagues_edit(clinic, bank, save):
    opened = (await passages(clinic, bank))[0]
    theirs = await edit_passage(clinic, bank, text="A kite flew.")
    assert ok(await save(passage=opened, passage_was=opened))["question"]["passage"] == theirs
    assert await passages(clinic, bank) == [theirs] * 3


async def test_a_change_to_a_passage_must_start_from_its_latest_text(clinic, bank, save):
    opened = (await passages(clinic, bank))[0]
    theirs = await edit_passage(clinic, bank, text="A kite flew.")
    before, mine = await drafts(clinic, bank), opened | {"text": "A kyte flew high."}
    assert refusal(await save(passage=mine, passage_was=opened)) == (409, "passage_conflict")
    assert refusal(await save(passage=opened)) == (409, "passage_conflict")
    assert await drafts(clinic, bank) == before

    ok(await save(passage=mine, passage_was=theirs))
    assert await passages(clinic, bank) == [mine] * 3


async def test_a_new_passage_with_the_words_that_another_began_with_is_its_own(clinic, bank, save):
    theirs = await edit_passage(clinic, bank, text="A kite flew.")
    ok(await save(passage={"text": "A kyte flew."}))
    *others, new = await passages(clinic, bank)
    assert others == [theirs] * 2
    assert new["text"] == "A kyte flew." and new["id"] != theirs["id"]


async def test_questions_that_are_kept_both_show_the_edited_passage(clinic, bank):
    edited = await edit_passage(clinic, bank, text="A kite flew.")
    file = about_a_kite("A", "B", "A")
    outcome = ok(await clinic.http.post(f"{bank['path']}/imports?keep_both=true", content=file))
    assert await passages(clinic, bank) == [edited] * 4
    assert (outcome["added"], outcome["already_in_bank"]) == (2, 1)


async def test_a_file_is_previewed_though_its_passage_has_gained_a_picture_here(clinic, bank):
    shown = ok(await clinic.http.post("/pictures", content=picture()))
    edited = await edit_passage(clinic, bank, picture=shown)
    file = about_a_kite("A", "A", "A")
    preview = ok(await clinic.http.post(f"{bank['path']}/import-preview", content=file))
    assert [it["passage"] for it in preview["sample"]] == [edited]
