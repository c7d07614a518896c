import json

import pytest

from halfsplit_api.analysis.calibrations import inputs, selection
from halfsplit_api.sessions.tables import sessions
from tests.api.analysis.calibrations.lab import finished
from tests.api.clinic import ok
from tests.api.school import add_bank, take


@pytest.fixture
async def bank(clinic):
    return await add_bank(clinic, mode="exam", max_length=2)


async def sit(clinic, bank, taker, stop=False, **options):
    """Returns the session's seed, which tells it from the others."""
    tablet = await clinic.start(taker, instrument=bank["instrument"], options=options)
    await take(tablet, lambda item: item["quiz"]["number"] == 1, 1 if stop else 99)
    if stop:
        ok(await clinic.http.post(f"{tablet.path}/stop", json={"reason": "other"}))
    return (await tablet.stored()).pinned.setup.seed


async def choose(clinic, bank, fitted, **chosen):
    fitted.clear()
    body = {"instrument": bank["instrument"], "sessions": chosen}
    calibration = await finished(clinic, await clinic.http.post("/calibrations", json=body))
    seeds = {json.loads(log)["setup"]["seed"] for call in fitted for log in call["session"]}
    return seeds, {why: count for why, count in calibration["tally"].items() if count}


async def test_each_person_gives_their_first_completed_session_unless_they_had_practised(
    clinic, bank, clock, fitted
):
    twice, practised, stopped, silent = [await clinic.add_test_taker() for _ in range(4)]
    first = await sit(clinic, bank, twice)
    await sit(clinic, bank, practised, stop=True, mode="practice")
    after_practice = await sit(clinic, bank, practised)
    unfinished = await sit(clinic, bank, stopped, stop=True)
    unbegun = await clinic.start(silent, instrument=bank["instrument"])
    ok(await clinic.http.post(f"{unbegun.path}/stop", json={"reason": "other"}))
    between = clock().isoformat()
    ok(await clinic.http.patch(bank["path"], json={"revision": 1, "title": "Sums again"}))
    ok(await clinic.http.post(f"{bank['path']}/versions"))
    second = await sit(clinic, bank, twice)

    assert await choose(clinic, bank, fitted) == ({first}, {"used": 1, "practised": 1})
    assert len(fitted[0]["definition"]) == 2
    assert (await choose(clinic, bank, fitted, turn="latest"))[0] == {second}
    assert await choose(clinic, bank, fitted, since=between) == ({second}, {"used": 1})
    assert (await choose(clinic, bank, fitted, turn="latest", before=between))[0] == {first}
    assert (await choose(clinic, bank, fitted, include_practised=True))[0] == {
        first,
        after_practice,
    }
    seeds, tally = await choose(clinic, bank, fitted, include_stopped=True)
    assert unfinished in seeds
    assert tally == {"used": 3, "invalid": 1}


async def test_past_a_limit_the_most_recent_are_taken_and_the_rest_are_counted(
    clinic, bank, fitted, monkeypatch
):
    seeds = [await sit(clinic, bank, await clinic.add_test_taker()) for _ in range(3)]
    monkeypatch.setattr(selection, "MAX_PEOPLE", 2)
    assert await choose(clinic, bank, fitted) == (set(seeds[1:]), {"used": 2, "over_limit": 1})
    size = sum(map(len, fitted[0]["definition"] + fitted[0]["session"]))
    monkeypatch.setattr(inputs, "_ROOM", size - 1)
    assert await choose(clinic, bank, fitted) == ({seeds[2]}, {"used": 1, "over_limit": 2})


async def test_with_no_session_the_job_says_so(clinic, bank, fitted):
    body = {"instrument": bank["instrument"]}
    calibration = await finished(clinic, await clinic.http.post("/calibrations", json=body))
    assert (calibration["status"], calibration["error"]["code"]) == ("failed", "no_sessions")


async def test_a_damaged_earlier_session_may_have_been_practice_and_stops_no_fit(
    clinic, bank, fitted
):
    whole = await sit(clinic, bank, await clinic.add_test_taker())
    await sit(clinic, bank, damaged := await clinic.add_test_taker(), stop=True)
    await sit(clinic, bank, damaged)
    async with clinic.site.context.database.write() as connection:
        stopped = sessions.update().filter_by(instrument=bank["instrument"], status="stopped")
        await connection.execute(stopped.values(pinned=b"damaged"))
    assert await choose(clinic, bank, fitted) == ({whole}, {"used": 1, "practised": 1})
