"""Norms and a history of change, both from simulated people."""

from datetime import timedelta
from uuid import UUID

from halfsplit_api.access.test_takers import service as test_takers
from halfsplit_api.access.test_takers.schemas import NewTestTaker
from halfsplit_api.analysis.norms import service
from halfsplit_api.analysis.norms.schemas import Group, NewLocalNorms, ScoreChoice
from halfsplit_api.operations.demo.room import PastRoom
from halfsplit_api.sessions import creation
from halfsplit_api.sessions.schemas import NewSession

_REFERENCE_AGES = range(20, 81, 6)
# A recovery: each visit's population, and which of its people stands in.
_VISITS = (("impaired", 1), ("impaired", 1), ("typical", 20))


async def add_norms_and_history(room: PastRoom) -> None:
    context, caller = room.context, room.caller

    async def add(code: str, age: int) -> UUID:
        return (await test_takers.add(context, caller, NewTestTaker(code=code, age_years=age))).id

    async def sit(person: UUID, instrument: str, population: str, seed: int) -> None:
        new = NewSession(test_taker_id=person, instrument=instrument, tutorial=False)
        await room.take((await creation.create(context, caller, new)).id, population, seed)

    for number, age in enumerate(_REFERENCE_AGES, start=1):
        await sit(await add(f"SIM-NORM-{number:02}", age), "tower", "typical", number)
    norms = NewLocalNorms(
        name="Local norms from simulated adults (not for real use)",
        source="People simulated for this demonstration. They say nothing about real people",
        score=ScoreChoice(instrument="tower", form="14+"),
        group=Group(code_contains="SIM-NORM"),
    )
    await service.add_local(context, caller, norms)

    patient = await add("SIM-RETEST", 58)
    for population, person in _VISITS:
        for instrument in ("tower", "flanker"):
            await sit(patient, instrument, population, person)
        room.wait(timedelta(days=3))
