"""Two pages in everyday words, for the person and those close to them."""

from collections.abc import Iterator

from halfsplit_reporting.blocks import paragraphs, point, text
from halfsplit_reporting.documents.case import Case, Test
from halfsplit_reporting.schemas import Block, Document

_USUAL, _NOT_RARE = (16, 84), (5, 100)  # percentiles


def _is_task(test: Test) -> bool:
    return test.context.request.session.instrument != "questionnaire"


def _has_findings(case: Case) -> bool:
    """Of a questionnaire, or tasks with no result, "nothing stood out" would be a false comfort."""
    return any(
        _is_task(it) and it.brief.finding and not it.context.near_chance for it in case.tests
    )


def _beside_others(test: Test) -> str | None:
    """Only what the whole interval supports, and only where a higher score is a better one."""
    if (standing := test.standing) is None or not (test.brief.went_well or test.brief.hard):
        return None
    value, low, high = (figure for _, figure in standing.percentile)
    if high < _USUAL[0]:
        return "lower"
    if low > _USUAL[1]:
        return "higher"
    return "usual" if value >= _USUAL[0] and low >= _NOT_RARE[0] else None


def _findings(case: Case, kind: str, *comparisons: str) -> Iterator[Block]:
    for test in case.tests:
        sentences = list(getattr(test.brief, kind))
        if (compared := _beside_others(test)) in comparisons:
            sentences.append(case.say(f"family.{compared}"))
        if sentences:
            yield point(f"{test.everyday_name}:", *sentences)


def _done(case: Case) -> Iterator[Block]:
    say = case.say
    if any(map(_is_task, case.tests)):
        yield text(say("family.about"))
    for test in case.tests:
        context, remarks = test.context, []
        if context.partial:
            remarks.append(say("family.unfinished"))
        elif not context.valid or context.near_chance:
            remarks.append(say("family.no_result"))
        elif any(flag.severity == "caution" for flag in context.flags):
            remarks.append(say("family.less_sure"))
        is_paper = context.request.session.policy == "fixed" and "plain.done_fixed" in context.say
        done = "plain.done_fixed" if is_paper else "plain.done"
        described = [context.say(done)] if done in context.say else []
        yield point(
            f"{test.everyday_name}:" if described or remarks else test.title, *described, *remarks
        )


def _changes(case: Case) -> Iterator[Block]:
    by_session = {test.context.request.session.id: test for test in case.tests}
    for series, _, compared in case.changes():
        test = by_session[compared.later]
        can_be_told = not (series.of_speed or compared.differences or compared.training_sessions)
        if can_be_told and compared.change and (test.brief.went_well or test.brief.hard):
            yield point(f"{test.everyday_name}:", case.say(f"family.change.{compared.verdict}"))


def document(case: Case) -> Document:
    say = case.say
    went_well = list(_findings(case, "went_well", "usual", "higher"))
    hard = list(_findings(case, "hard", "lower"))
    practise = list(_findings(case, "practise"))
    if hard and "lower" not in map(_beside_others, case.tests):
        hard.append(text(say("family.hard_for_all")))
    if practise:
        practise.append(text(say("family.practice")))
    findings = [
        *case.section("went_well", went_well or [text(say("family.nothing_clear"))]),
        *case.section("hard", hard or [text(say("family.nothing_clear"))]),
        *case.section("since", list(_changes(case))),
        *case.section("practise", practise or [text(say("family.nothing_to_practise"))]),
    ]
    sections = [
        *case.section("family_words", paragraphs(case.sitting.family_words)),
        *case.section("done", list(_done(case))),
        *(findings if _has_findings(case) else []),
    ]
    return case.document(say("family.title"), sections, [say("family.limits")])
