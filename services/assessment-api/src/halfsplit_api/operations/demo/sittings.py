"""A saved battery, and sittings: one to give, one to sign, one signed and a follow-up."""

from datetime import timedelta
from typing import Any

from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import NewTestTaker
from halfsplit_api.analysis.documents import signing
from halfsplit_api.analysis.documents.schemas import FileQuery, NewSignature
from halfsplit_api.analysis.letterheads import service as letterheads
from halfsplit_api.delivery.batteries import saved, sittings
from halfsplit_api.delivery.batteries.schemas import NewBattery, NewSitting, Sitting
from halfsplit_api.operations.demo.room import PastRoom
from halfsplit_api.sessions import creation
from halfsplit_api.sessions.batteries import BatteryTask
from halfsplit_api.sessions.console import observations
from halfsplit_api.sessions.console.schemas import NewObservation
from halfsplit_api.sessions.schemas import NewSession


async def add_sittings(room: PastRoom) -> None:
    context, caller = room.context, room.caller
    tests = [BatteryTask(instrument=name) for name in ("tower", "matrices", "cpt")]
    await saved.add(context, caller, NewBattery(name="Planning and attention", tests=tests))
    await letterheads.change(context, caller, text="Demonstration clinic\nNobody here is real")

    async def plan(code: str, age: int, **details: Any) -> Sitting:
        new = NewTestTaker(code=code, age_years=age, years_of_schooling=8)
        person = await test_takers.add(context, caller, new)
        given = []
        for test in [] if details.get("tests") else tests:
            wanted = NewSession(test_taker_id=person.id, instrument=test.instrument, tutorial=False)
            given.append((await creation.create(context, caller, wanted)).id)
            await room.take(given[-1], "typical")
        sitting = NewSitting(test_taker_id=person.id, session_ids=given, **details)
        return await sittings.add(context, caller, sitting)

    question = "A simulated referral: how are planning and attention after a stroke?"
    first = await plan("SIM-BATTERY", 74, question=question, hand="left")
    await observations.add(context, caller, first.given[-1].id, NewObservation(behaviour="tired"))
    later = context.now().date() + timedelta(days=90)
    follow_up = NewSitting(test_taker_id=first.test_taker_id, tests=tests, due_on=later)
    await sittings.add(context, caller, follow_up)

    signed = await plan("SIM-SIGNED", 58)
    choices = FileQuery(audience="referrer", language="en")
    digest = (await signing.draft(context, caller, signed.id, choices)).digest
    signature = NewSignature(audience="referrer", language="en", digest=digest)
    await signing.sign(context, caller, signed.id, signature)

    await plan("SIM-WARD", 81, tests=tests)
