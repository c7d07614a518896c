import pytest

from tests.api.analysis.calibrations.lab import checked
from tests.api.clinic import ok
from tests.api.school import add_bank, take


@pytest.fixture
def clinic(own_clinic):
    return own_clinic


async def test_a_draft_is_simulated_beside_other_settings_for_whoever_asked(clinic):
    bank = await add_bank(clinic, publish=False, max_length=4, precision=None)
    path, other = f"{bank['path']}/simulation", {"max_length": 9, "precision": None}
    done = await checked(clinic, path, crowd={"people": 60}, compare=other)
    assert [design["mean_length"] for design in done["result"]["designs"]] == [4, 9]
    assert done["result"]["designs"][0]["uncalibrated"] == 12

    _, colleague = await clinic.add_user()
    assert ok(await colleague.get(path))["status"] is None
    failed = await checked(clinic, path, compare={"max_exposure": 0.1})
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
    result = (await checked(clinic, path, by="nationality"))["result"]
    assert (result["people"], result["groups"]) == (3, [])
    assert sum(it["exposure"] for it in result["questions"]) == pytest.approx(2)
    assert {it["drift"] for it in result["questions"]} == {None}

    _, colleague = await clinic.add_examiner()
    assert (await checked(colleague, path))["error"]["code"] == "no_sessions"
