"""Several reports of one person, after an overview."""

from collections.abc import Iterator

from halfsplit_engine.contract.norms import Standing
from halfsplit_engine.contract.scores import MainScore
from halfsplit_reporting.blocks import figures, paragraphs, table, text
from halfsplit_reporting.comparison import figures as shown
from halfsplit_reporting.comparison.change import change_sections
from halfsplit_reporting.comparison.norms import OTHER_EQUIPMENT
from halfsplit_reporting.documents.case import Case, Test
from halfsplit_reporting.printing import part_of
from halfsplit_reporting.report import build_report
from halfsplit_reporting.schemas import Document, Report, Section


def parts(case: Case) -> list[Document]:
    say, request = case.say, case.request
    reports = [build_report(each) for each in request.reports]
    sections = [
        *case.section("question", paragraphs(case.sitting.question)),
        _contents(case, reports),
        *case.section("observations", case.circumstances()),
        *change_sections(request.history, request.reports[0].shows_items),
        *case.section("conclusion", paragraphs(case.sitting.conclusion)),
    ]
    overview = case.document(say("battery.title"), sections, [say("battery.limits")])
    return [overview, *map(part_of, reports)]


def _rows(test: Test, report: Report) -> Iterator[list[str]]:
    heading = [test.context.say.day(test.day), report.title]
    yield [*heading, *_cells(test, report.score, report.norms)]
    if test.speed:
        yield ["", "", *_cells(test, test.speed, report.speed_norms)]


def _cells(test: Test, score: MainScore | None, norms: Standing | None) -> list[str]:
    context, say = test.context, test.context.say
    if score is None or score.interval is None:
        return [say("battery.see_report"), "–", "–"]
    if score.at_most is not None and not context.partial:
        return [shown.measure_name(say, score), shown.at_most(say, score), "–"]
    if not score.usable:
        return [say("compared.unusable"), "–", "–"]
    name = shown.measure_name(say, score)
    other_equipment = norms and OTHER_EQUIPMENT & set(norms.cautions)
    if other_equipment or any(flag.severity == "caution" for flag in context.flags):
        name = say("battery.with_cautions", measure=name)
    return [name, shown.with_interval(say, score), shown.standing(say, norms) if norms else "–"]


def _contents(case: Case, reports: list[Report]) -> Section:
    say = case.say
    columns = [say(f"battery.{title}") for title in ("date", "report", "measure")]
    rows = [row for pair in zip(case.tests, reports, strict=True) for row in _rows(*pair)]
    compared = any(series.comparisons for series in case.request.history.series)
    blocks = [
        text(say("battery.about"), say("battery.changes" if compared else "battery.no_changes")),
        table(
            say("battery.table"),
            [*columns, figures(say("compared.score")), figures(say("norms.percentile"))],
            rows,
        ),
    ]
    return Section(id="overview", title=say("battery.overview"), blocks=blocks)
