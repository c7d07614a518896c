"""A plan for each trainable instrument, with sessions at home and a later assessment."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from uuid import UUID

from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import NewTestTaker
from halfsplit_api.base.context import Context
from halfsplit_api.delivery.training import next_session, plans
from halfsplit_api.delivery.training.schemas import NewTrainingPlan
from halfsplit_api.sessions import creation
from halfsplit_api.sessions.schemas import NewSession


async def add_training(
    context: Context,
    caller: Staff,
    answer: Callable[[UUID, str], Awaitable[None]],
    wait: Callable[[timedelta], None],
) -> None:
    """`answer` takes a session as someone from the population named."""
    person = await test_takers.add(context, caller, NewTestTaker(code="SIM-TRAINED", age_years=10))
    for instrument in ("tower", "matrices"):
        test = NewSession(test_taker_id=person.id, instrument=instrument, tutorial=False)
        first = await creation.create(context, caller, test)
        await answer(first.id, "impaired")
        if (await plans.offer(context, caller, first.id)).obstacle:
            continue
        plan = await plans.build(context, caller, first.id, NewTrainingPlan())
        for population in ("struggling", "typical", "typical"):
            wait(timedelta(hours=8))
            ticket = await next_session.start_or_resume(context, caller, plan.id, "")
            await answer(ticket.id, population)
        wait(timedelta(hours=8))
        await answer((await creation.create(context, caller, test)).id, "impaired")
