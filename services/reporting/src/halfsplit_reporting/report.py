"""From a result to a report document."""

from halfsplit_engine.contract.base import Language
from halfsplit_reporting import comparison, heading, instruments
from halfsplit_reporting.comparison.norms import speed_standing_in, standing_in, with_norms
from halfsplit_reporting.context import Context
from halfsplit_reporting.observations import with_observations
from halfsplit_reporting.schemas import Block, FlagBlock, Report, ReportRequest, Section
from halfsplit_reporting.wording import Wording


def wording_for(language: Language, instrument: str) -> Wording:
    own = instruments.find(instrument).CATALOGUES
    return Wording(language, ["halfsplit_reporting", comparison.__name__, *own])


def alert_blocks(context: Context, named: str = "") -> list[Block]:
    """Answers that must not be missed, from an instrument that has such a thing."""
    find = getattr(instruments.find(context.request.session.instrument), "alerts", None)
    return [
        Block(
            kind="flag", flag=FlagBlock(code="flagged_answer", severity="invalid", text=named + it)
        )
        for it in (find(context) if find else ())
    ]


def _sections(context: Context) -> list[Section]:
    first, *rest = instruments.find(context.request.session.instrument).sections(context)
    return [first.model_copy(update={"blocks": [*alert_blocks(context), *first.blocks]}), *rest]


def build_report(request: ReportRequest) -> Report:
    say = wording_for(request.language, request.session.instrument)
    context = Context(request, say)
    title = heading.title_of(say, request.session.title, request.session.informant)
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
        taken_in=request.school_class.place if request.school_class else None,
        flags=context.flags,
        sections=with_observations(context, with_norms(context, _sections(context))),
    )
