import asyncio
from uuid import UUID, uuid4

import pytest
from scipy import stats
from sqlalchemy import case, select

from halfsplit_api.analysis.norms.tables import members
from halfsplit_api.catalogue.instruments.renewal import scoring_identity
from halfsplit_engine.comparison.sums import shareable
from halfsplit_engine.contract.norms import Person
from tests.api.analysis.norming import NAMED, PLT, report_of, sit, words
from tests.api.clinic import ok, refusal

pytestmark = pytest.mark.usefixtures("same_sessions_every_time")


@pytest.fixture
async def site(open_site):
    async with open_site(None) as opened:
        yield opened


async def controls(clinic, ages):
    """Each one's age and score."""

    async def control(age):
        session = await sit(clinic, await clinic.add_test_taker(age_years=age), person=age)
        return age, ok(await clinic.http.get(f"/sessions/{session}/report"))["score"]

    found = await asyncio.gather(*map(control, ages))
    return [(age, score["value"]) for age, score in found if score["usable"]]


async def local_norms(clinic, **group):
    return ok(await clinic.http.post("/local-norms", json=NAMED | {"score": PLT, "group": group}))


async def rescore_members(context, norms, count):
    """As if these norms had another revision of so many members' results than the latest."""
    theirs = members.c.norms_id == UUID(norms["id"])
    some = select(members.c.session_id).where(theirs).limit(count).correlate(None)
    revision = case((members.c.session_id.in_(some), 2), else_=1)
    async with context.database.write() as connection:
        await connection.execute(members.update().where(theirs).values(revision=revision))


async def invented_pack(context, norms):
    """From another site, for the same score as these norms."""
    score = norms["score"]
    people = [Person(age=age, value=age % 7 / 5) for age in range(20, 60)]
    return NAMED | {
        "format": "halfsplit-norm-pack-1",
        "site": "Elsewhere",
        "site_id": str(uuid4()),
        "scoring_identity": await scoring_identity(context, score["definition_hash"]),
        "equipment": {},
        "sums": shareable(people).model_dump(),
        **{name: score[name] for name in ("instrument", "form", "policy", "measure", "scale")},
    }


async def test_a_pack_holds_no_score_and_pools_into_one_fit_on_everyone(site):
    there, here = await site.add_clinic(), await site.add_clinic()
    theirs, ours = await controls(there, range(20, 64, 2)), await controls(here, range(31, 80, 8))
    packed = await local_norms(there)
    pack = ok(await there.http.get(f"/norms/{packed['id']}/pack"))
    assert set(pack["sums"]["ages"].values()) == {1} and len(pack["sums"]["powers"]) <= 9
    assert not any(str(value)[:8] in str(pack) for _, value in theirs)

    own = await local_norms(here)
    assert refusal(await here.http.get(f"/norms/{own['id']}/pack")) == (409, "pack_would_reveal")
    pooling = NAMED | {"packs": [pack], "local_norms_id": own["id"]}
    altered = pack | {"sums": pack["sums"] | {"powers": pack["sums"]["powers"] | {"002": -1}}}
    for clinic, packs, code in [
        (there, [pack], "own_pack"),
        (here, [pack, pack], "packs_overlap"),
        (here, [pack | {"scoring_identity": "other"}], "other_version"),
        (here, [pack | {"scale": "other"}], "other_scale"),
        (here, [altered], "bad_pack"),
    ]:
        refused = await clinic.http.post("/pooled-norms", json=pooling | {"packs": packs})
        assert refusal(refused) == (422, code)
    ok(await here.http.post("/pooled-norms", json=pooling))

    report = await report_of(here, await sit(here, await here.add_test_taker(age_years=25)))
    line = stats.linregress(*zip(*theirs, *ours, strict=True))
    assert report["norms"]["n"] == len(theirs + ours)
    assert report["norms"]["expected"] == pytest.approx(line.intercept + line.slope * 25)
    assert pack["site"] in words(report["sections"])

    await rescore_members(site.context, packed, 3)
    rescored = await there.http.get(f"/norms/{(await local_norms(there))['id']}/pack")
    assert refusal(rescored) == (409, "pack_too_alike")
    await rescore_members(site.context, packed, 0)

    assert await controls(there, [41, 43])
    one_more = await there.http.get(f"/norms/{(await local_norms(there))['id']}/pack")
    assert refusal(one_more) == (409, "pack_too_alike")


async def test_erasing_the_people_by_whom_two_groups_differ_does_not_free_the_second_pack(site):
    clinic = await site.add_clinic()
    await controls(clinic, range(20, 64, 2))
    for age in (41, 43):
        assert await controls(clinic, [age])
    one, other, *rest = (it["id"] for it in ok(await clinic.http.get("/test-takers"))["items"])
    packed, same, swapped = [
        f"/norms/{(await local_norms(clinic, test_taker_ids=[*rest, extra]))['id']}/pack"
        for extra in (one, one, other)
    ]
    pack = ok(await clinic.http.get(packed))
    for person in (one, other):
        ok(await clinic.http.delete(f"/test-takers/{person}"))

    assert refusal(await clinic.http.get(swapped)) == (409, "pack_too_alike")
    assert [ok(await clinic.http.get(path)) for path in (packed, same)] == [pack, pack]


async def test_a_table_of_percentiles_in_months_gives_a_standing(clinic):
    file = b"age,n,P10,P50,P90\n8:0-8:5,60,-2,-1.9,-1.8\n8:6-8:11,60,-2,0.5,2.5\n"
    preview = ok(await clinic.http.post("/norm-table-preview", params=PLT, content=file))
    body = NAMED | {"score": PLT, "percentile_bands": preview["percentile_bands"]}
    ok(await clinic.http.post("/norms", json=body))
    younger, older, unknown = [
        await report_of(
            clinic, await sit(clinic, await clinic.add_test_taker(age_years=8, **months))
        )
        for months in ({"age_months": 5}, {"age_months": 6}, {})
    ]
    assert younger["norms"]["beyond_table"] == "above"
    assert (older["norms"]["months"], older["norms"]["expected"]) == ([102, 107], 0.5)
    assert "norms" not in unknown and "months" in words(unknown["sections"])
