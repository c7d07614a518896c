"""The moves that tests of calibration make."""

import numpy as np
from scipy.special import expit

from halfsplit_api.base.jobs.running import run_due
from tests.api.clinic import ok

# The reverse of what `school.sums` labels them, so that there is much to learn.
TRUE_DIFFICULTY = np.array([1.5, 0, -1.5] * 4)


async def drafts_of(clinic, bank):
    return ok(await clinic.http.get(f"{bank['path']}/questions"))["items"]


async def answers_file(clinic, bank, people=150):
    ids = [draft["question"]["id"] for draft in await drafts_of(clinic, bank)]
    rng = np.random.default_rng(1)
    right = rng.random((people, 12)) < expit(rng.normal(0, 1.2, (people, 1)) - TRUE_DIFFICULTY)
    rows = ([f"P-{n}", *map(str, row)] for n, row in enumerate(right.astype(int)))
    return "\n".join(";".join(row) for row in [["person", *ids], *rows])


async def upload(http, bank, file):
    name = {"instrument": bank["instrument"]}
    return await http.post("/calibration-uploads", params=name, content=file)


async def finished(clinic, started):
    await run_due(clinic.site.context)
    return await state_of(clinic, ok(started))


async def checked(clinic, path, **body):
    """A bank's simulation or monitor, once its job has ended."""
    assert ok(await clinic.http.put(path, json=body))["status"] == "queued"
    await run_due(clinic.site.context)
    return ok(await clinic.http.get(path))


async def state_of(clinic, calibration):
    return ok(await clinic.http.get(f"/calibrations/{calibration['id']}"))


async def publish(http, calibration, **body):
    return await http.post(f"/calibrations/{calibration['id']}/publish", json=body)


async def version_in_report(clinic, tablet):
    facts = ok(await clinic.http.get(f"{tablet.path}/report"))["facts"]
    return next(fact["value"] for fact in facts if fact["label"] == "Version")
