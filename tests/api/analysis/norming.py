"""What tests of norms and change have in common."""

from halfsplit_engine.sessions.simulation import simulated_steps
from tests.api.clinic import ok

NAMED = {"name": "Made-up <adults>", "source": "Invented for this test"}
PLT = {"instrument": "plt"}
RETEST = {"n": 30, "mean_change": 0.2, "sd_change": 0.4, "min_days": 0, "max_days": 30}


async def sit(
    clinic, taker, person=1, population="typical", device="tablet", stop=False, **choices
):
    tablet = await clinic.start(taker, **PLT | choices)
    stored = await tablet.stored()
    steps = simulated_steps(await stored.definition(), stored.pinned.setup, population, person)
    for seq, step in enumerate(steps[:3] if stop else steps, 1):
        path = f"{tablet.path}/steps/{seq}?device={device}"
        ok(await tablet.http.put(path, json=step.model_dump(mode="json")))
    if stop:
        ok(await clinic.http.post(f"{tablet.path}/stop", json={"reason": "fatigue"}))
    return tablet.created["id"]


async def report_of(clinic, session_id, **query):
    return ok(await clinic.http.get(f"/sessions/{session_id}/report", params=query))


def words(sections):
    blocks = (block for section in sections for block in section["blocks"])
    return " ".join(b[b["kind"]]["text"] for b in blocks if b["kind"] in ("text", "flag"))
