"""A class of simulated pupils, with practice, an exam and a corrected paper."""

from itertools import cycle
from typing import Any
from uuid import UUID

from halfsplit_api.catalogue.banks import drafts
from halfsplit_api.delivery.classes import (
    assigning,
    joining,
    overriding,
    regrading,
    roster,
    service,
)
from halfsplit_api.delivery.classes.assignment_schemas import AssignmentChange, NewAssignment
from halfsplit_api.delivery.classes.attempts import start_or_resume
from halfsplit_api.delivery.classes.pupil_schemas import AttemptRequest
from halfsplit_api.delivery.classes.result_schemas import KeyCorrection, NewOverride, RegradeRequest
from halfsplit_api.delivery.classes.schemas import JoinRequest, NewClass, PupilChange
from halfsplit_api.operations.demo.quizzes import add_sample_quiz
from halfsplit_api.operations.demo.room import PastRoom

_PUPILS = 10
_ABSENT = 2


async def add_simulated_class(room: PastRoom, starter_id: UUID) -> str:
    """Returns its join code."""
    context, teacher = room.context, room.caller
    group = await service.add(context, teacher, NewClass(name="Simulated class"), "")
    pupils = []
    for number in range(1, _PUPILS + 1):
        request = JoinRequest(code=group.join_code, nickname=f"SIM-P{number:02}")
        joined = await joining.join(context, request, network="", origin="")
        pupils.append(await joining.member_with(context, joined.token))
    needs = PupilChange(extra_time_percent=25, read_aloud=True)
    await roster.change(context, teacher, group.id, pupils[1].id, needs)
    present = [*zip(pupils[:-_ABSENT], cycle(room.simulation.populations("quiz")))]

    async def give(bank_id: UUID, every: int = 1, **terms: Any) -> UUID:
        new = NewAssignment(bank_id=bank_id, **terms)
        assignment_id = (await assigning.add(context, teacher, group.id, new)).id
        for seed, (pupil, population) in enumerate(present[::every]):
            attempt = await start_or_resume(context, pupil, assignment_id, AttemptRequest(), "")
            await room.take(attempt.session_id, population, seed)
        if new.mode == "exam":  # Practice waits while an exam is open.
            closed = AssignmentChange(open=False)
            await assigning.change(context, teacher, group.id, assignment_id, closed)
        return assignment_id

    await give(starter_id, every=2, title="Warm-up", mode="practice", policy="stradaptive")
    exam = await give(starter_id, title="Exam", mode="exam")
    oral = NewOverride(percent=70, reason="Took it by word of mouth.")
    await overriding.add(context, teacher, group.id, exam, pupils[-1].id, oral)

    chosen = [it.id for it in (await drafts.everything(context, starter_id))[::9]]
    paper = await give(
        starter_id, title="Same for all", mode="exam", policy="fixed", question_ids=chosen
    )
    dropped = KeyCorrection(id=chosen[0], dropped=True)
    mended = RegradeRequest(corrections=[dropped], note="It had not been taught yet.")
    await regrading.regrade(context, teacher, group.id, paper, mended)
    await give(await add_sample_quiz(context, teacher), every=4, mode="practice")
    return group.join_code
