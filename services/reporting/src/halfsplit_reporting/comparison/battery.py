"""Several reports of one person, after an overview."""

from datetime import tzinfo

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


def _row(request: ReportRequest, report: Report, zone: tzinfo) -> list[str]:
    say, score = wording_for(report.language, report.instrument), report.score
    heading = [say.day(request.session.started_at.astimezone(zone).date()), report.title]
    if score is None or score.interval is None:
        return [*heading, say("battery.see_report"), "–", "–"]
    if score.at_most is not None and not report.partial:
        return [*heading, shown.measure_name(say, score), shown.at_most(say, score), "–"]
    if not score.usable:
        return [*heading, say("compared.unusable"), "–", "–"]
    value, interval = shown.score_and_interval(say, score)
    name = shown.measure_name(say, score)
    if any(flag.severity == "caution" for flag in report.flags):
        name = say("battery.with_cautions", measure=name)
    standing = "–"
    if report.norms:
        percentile = report.norms.percentile
        standing = (
            f"{shown.percentile(say, percentile.value)} ({shown.percentile_span(say, percentile)})"
        )
    return [*heading, name, f"{value} ({interval})", standing]


def _contents(request: BatteryRequest, reports: list[Report], say: Wording) -> Section:
    zone = time_zone(request.history.time_zone)
    columns = [say(f"battery.{title}") for title in ("date", "report", "measure")]
    rows = [_row(*pair, zone) for pair in zip(request.reports, reports, strict=True)]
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
