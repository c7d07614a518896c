"""A calibration's result, arranged for the person who decides whether to publish it."""

from collections import defaultdict

from halfsplit_engine.contract.calibration import CalibrationResult, Replay
from halfsplit_engine.contract.excerpts import excerpt
from halfsplit_engine.contract.fit import FindingCode, FitFinding
from halfsplit_engine.contract.jobs import (
    MAX_REVIEWED_ITEMS,
    CalibrationOutcome,
    CalibrationReview,
    Concern,
    ItemFindings,
    ReviewedItem,
)

_NAMED_UNLISTED = 10
_LABEL_LENGTH = 60


def _is_worse(replay: Replay) -> bool:
    """By prediction, where there is one: agreement also falls when a test is merely shorter."""
    old, new = replay.old, replay.new
    if old.log_loss is not None and new.log_loss is not None:
        return new.log_loss > old.log_loss
    return old.agreement is not None and (new.agreement or 0) < old.agreement


def outcome_of(result: CalibrationResult) -> CalibrationOutcome:
    holds: dict[Concern, bool] = {
        "not_converged": not result.fit.converged,
        "worse_on_held_out": result.replay is not None and _is_worse(result.replay),
        "not_checked": result.replay is None,
        "items_miskeyed": any(finding.code == "item_miskeyed" for finding in result.findings),
    }
    assert result.definition.calibration
    return CalibrationOutcome(
        definition_hash=result.definition.content_hash(),
        note=result.definition.calibration,
        can_be_published=result.can_be_published(),
        concerns=[concern for concern in holds if holds[concern]],
    )


def _urgency(item: ReviewedItem) -> tuple[bool, ...]:
    codes = {finding.code for finding in item.findings}
    is_grave = any(finding.severity != "note" for finding in item.findings)
    return item.answers > 0, "item_miskeyed" in codes, "item_misfit" in codes, is_grave


def review_of(result: CalibrationResult) -> CalibrationReview:
    of_item: dict[str | None, list[FitFinding]] = defaultdict(list)
    with_code: dict[FindingCode, dict[str, None]] = defaultdict(dict)
    for finding in result.findings:
        of_item[finding.item].append(finding)
        if finding.item is not None:
            with_code[finding.code][finding.item] = None
    items = [ReviewedItem(**dict(item), findings=of_item[item.id]) for item in result.items]
    items = sorted(items, key=_urgency, reverse=True)[:MAX_REVIEWED_ITEMS]
    listed = {item.id for item in items}
    questions = result.definition.content.get("questions", ())
    texts = {each["id"]: excerpt(each["text"], _LABEL_LENGTH) for each in questions if each["text"]}

    def with_labels(code: FindingCode, ids: dict[str, None]) -> ItemFindings:
        unlisted = [id for id in ids if id not in listed][:_NAMED_UNLISTED]
        labels = {id: texts[id] for id in unlisted if id in texts}
        return ItemFindings(code=code, count=len(ids), unlisted=unlisted, labels=labels)

    return CalibrationReview(
        fit=result.fit,
        replay=result.replay,
        findings=of_item[None],
        item_findings=[with_labels(code, ids) for code, ids in with_code.items()],
        population=result.population,
        item_count=len(result.items),
        items=items,
    )
