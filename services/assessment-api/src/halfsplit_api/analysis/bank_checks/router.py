from uuid import UUID

from halfsplit_api.access.auth.callers import Examiner
from halfsplit_api.analysis.bank_checks import monitoring, simulation
from halfsplit_api.analysis.bank_checks.schemas import (
    Monitoring,
    NewMonitoring,
    NewSimulation,
    Simulation,
)
from halfsplit_api.base.context import AppContext
from halfsplit_api.base.web.routing import make_router

router = make_router("banks", prefix="/api/v1/banks/{bank_id}")


@router.put("/simulation", status_code=202)
async def start_simulation(
    context: AppContext, caller: Examiner, bank_id: UUID, body: NewSimulation
) -> Simulation:
    """Of the draft, as it would be published. It replaces yours. Refusal: `too_many_runs` (409)."""
    return await simulation.RUNS.start(context, caller, bank_id, body)


@router.get("/simulation")
async def get_simulation(context: AppContext, caller: Examiner, bank_id: UUID) -> Simulation:
    return await simulation.RUNS.get(context, caller, bank_id)


@router.delete("/simulation", status_code=204)
async def cancel_simulation(context: AppContext, caller: Examiner, bank_id: UUID) -> None:
    await simulation.RUNS.cancel(context, caller, bank_id)


@router.put("/monitor", status_code=202)
async def start_monitor(
    context: AppContext, caller: Examiner, bank_id: UUID, body: NewMonitoring
) -> Monitoring:
    """Of the latest version. It replaces yours. Refusal: `too_many_runs` (409)."""
    return await monitoring.RUNS.start(context, caller, bank_id, body)


@router.get("/monitor")
async def get_monitor(context: AppContext, caller: Examiner, bank_id: UUID) -> Monitoring:
    return await monitoring.RUNS.get(context, caller, bank_id)


@router.delete("/monitor", status_code=204)
async def cancel_monitor(context: AppContext, caller: Examiner, bank_id: UUID) -> None:
    await monitoring.RUNS.cancel(context, caller, bank_id)
