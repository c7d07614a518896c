"""A class of simulated pupils, with the starter bank set for practice and as an exam."""

from dataclasses import dataclass
from uuid import UUID

from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.banks.importing import add_starter
from halfsplit_api.delivery.classes import assignments, joining, service
from halfsplit_api.delivery.classes.schemas import JoinRequest, NewAssignment, NewClass

PUPILS = 10


@dataclass(frozen=True)
class SimulatedClass:
    join_code: str
    practice: UUID
    exam: UUID
    pupils: list[joining.Member]


async def add_simulated_class(context: Context, teacher: Staff) -> SimulatedClass:
    bank = await add_starter(context, teacher, "en")
    group = await service.add(context, teacher, NewClass(name="Simulated class"), "")
    practice = NewAssignment(bank_id=bank.id, mode="practice", policy="stradaptive")
    exam = NewAssignment(bank_id=bank.id, mode="exam")
    set_work = [await assignments.add(context, teacher, group.id, new) for new in (practice, exam)]
    pupils = []
    for number in range(1, PUPILS + 1):
        request = JoinRequest(code=group.join_code, nickname=f"SIM-P{number:02}")
        joined = await joining.join(context, request, network="", origin="")
        pupils.append(await joining.member_with(context, joined.token))
    return SimulatedClass(group.join_code, set_work[0].id, set_work[1].id, pupils)
