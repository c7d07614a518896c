"""A task's speed: its norms, its change and its columns."""

import io
import zipfile

import pandas
import pytest

from tests.api.analysis.exports.files import download
from tests.api.analysis.norming import NAMED, RETEST, report_of, words
from tests.api.clinic import ok, refusal
from tests.api.delivery.batteries.morning import pages_of
from tests.engine.instruments.tasks.sitting import Sitting

pytestmark = pytest.mark.usefixtures("same_sessions_every_time")

SPEED = {"instrument": "nback", "speed": True}
BAND = {"age_from": 20, "age_to": 39, "mean": 1.5, "sd": 0.25, "n": 40}
ON_TABLETS = {"devices": ["tablet"], "inputs": ["touch"]}


async def sit(clinic, taker, ms, device="tablet", input="touch", blindly=False):
    tablet = await clinic.start(taker, instrument="nback", tutorial=False)
    sitting = Sitting("nback", seed=7)
    guesses = [0, None, None] * 8 + [0]
    sitting.every_block((lambda block: guesses) if blindly else None, ms=ms)
    for seq, entry in enumerate(sitting.log, 1):
        step = entry.step.model_dump(mode="json") | {"input": input}
        ok(await tablet.http.put(f"{tablet.path}/steps/{seq}?device={device}", json=step))
    return tablet.created["id"]


async def test_speed_has_norms_of_its_own_and_other_equipment_is_warned_of(clinic):
    table = NAMED | {"score": SPEED, "bands": [BAND], "equipment": ON_TABLETS}
    ok(await clinic.http.post("/norms", json=table))
    session = await sit(clinic, await clinic.add_test_taker(), 500)
    report = await report_of(clinic, session)
    assert report["speed"]["value"] == pytest.approx(2)
    assert report["speed_norms"]["z"]["value"] == pytest.approx(2)
    assert (report["speed_norms"]["cautions"], report.get("norms")) == ([], None)
    summary = words(report["sections"][:1])
    assert "The main score is not compared with norms." in summary
    assert "speed is at percentile 97" in summary

    typed = await sit(clinic, await clinic.add_test_taker(), 500, "computer", "keyboard")
    for language in ("uk", "it", "en"):
        report = await report_of(clinic, typed, language=language)
        assert report["speed_norms"]["cautions"] == ["device", "input"]
    assert "That alone can move speed far." in words(report["sections"][:1])

    of_tower = table | {"score": {"instrument": "tower", "form": "14+", "speed": True}}
    assert refusal(await clinic.http.post("/norms", json=of_tower)) == (422, "no_speed")
    in_milliseconds = table | {"bands": [BAND | {"mean": 650, "sd": 90}]}
    assert refusal(await clinic.http.post("/norms", json=in_milliseconds))[1] == "bad_norm_table"


async def test_norms_for_the_main_score_are_not_applied_to_speed(clinic):
    table = NAMED | {"score": {"instrument": "nback"}, "bands": [BAND]}
    ok(await clinic.http.post("/norms", json=table))
    report = await report_of(clinic, await sit(clinic, await clinic.add_test_taker(), 500))
    assert "norms" in report and "speed_norms" not in report
    assert "Speed is not compared with norms." in words(report["sections"])


async def test_local_norms_of_speed_know_their_equipment_and_leave_a_member_out(clinic):
    times = [400, 500, 625, 800, 1000, 1250]
    sessions = [await sit(clinic, await clinic.add_test_taker(), ms) for ms in times]
    norms = ok(await clinic.http.post("/local-norms", json=NAMED | {"score": SPEED, "group": {}}))
    assert (norms["n"], norms["equipment"], norms["score"]["measure"]) == (6, ON_TABLETS, "speed")
    standing = (await report_of(clinic, sessions[0]))["speed_norms"]
    assert standing["expected"] == pytest.approx((2 + 1.6 + 1.25 + 1 + 0.8) / 5)


async def test_a_change_in_speed_is_judged_apart_and_retest_data_replace_its_allowance(clinic):
    taker = await clinic.add_test_taker()
    chosen = [await sit(clinic, taker, 500), await sit(clinic, taker, 800, "phone")]
    path = f"/test-takers/{taker['id']}"
    history = ok(await clinic.http.get(f"{path}/history"))
    [accuracy], [speed] = (history[name][0]["comparisons"] for name in ("series", "speed_series"))
    assert (accuracy["verdict"], speed["verdict"]) == ("within_error", "lower")
    assert speed["change"]["observed"] == pytest.approx(-0.75)
    assert [each["id"] for each in history["sections"]] == ["change-nback", "speed-nback"]
    said = words(history["sections"][1:])
    assert "alone can explain a change in speed" in said
    assert "an SD of 8%. That figure is assumed" in said

    pdf = await clinic.http.get(f"{path}/battery.pdf", params={"session_id": chosen})
    assert "1.25 (1.25 to 1.25)" in pages_of(pdf)[0]

    data = NAMED | {"score": SPEED, "figures": RETEST | {"mean_change": 0, "sd_change": 0.5}}
    ok(await clinic.http.post("/retest-data", json=data))
    after = ok(await clinic.http.get(f"{path}/history"))
    [speed] = after["speed_series"][0]["comparisons"]
    assert (speed["verdict"], speed["change"]["method"]) == ("within_error", "retest")
    assert after["series"] == history["series"]


async def test_the_export_has_speed_the_measures_and_the_bound_of_a_run_at_chance(clinic):
    taker = await clinic.add_test_taker()
    valid, blind = await sit(clinic, taker, 500), await sit(clinic, taker, 500, blindly=True)
    archive = zipfile.ZipFile(io.BytesIO(await download(clinic)))
    scores = pandas.read_csv(archive.open("data/description-scores_data.csv"), index_col=0)
    wanted = ["speed", "speed_interval_low", "task_omissions", "task_commissions"]
    assert [*scores.loc[valid, wanted]] == pytest.approx([2, 2, 0, 0], abs=1e-4)
    assert scores.loc[blind, [*wanted, "score"]].isna().all()
    bound = (await report_of(clinic, blind))["score"]["at_most"]
    assert scores.score_at_most.dropna().to_dict() == {blind: pytest.approx(bound)}
    [codebook] = (name for name in archive.namelist() if "codebook" in name)
    described = archive.read(codebook).decode()
    assert "except in `plt`" in described
    assert "In sternberg, 0 is no and 1 yes" in described
