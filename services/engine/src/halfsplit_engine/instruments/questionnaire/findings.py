"""From a respondent's answers to their scores and flags."""

from collections.abc import Mapping, Sequence

from halfsplit_engine.contract.instruments.questionnaire.results import (
    ItemRecord,
    QuestionnaireResult,
    ScaleResult,
    TScore,
)
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.unkeyed import ScaleRule
from halfsplit_engine.contract.results import Counts, Flag
from halfsplit_engine.contract.scores import DayToDay, Measurement
from halfsplit_engine.instruments.plugin import Findings
from halfsplit_engine.instruments.questionnaire.answers import Answers
from halfsplit_engine.instruments.questionnaire.form import Published
from halfsplit_engine.instruments.questionnaire.items import FormItem
from halfsplit_engine.instruments.questionnaire.scales import Points, band_of, score_scale
from halfsplit_engine.instruments.shared.flags import counted_flag
from halfsplit_engine.instruments.shared.scales import scale_name

# Assumed SDs from day to day: about a third of that between people, as for the other instruments.
_DRIFT_OF_T, _DRIFT_OF_RANGE = 3.0, 0.06
_FEWEST_ALIKE = 6


def _t(logits: float) -> float:
    return 50 + 10 * logits


def _t_score(form: Published, records: Sequence[ItemRecord]) -> TScore | None:
    if (bank := form.bank) is None:
        return None
    scored = {
        bank.index[it.id]: it.category
        for it in records
        if it.id in bank.index and it.category is not None
    }
    ability = bank.scale.scoring.of(list(scored), list(scored.values()))
    value = round(_t(ability.estimate), 1)
    return TScore(
        value=value,
        standard_error=10 * ability.standard_error,
        interval=tuple(map(_t, ability.interval())),
        band=band_of(form.settings.t_score_bands, value),
        answered=len(scored),
        model=bank.design.model,
    )


def _scale(
    rule: ScaleRule, questions: Sequence[Question], records: Mapping[str, ItemRecord]
) -> ScaleResult:
    def points(question: Question) -> Points:
        assert question.points_range
        record, (low, high) = records[question.id], question.points_range
        is_lowest = rule.hidden_is_lowest and record.status == "hidden"
        return Points(low if is_lowest else record.points, low, high)

    return score_scale(rule, list(map(points, questions)))


def _of_t_score(found: TScore, name: str) -> Measurement:
    return Measurement(
        measure="t_score",
        scale=name,
        **found.model_dump(include={"value", "standard_error", "interval"}),
        day_to_day=DayToDay(sd=_DRIFT_OF_T, measured=False),
    )


def _of_scale(found: ScaleResult, name: str) -> Measurement:
    """With no value it is the whole range, which only a session with no answers gets."""
    low, high = found.limits
    return Measurement(
        measure=found.method,
        scale=name,
        value=(low + high) / 2 if found.value is None else found.value,
        standard_error=found.standard_error or (high - low) / 4,
        interval=found.interval or found.limits,
        limits=found.limits,
        day_to_day=DayToDay(sd=_DRIFT_OF_RANGE * (high - low), measured=False),
    )


def _main_score(form: Published, result: QuestionnaireResult, is_blank: bool) -> Measurement | None:
    """A parent's rating is on another scale than the person's own."""
    if form.bank:
        name = scale_name(result.respondent, form.bank.scale.name)
        return _of_t_score(result.t_score, name) if result.t_score else None
    if not result.scales or (result.scales[0].value is None and not is_blank):
        return None
    rule, questions = form.scales[0]
    weights = [(it.id, it.points_range, FormItem(it).asking.is_reversed) for it in questions]
    return _of_scale(result.scales[0], scale_name(result.respondent, rule.method, weights))


def _are_all_alike(answers: Answers) -> bool:
    """The same end of the scale for statements that say opposite things."""
    ratings = [
        (item, answers.replies[item.id].choices[0])
        for item in answers.items
        if item.question.kind == "rating" and item.id in answers.replies
    ]
    is_mixed = len({item.asking.is_reversed for item, _ in ratings}) == 2
    places = {2 * choice - len(item.question.options) + 1 for item, choice in ratings}
    return is_mixed and len(ratings) >= _FEWEST_ALIKE and len(places) == 1 and places != {0}


def findings(form: Published, answers: Answers, items: Sequence[FormItem]) -> Findings:
    """`items` leave out those that an adaptive test did not choose, and so do the scales."""
    records = {record.id: record for record in answers.records(items)}
    is_whole = len(items) == len(form.items)
    scales = [
        (rule, questions)
        for rule, questions in form.scales
        if is_whole or not any(question.parameters for question in questions)
    ]
    statuses = [record.status for record in records.values()]
    is_blank, t_score = "answered" not in statuses, _t_score(form, list(records.values()))
    result = QuestionnaireResult(
        respondent=answers.respondent,
        t_score=t_score if t_score and (t_score.answered or is_blank) else None,
        t_score_bands=form.settings.t_score_bands,
        scales=[_scale(rule, questions, records) for rule, questions in scales],
        rules=[rule for rule, _ in scales],
        flagged=answers.flagged(),
        records=list(records.values()),
    )
    prorated = sum(it.value is not None and it.answered < it.items for it in result.scales)
    flags = [
        *[Flag(code="no_evidence", severity="invalid")] * (is_blank and bool(records)),
        *counted_flag("prorated", "caution", prorated),
        *[Flag(code="same_answer", severity="caution")] * _are_all_alike(answers),
        *counted_flag("items_skipped", "note", statuses.count("skipped")),
    ]
    counts = Counts(correct=0, incorrect=0, unanswered=statuses.count("skipped"))
    return Findings(counts, result, flags, _main_score(form, result, is_blank and bool(records)))
