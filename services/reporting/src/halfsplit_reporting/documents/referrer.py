"""Two pages for the colleague who asked the question."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from halfsplit_reporting.blocks import chart, figures, paragraphs, point, table, text
from halfsplit_reporting.comparison import figures as shown
from halfsplit_reporting.comparison.norms import sources_of, why_no_norms
from halfsplit_reporting.documents.case import Case, Test
from halfsplit_reporting.documents.profile import profile_chart
from halfsplit_reporting.flags import sentence_for
from halfsplit_reporting.observations import place_of
from halfsplit_reporting.schemas import Block, Document, TableColumn

_TYPED_LENGTH = 1200  # characters of all tests' typed notes
# Beside cautions, a reader of the scores needs these notes.
_NOTES = {
    "shown_centred",
    "shown_larger",
    "ceiling",
    "floor",
    "no_errors",
    "no_tutorial",
    "offline",
}


def _observations(case: Case) -> Iterator[Block]:
    say, room, left_out = case.say, _TYPED_LENGTH, 0
    yield from case.circumstances()
    for test in case.tests:
        own, notes = test.context.say, test.context.request.session.observations
        seen = Counter(note.behaviour for note in notes if note.behaviour)
        counted = (say(f"behaved.{name}", count=count) for name, count in seen.items())
        sentences = [say("referrer.behaved", list=say.listed(counted))] if seen else []
        for note in (note for note in notes if note.text):
            if (room := room - len(note.text)) < 0:
                left_out += 1
                continue
            words = " ".join(note.text.split())
            words += "" if words[-1] in ".!?…" else "."
            sentences.append(f"{place_of(note, own)}: {words}" if note.phase else words)
        if sentences:
            yield point(f"{test.title}.", *sentences)
    if left_out:
        yield text(say("referrer.more_notes", count=left_out), style="small")


def _row(case: Case, test: Test) -> list[str]:
    say, own, context = case.say, test.context.say, test.context
    name = test.title if test.domain == test.title else f"{test.domain}\n({test.instrument_title})"
    score = context.request.outcome.score
    if context.partial:
        return [name, say("referrer.unfinished"), "–", "–"]
    if score and score.at_most is not None:
        return [name, say("referrer.at_chance"), shown.at_most(own, score), "–"]
    if test.score is None and test.brief.finding:
        return [name, " ".join(test.brief.finding), "–", "–"]
    if test.score is None:
        return [name, say("referrer.no_score" if context.valid else "referrer.invalid"), "–", "–"]
    score_text, standings = shown.with_unit(own, test.score), []
    if test.standing:
        standings.append(shown.standing(own, test.standing))
    if test.speed_standing:
        standings.append(say("referrer.speed", figure=shown.standing(own, test.speed_standing)))
    percentiles = "\n".join(standings).replace(" (", "\n(")
    finding = list(test.brief.finding)
    if (group := context.request.school_class) and group.teachers_percent is not None:
        finding.append(f"{own('fact.teachers_mark')}: {own.percent(group.teachers_percent / 100)}.")
    return [name, " ".join(finding), score_text, percentiles or "–"]


def _results(case: Case) -> Iterator[Block]:
    say, rows = case.say, [_row(case, test) for test in case.tests]
    has_norms = any(test.standing or test.speed_standing for test in case.tests)
    if picture := profile_chart(case):
        yield chart(
            say("referrer.chart_norms" if has_norms else "referrer.chart"), picture, wide=True
        )
    columns: list[str | TableColumn] = [
        say("referrer.test"),
        say("referrer.finding"),
        figures(say("compared.score")),
    ]
    if has_norms:
        yield table(say("battery.table"), [*columns, figures(say("norms.percentile"))], rows)
    else:
        yield table(say("battery.table"), columns, (row[:-1] for row in rows))


def _doubts(test: Test) -> Iterator[str]:
    context, say = test.context, test.context.say
    for flag in context.flags:
        if flag.severity != "note" or flag.code in _NOTES:
            yield sentence_for(flag, say)
    yield from test.caveats
    for standing in filter(None, [test.standing, test.speed_standing]):
        yield from (say(f"norms.caution.{code}") for code in standing.cautions)
    if test.score and not test.standing:
        yield f"{say('norms.no_percentile')} {why_no_norms(context)}"


def _validity(case: Case) -> list[Block]:
    """Each caveat once, with the tests that it concerns."""
    say, concerned = case.say, defaultdict[str, list[str]](list)
    for test in case.tests:
        for sentence in dict.fromkeys(_doubts(test)):
            concerned[sentence].append(test.title)
    together = defaultdict[str, list[str]](list)
    for sentence, titles in concerned.items():
        is_general = len(titles) == len(case.tests) > 1
        together[say("referrer.all_tests") if is_general else say.listed(titles)].append(sentence)
    points = [point(f"{titles}.", *sentences) for titles, sentences in together.items()]
    return points or [text(say("referrer.nothing_doubtful"))]


def _changes(case: Case) -> list[Block]:
    changes = list(case.changes())
    blocks = [
        point(
            f"{case.title_of(series.engine_instrument, series.title, series.informant)}.",
            *account.in_brief(it),
        )
        for series, account, it in changes
    ]
    caveats = {
        "change.not_proof": any(it.verdict == "within_error" for *_, it in changes),
        "referrer.practice": any(it.change and it.change.practice is None for *_, it in changes),
    }
    if said := [case.say(key) for key, applies in caveats.items() if applies]:
        blocks.append(text(*said, style="small"))
    return blocks or [text(case.say("referrer.not_compared"))]


def _small_print(case: Case) -> list[str]:
    say, sentences = case.say, [case.say("referrer.limits")]
    for test in case.tests:
        for standing in filter(None, [test.standing, test.speed_standing]):
            sentences += sources_of(say, standing)
    if rescored := [it.title for it in case.tests if it.context.request.revision.number > 1]:
        sentences.append(say("referrer.rescored", tests=say.listed(rescored)))
    return list(dict.fromkeys(sentences))


def document(case: Case) -> Document:
    sections = [
        *case.section("question", paragraphs(case.sitting.question)),
        *case.section("conclusion", paragraphs(case.sitting.conclusion)),
        *case.section("results", list(_results(case))),
        *case.section("observations", list(_observations(case))),
        *case.section("validity", _validity(case)),
        *case.section("change", _changes(case)),
    ]
    return case.document(case.say("referrer.title"), sections, _small_print(case))
