"""From a result to a report document."""

from halfsplit_engine.contract.base import Language
from halfsplit_reporting import comparison, heading, instruments
from halfsplit_reporting.comparison.norms import speed_standing_in, standing_in, with_norms
from halfsplit_reporting.context import Context
from halfsplit_reporting.observations import with_observations
from halfsplit_reporting.schemas import Report, ReportRequest
from halfsplit_reporting.wording import Wording


def wording_for(language: Language, instrument: str) -> Wording:
    own = instruments.find(instrument).CATALOGUES
    return Wording(language, ["halfsplit_reporting", comparison.__name__, *own])


def build_report(request: ReportRequest) -> Report:
    instrument = instruments.find(request.session.instrument)
    say = wording_for(request.language, request.session.instrument)
    context = Context(request, say)
    title = request.session.title or say("title")
    return Report(
        instrument=request.session.instrument,
        language=request.language,
        title=say("partial_title", title=title) if context.partial else title,
        partial=context.partial,
        revision=request.revision.number,
        latest_revision=request.revision.latest,
        facts=heading.facts(context),
        counts=request.outcome.counts,
        result=request.outcome.result,
        score=request.outcome.score,
        norms=standing_in(context),
        speed=request.outcome.speed,
        speed_norms=speed_standing_in(context),
        flags=context.flags,
        sections=with_observations(context, with_norms(context, instrument.sections(context))),
    )
