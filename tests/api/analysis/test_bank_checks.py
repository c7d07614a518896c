import pytest

from halfsplit_api.base.jobs import running
from tests.api.clinic import ok
from tests.api.school import add_bank, take


@pytest.fixture
async def site(open_site, database_url):
    """A database of its own, so that its queue holds only these jobs."""
    async with open_site(database_url) as opened:
        yield opened


async def run(clinic, path, **body):
    assert ok(await clinic.http.put(path, json=body))["status"] == "queued"
    await running.run_due(clinic.site.context)
    return ok(await clinic.http.get(path))


async def test_a_draft_is_simulated_beside_other_settings_for_whoever_asked(clinic):
    bank = await add_bank(clinic, publish=False, max_length=4, precision=None)
    path, other = f"{bank['path']}/simulation", {"max_length": 9, "precision": None}
    done = await run(clinic, path, crowd={"people": 60}, compare=other)
    assert [design["mean_length"] for design in done["result"]["designs"]] == [4, 9]
    assert done["result"]["designs"][0]["uncalibrated"] == 12

    _, colleague = await clinic.add_user()
    assert ok(await colleague.get(path))["status"] is None
    failed = await run(clinic, path, compare={"max_exposure": 0.1})
    assert (failed["result"], failed["error"]["code"]) == (None, "bank_has_problems")
    ok(await clinic.http.put(path, json={}))
    ok(await clinic.http.delete(path))
    assert ok(await clinic.http.get(path))["status"] == "cancelled"


async def test_the_monitor_counts_the_people_whom_its_user_sees_and_names_no_small_group(clinic):
    bank = await add_bank(clinic, max_length=2)
    path = f"{bank['path']}/monitor"
    for _ in range(3):
        taker = await clinic.add_test_taker(nationality="Ruritanian")
        await take(await clinic.start(taker, instrument=bank["instrument"]))
    result = (await run(clinic, path, by="nationality"))["result"]
    assert (result["people"], result["groups"]) == (3, [])
    assert sum(it["exposure"] for it in result["questions"]) == pytest.approx(2)
    assert {it["drift"] for it in result["questions"]} == {None}

    _, colleague = await clinic.add_examiner()
    assert (await run(colleague, path))["error"]["code"] == "no_sessions"
