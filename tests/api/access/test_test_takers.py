import asyncio

import pytest

from halfsplit_api.access.test_takers import codes
from tests.api.clinic import ok, refusal


async def test_any_other_personal_field_is_refused_without_being_echoed(clinic):
    reply = await clinic.http.post("/test-takers", json={"age_years": 8, "surname": "Xylophone"})

    assert refusal(reply) == (422, "invalid_request")
    assert [error["field"] for error in reply.json()["errors"]] == ["surname"]
    assert "Xylophone" not in reply.text
    assert ok(await clinic.http.get("/test-takers"))["total"] == 0


async def test_a_code_is_unique_within_an_organisation_however_it_is_typed(clinic, site):
    spellings = ["Група é 1", " ГРУПА É 1 ", "група e\u0301  1"]
    replies = await asyncio.gather(
        *(clinic.http.post("/test-takers", json={"age_years": 8, "code": c}) for c in spellings)
    )
    assert sorted(reply.status_code for reply in replies) == [201, 409, 409]

    other = await clinic.add_test_taker()
    renamed = await clinic.http.patch(f"/test-takers/{other['id']}", json={"code": spellings[0]})
    assert refusal(renamed) == (409, "code_taken")
    await (await site.add_clinic()).add_test_taker(code=spellings[0])


async def test_search_finds_any_part_of_a_code_with_the_exact_match_first(clinic):
    for code in ("P-1", "P-10", "Q-2", "XP-11", "50%"):
        await clinic.add_test_taker(code=code)

    async def found(**query):
        page = ok(await clinic.http.get("/test-takers", params=query))
        return [taker["code"] for taker in page["items"]], page["total"]

    assert await found(search="p-1") == (["P-1", "XP-11", "P-10"], 3)
    assert await found(search="p-1", limit=1, offset=1) == (["XP-11"], 3)
    assert await found(search="%") == (["50%"], 1)
    assert await found(search="\0") == ([], 0)
    assert await found(limit=2) == (["50%", "XP-11"], 5)

    [person] = ok(await clinic.http.get("/test-takers?search=50"))["items"]
    ok(await clinic.http.patch(f"/test-takers/{person['id']}", json={"code": "Q-7"}))
    assert [await found(search=text) for text in ("%", "q-7")] == [([], 0), (["Q-7"], 1)]


@pytest.mark.parametrize(("text", "wanted"), [("p-", "123"), ("1", "14"), ("-", "1234"), ("z", "")])
async def test_a_search_that_matches_many_finds_the_same_and_only_what_is_seen(
    clinic, site, monkeypatch, text, wanted
):
    monkeypatch.setattr(codes, "_FEW", 0)
    people = dict(zip("1234", ["P-1", "P-2", "P-3", "Q-1"], strict=True))
    for code in people.values():
        await clinic.start(await clinic.add_test_taker(code=code))
    other = await site.add_clinic()
    await other.start(await other.add_test_taker(code="P-11"))

    for path, field in [("/test-takers", "code"), ("/sessions", "test_taker_code")]:
        page = ok(await clinic.http.get(path, params={"search": text}))
        assert sorted(each[field] for each in page["items"]) == [people[n] for n in wanted]
        assert page["total"] == len(wanted)


async def test_an_edit_changes_only_the_fields_given(clinic):
    taker = await clinic.add_test_taker(gender="female", nationality="Italian")
    path = f"/test-takers/{taker['id']}"
    edits = [{"nationality": None}, {"years_of_schooling": 0}, {"code": None, "age_years": None}]
    await asyncio.gather(*(clinic.http.patch(path, json=edit) for edit in edits))

    assert ok(await clinic.http.get(path)) == taker | {"nationality": None, "years_of_schooling": 0}
