from collections import defaultdict

import pytest

from halfsplit_api.analysis.calibrations import jobs
from halfsplit_api.base.jobs.tables import IS_UNFINISHED
from halfsplit_api.base.jobs.tables import jobs as queued
from halfsplit_api.base.problems import ApiError
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.jobs.kinds import JOBS


@pytest.fixture(autouse=True)
async def _empty_queue(site):
    """Other tests share the database, and may have left jobs in it."""
    async with site.context.database.write() as connection:
        left = queued.update().where(IS_UNFINISHED)
        await connection.execute(left.values(status="cancelled", due_at=None))


@pytest.fixture
def fitted(monkeypatch):
    """Real fits, without the cost of a process each. Lists the parts that each was given."""
    calls = []

    async def run_here(engine, kind, parts, on_progress):
        given = defaultdict(list)
        for name, data in parts:
            given[name].append(data)
        calls.append(given)
        try:
            return dict(JOBS[kind](given, lambda phase, done: None))
        except Refused as error:
            raise ApiError(422, error.code, str(error)) from error

    monkeypatch.setattr(jobs, "run_job", run_here)
    return calls
