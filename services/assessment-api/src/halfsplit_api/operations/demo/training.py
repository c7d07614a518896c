"""A plan for each trainable instrument, with sessions at home and a later assessment."""

from datetime import timedelta

from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import NewTestTaker
from halfsplit_api.delivery.training import next_session, plans
from halfsplit_api.delivery.training.schemas import NewTrainingPlan
from halfsplit_api.operations.demo.room import PastRoom
from halfsplit_api.sessions import creation
from halfsplit_api.sessions.schemas import NewSession


async def add_training(room: PastRoom) -> None:
    context, caller = room.context, room.caller
    person = await test_takers.add(context, caller, NewTestTaker(code="SIM-TRAINED", age_years=10))
    for instrument in ("tower", "matrices"):
        test = NewSession(test_taker_id=person.id, instrument=instrument, tutorial=False)
        first = await creation.create(context, caller, test)
        await room.take(first.id, "impaired")
        if (await plans.offer(context, caller, first.id)).obstacle:
            continue
        plan = await plans.build(context, caller, first.id, NewTrainingPlan())
        for population in ("struggling", "typical", "typical"):
            room.wait(timedelta(hours=8))
            ticket = await next_session.start_or_resume(context, caller, plan.id, "")
            await room.take(ticket.id, population)
        room.wait(timedelta(hours=8))
        await room.take((await creation.create(context, caller, test)).id, "impaired")
