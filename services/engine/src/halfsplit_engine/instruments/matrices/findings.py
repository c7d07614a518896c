"""The matrices test's result and validity flags."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from statistics import fmean
from typing import get_args

import numpy as np

from halfsplit_engine.contract.instruments.matrices import (
    ErrorCount,
    ErrorType,
    MatricesResult,
    MatrixRecord,
    TemplateInfo,
)
from halfsplit_engine.contract.results import Flag
from halfsplit_engine.instruments.matrices.content import MatricesLimits
from halfsplit_engine.instruments.matrices.stages import Test
from halfsplit_engine.instruments.plugin import Findings
from halfsplit_engine.instruments.shared import knowledge
from halfsplit_engine.instruments.shared.flags import counted_flag
from halfsplit_engine.instruments.shared.knowledge import effect
from halfsplit_engine.kst.policies import StateLikely
from halfsplit_engine.kst.trials import Trial


def matrices_findings(
    test: Test, practice_flags: list[Flag], practice_repeated: bool, has_ended: bool
) -> Findings:
    model, assessment = test.model, test.assessment
    belief, stop, structure = assessment.belief, assessment.policy.stop, model.structure
    limits = model.content.limits
    records = list(_records(test))
    answered = [record for record in records if record.choice is not None]
    shared = knowledge.knowledge_result(assessment, model.ids, limits, has_ended)
    held = structure.skills_in(np.isin(model.ids, shared.mastered))
    skill_mastery = model.skill_mastery(belief)
    lacking = ~held & (1 - skill_mastery >= limits.secure_probability)
    next_up = structure.skills_in(np.isin(model.ids, shared.surely_ready)) & lacking
    result = MatricesResult(
        **dict(shared),
        stop_probability=stop.probability if isinstance(stop, StateLikely) else None,
        skill_mastery=dict(zip(model.skills, skill_mastery.tolist(), strict=True)),
        skills_mastered=list(
            compress(model.skills, held & (skill_mastery >= limits.secure_probability))
        ),
        skills_ready_to_learn=list(compress(model.skills, next_up)),
        errors=_error_profile(records),
        total_ms=sum(record.elapsed_ms for record in records),
        mean_ms=fmean(record.elapsed_ms for record in answered) if answered else None,
        practice_repeated=practice_repeated,
        templates=[
            TemplateInfo(id=item.id, number=number, layout=item.layout, skills=item.skills)
            for number, item in enumerate(model.content.items, start=1)
        ],
        records=records,
        shown={attempt.id: attempt.item for attempt in test.attempts},
    )
    solved = {each.id: each.solved for each in test.attempts if each.solved is not None}
    skips = [record.skip_reason for record in records if record.skip_reason]
    flags = [
        *knowledge.knowledge_flags(assessment, result, solved, skips, limits),
        *practice_flags,
        *([Flag(code="practice_repeated", severity="note")] if practice_repeated else []),
        *_behaviour_flags(answered, limits),
    ]
    counts = knowledge.count_verdicts(record.verdict for record in records)
    score = knowledge.knowledge_score(belief, model.ids, result.skill_mastery)
    return Findings(counts, result, flags, score)


def _records(test: Test) -> Iterator[MatrixRecord]:
    assessment = test.assessment
    belief = assessment.policy.start()
    for item, attempt in zip(assessment.asked, test.attempts, strict=True):
        before = belief
        if attempt.solved is not None:
            belief = belief.updated(Trial(item, attempt.solved))
        yield MatrixRecord(
            id=attempt.id,
            number=item + 1,
            layout=attempt.item.layout,
            verdict=attempt.verdict,
            skip_reason=attempt.skip_reason,
            choice=attempt.choice,
            key=attempt.key,
            error=None if attempt.choice is None else attempt.errors[attempt.choice],
            option_errors=attempt.errors,
            elapsed_ms=attempt.elapsed_ms,
            interrupted=attempt.interrupted,
            **effect(assessment.policy, item, before, belief),
        )


def _error_profile(records: Sequence[MatrixRecord]) -> dict[ErrorType, ErrorCount]:
    wrong = [record for record in records if record.error]
    return {
        error: ErrorCount(
            chosen=sum(record.error == error for record in wrong),
            by_chance=sum(
                record.option_errors.count(error) / (len(record.option_errors) - 1)
                for record in wrong
            ),
        )
        for error in get_args(ErrorType)
    }


def _behaviour_flags(answered: Sequence[MatrixRecord], limits: MatricesLimits) -> list[Flag]:
    rushed = sum(each.elapsed_ms < limits.rushed_ms and not each.interrupted for each in answered)
    same_place = max(Counter(record.choice for record in answered).values(), default=0)
    suspicious = max(limits.same_place_answers, limits.same_place_share * len(answered))
    return [
        *counted_flag("rushed", "caution", rushed, limits.rushed_items),
        *counted_flag("same_place", "caution", same_place, suspicious),
    ]
