"""A saved battery, a sitting that waits to be signed, and its follow-up."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from uuid import UUID

from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import NewTestTaker
from halfsplit_api.base.context import Context
from halfsplit_api.delivery.batteries import saved, sittings
from halfsplit_api.delivery.batteries.schemas import NewBattery, NewSitting
from halfsplit_api.sessions import creation
from halfsplit_api.sessions.batteries import BatteryTask
from halfsplit_api.sessions.console import observations
from halfsplit_api.sessions.console.schemas import NewObservation
from halfsplit_api.sessions.schemas import NewSession


async def add_sittings(
    context: Context, caller: Staff, answer: Callable[[UUID, str], Awaitable[None]]
) -> None:
    """`answer` takes a session as someone from the population named."""
    tests = [BatteryTask(instrument=name) for name in ("tower", "matrices", "cpt")]
    await saved.add(context, caller, NewBattery(name="Planning and attention", tests=tests))
    new = NewTestTaker(code="SIM-BATTERY", age_years=74, years_of_schooling=8)
    person, given = await test_takers.add(context, caller, new), []
    for test in tests:
        wanted = NewSession(test_taker_id=person.id, instrument=test.instrument, tutorial=False)
        given.append((await creation.create(context, caller, wanted)).id)
        await answer(given[-1], "typical")
    await observations.add(context, caller, given[-1], NewObservation(behaviour="tired"))
    question = "A simulated referral: how are planning and attention after a stroke?"
    for sitting in (
        NewSitting(test_taker_id=person.id, session_ids=given, question=question, hand="left"),
        NewSitting(
            test_taker_id=person.id, tests=tests, due_on=context.now().date() + timedelta(days=90)
        ),
    ):
        await sittings.add(context, caller, sitting)
