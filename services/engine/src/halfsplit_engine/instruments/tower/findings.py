"""The tower's result and validity flags."""

from collections.abc import Iterator

from halfsplit_engine.contract.instruments.tower import (
    MoveRecord,
    ProblemInfo,
    ProblemRecord,
    TowerResult,
)
from halfsplit_engine.contract.results import Flag
from halfsplit_engine.instruments.plugin import Findings
from halfsplit_engine.instruments.shared import knowledge
from halfsplit_engine.instruments.shared.flags import counted_flag
from halfsplit_engine.instruments.tower.board import hierarchy, position_id
from halfsplit_engine.instruments.tower.model import TowerModel
from halfsplit_engine.instruments.tower.stages import Test
from halfsplit_engine.kst.policies import StateLikely


def tower_findings(test: Test, practice_flags: list[Flag], has_ended: bool) -> Findings:
    model, assessment = test.model, test.assessment
    records = list(_records(test))
    stop, limits = assessment.policy.stop, model.content.limits
    result = TowerResult(
        **dict(knowledge.knowledge_result(assessment, model.ids, limits, has_ended)),
        planning=test.planning,
        stop_probability=stop.probability if isinstance(stop, StateLikely) else None,
        goal=list(model.space.goal),
        problems=_problems(model),
        records=records,
    )
    solved = {
        record.id: record.verdict == "correct"
        for record in records
        if record.verdict != "unanswered" or record.skip_reason == "unable"
    }
    skips = [record.skip_reason for record in records if record.skip_reason]
    flags = knowledge.knowledge_flags(assessment, result, solved, skips, limits)
    counts = knowledge.count_verdicts(record.verdict for record in records)
    score = knowledge.knowledge_score(assessment.belief, model.ids)
    return Findings(counts, result, [*flags, *practice_flags, *_behaviour_flags(test)], score)


def _problems(model: TowerModel) -> list[ProblemInfo]:
    space = model.space
    return [
        ProblemInfo(
            id=position_id(start),
            number=number,
            moves=space.distance[start],
            hierarchy=hierarchy(start),
            paths=space.path_count[start],
            leads_to=[position_id(on) for on in space.optimal_moves(start) if on != space.goal],
        )
        for number, start in enumerate(model.starts, start=1)
    ]


def _records(test: Test) -> Iterator[ProblemRecord]:
    for item, attempt, effect in zip(
        test.assessment.asked, test.attempts, test.effects(), strict=True
    ):
        planning_ms = attempt.planning_ms
        yield ProblemRecord(
            id=test.model.ids[item],
            number=item + 1,
            moves_allowed=attempt.moves_allowed,
            verdict=attempt.verdict,
            ending=attempt.ending,
            skip_reason=attempt.skip_reason,
            moves=[MoveRecord(**move._asdict()) for move in attempt.moves],
            moves_made=attempt.moves_made,
            violations=attempt.violations,
            planning_ms=planning_ms,
            execution_ms=None if planning_ms is None else attempt.total_ms - planning_ms,
            total_ms=attempt.total_ms,
            interrupted=attempt.interrupted,
            **effect,
        )


def _behaviour_flags(test: Test) -> list[Flag]:
    limits = test.model.content.limits
    rushed = sum(
        attempt.planning_ms < limits.rushed_ms and attempt.moves_allowed >= limits.rushed_moves
        for attempt in test.attempts
        if attempt.planning_ms is not None and not attempt.interrupted
    )
    violations = sum(sum(attempt.violations.values()) for attempt in test.attempts)
    backwards = sum(attempt.clock_ran_backwards for attempt in test.attempts)
    return [
        *counted_flag("rushed", "caution", rushed, limits.rushed_problems),
        *counted_flag("many_violations", "caution", violations, limits.many_violations),
        *counted_flag("times_inconsistent", "note", backwards),
    ]
