"""Someone who has withdrawn from a study is in nothing that pools people's answers."""

import json

import pytest

from tests.api.clinic import ok
from tests.api.delivery.studies.lab import new_lab
from tests.api.school import add_bank, take

pytestmark = pytest.mark.parametrize("shared_database_url", ["sqlite"], indirect=True)


@pytest.fixture
async def participant(clinic):
    lab = await new_lab(clinic)
    path = await lab.enrol()
    return {"id": path.rpartition("/")[2]}, f"/studies/{lab.id}{path}/withdrawal"


async def test_their_answers_train_no_network(clinic, participant, monkeypatch):
    (taker, withdrawal), bank = participant, await add_bank(clinic, max_length=3)
    await take(await clinic.start(taker, instrument=bank["instrument"]))
    sent = []

    async def run_job(engine, kind, parts):
        sent.append(len(json.loads(parts[0].data)["people"]))
        counts = dict.fromkeys(("people", "people_needed", "answers_needed", "questions"), 1)
        lost = {"enabled": False, "verdict": "too_few_people", "comparison": None, "network": None}
        return {"result": json.dumps(lost | counts)}

    monkeypatch.setattr("halfsplit_api.analysis.hybrid.service.run_job", run_job)
    ok(await clinic.http.post(f"{bank['path']}/training"))
    ok(await clinic.http.post(withdrawal))
    ok(await clinic.http.post(f"{bank['path']}/training"))
    assert sent == [1, 0]


async def test_their_opinion_is_in_no_summary(clinic, participant):
    taker, withdrawal = participant
    tablet = await clinic.start(taker, instrument="uas")
    await tablet.send([{"elapsed_ms": 900, "choice": 2}] * 8)
    assert len(ok(await clinic.http.get("/questionnaires/uas/summary"))["groups"]) == 1
    ok(await clinic.http.post(withdrawal))
    assert ok(await clinic.http.get("/questionnaires/uas/summary"))["groups"] == []
