"""The short drill. `python -m benchmarks.faults` runs the full one."""

from contextlib import nullcontext

import pytest

from halfsplit_api.sessions.tables import sessions
from tests.api.clinic import stored_session
from tests.faults.audit import find_faults
from tests.faults.drill import faults_named, forget_to_flush, run_drill
from tests.faults.replicas import replicated

# Starting a process is most of a drill's cost, so these replicas stay dead.
SHORT = faults_named("reporting killed", "database crashed", "disk full") | {
    "engine lost": lambda on: nullcontext(on.engines[0].kill()),
    "API lost": lambda on: nullcontext(on.apis[1].kill()),
}


def kinds(faults):
    return {fault.partition(":")[0] for fault in faults}


async def change_a_stored_result(context, session_id):
    stored = await stored_session(context, session_id)
    changed = (await stored.outcome()).model_copy(update={"complete": False})
    sealed = context.keys.seal(sessions.c.result, stored.id, changed)
    async with context.database.write() as connection:
        await connection.execute(sessions.update().filter_by(id=stored.id).values(result=sealed))


@pytest.mark.slow
async def test_no_acknowledged_step_is_lost_or_doubled_and_the_check_would_notice(tmp_path):
    async with replicated(tmp_path) as replicas:
        office = replicas.office
        people, unlucky = await office.enrol_many(10), await office.enrol_many(2, ["tower"])

        devices, tally = await run_drill(replicas, people, SHORT)
        assert await find_faults(office, devices) == []
        assert {"no reply", "database_unavailable", "sent twice", "late copy"} <= set(+tally)

        await change_a_stored_result(office.context, people[0].session_id)
        assert kinds(await find_faults(office, devices[:1])) == {"result"}

        forget_to_flush(replicas.cluster)
        devices, _ = await run_drill(replicas, unlucky, faults_named("database crashed"))
        assert "lost" in kinds(await find_faults(office, devices))
