"""Several reports of one person, after an overview."""

from collections.abc import Iterator
from datetime import tzinfo

from halfsplit_engine.contract.norms import Standing
from halfsplit_engine.contract.scores import MainScore
from halfsplit_reporting import comparison
from halfsplit_reporting.blocks import figures, table, text
from halfsplit_reporting.comparison import figures as shown
from halfsplit_reporting.comparison.change import change_sections
from halfsplit_reporting.heading import time_zone
from halfsplit_reporting.pdf import Part, render_parts
from halfsplit_reporting.report import build_report, wording_for
from halfsplit_reporting.schemas import BatteryRequest, Fact, Report, ReportRequest, Section
from halfsplit_reporting.wording import Wording


def battery_pdf(request: BatteryRequest) -> bytes:
    language, latest = request.history.language, request.reports[-1]
    say = Wording(language, ["halfsplit_reporting", comparison.__name__])
    reports = [build_report(each) for each in request.reports]
    facts = {"code": latest.taker.code, "organisation": latest.session.organisation}
    overview = Part(
        title=say("battery.title"),
        partial=False,
        facts=[Fact(label=say(f"fact.{name}"), value=text) for name, text in facts.items() if text],
        sections=[_contents(request, reports, say), *change_sections(request.history)],
    )
    return render_parts([overview, *map(Part.of, reports)], language, latest.taker.code)


def _rows(request: ReportRequest, report: Report, zone: tzinfo) -> Iterator[list[str]]:
    yield _row(request, report, zone, report.score, report.norms)
    if report.speed and report.speed.usable:
        yield ["", "", *_row(request, report, zone, report.speed, report.speed_norms)[2:]]


def _row(
    request: ReportRequest,
    report: Report,
    zone: tzinfo,
    score: MainScore | None,
    norms: Standing | None,
) -> list[str]:
    say = wording_for(report.language, report.instrument)
    heading = [say.day(request.session.started_at.astimezone(zone).date()), report.title]
    if score is None or score.interval is None:
        return [*heading, say("battery.see_report"), "–", "–"]
    if score.at_most is not None and not report.partial:
        return [*heading, shown.measure_name(say, score), shown.at_most(say, score), "–"]
    if not score.usable:
        return [*heading, say("compared.unusable"), "–", "–"]
    value, interval = shown.score_and_interval(say, score)
    name = shown.measure_name(say, score)
    other_equipment = norms and {"device", "input"} & set(norms.cautions)
    if other_equipment or any(flag.severity == "caution" for flag in report.flags):
        name = say("battery.with_cautions", measure=name)
    standing = "–"
    if norms:
        percentile = norms.percentile
        standing = (
            f"{shown.percentile(say, percentile.value)} ({shown.percentile_span(say, percentile)})"
        )
    return [*heading, name, f"{value} ({interval})", standing]


def _contents(request: BatteryRequest, reports: list[Report], say: Wording) -> Section:
    zone = time_zone(request.history.time_zone)
    columns = [say(f"battery.{title}") for title in ("date", "report", "measure")]
    rows = [
        row for pair in zip(request.reports, reports, strict=True) for row in _rows(*pair, zone)
    ]
    compared = any(series.comparisons for series in request.history.series)
    blocks = [
        text(say("battery.about"), say("battery.changes" if compared else "battery.no_changes")),
        table(
            say("battery.table"),
            [*columns, figures(say("compared.score")), figures(say("norms.percentile"))],
            rows,
        ),
        text(say("battery.limits"), style="small"),
    ]
    return Section(id="overview", title=say("battery.overview"), blocks=blocks)
