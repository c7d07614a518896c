"""A class of simulated pupils, and the starter bank."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from halfsplit_api.access.auth.callers import Staff
from halfsplit_api.base.context import Context
from halfsplit_api.catalogue.banks.importing import add_starter
from halfsplit_api.delivery.classes import assigning, joining, service
from halfsplit_api.delivery.classes.assignment_schemas import NewAssignment
from halfsplit_api.delivery.classes.schemas import JoinRequest, NewClass

PUPILS = 10


@dataclass(frozen=True)
class SimulatedClass:
    id: UUID
    join_code: str
    bank_id: UUID
    pupils: list[joining.Member]

    async def assign(self, context: Context, teacher: Staff, **terms: Any) -> UUID:
        new = NewAssignment(bank_id=self.bank_id, **terms)
        return (await assigning.add(context, teacher, self.id, new)).id


async def add_simulated_class(context: Context, teacher: Staff) -> SimulatedClass:
    bank = await add_starter(context, teacher, "en")
    group = await service.add(context, teacher, NewClass(name="Simulated class"), "")
    pupils = []
    for number in range(1, PUPILS + 1):
        request = JoinRequest(code=group.join_code, nickname=f"SIM-P{number:02}")
        joined = await joining.join(context, request, network="", origin="")
        pupils.append(await joining.member_with(context, joined.token))
    return SimulatedClass(group.id, group.join_code, bank.id, pupils)
