from pydantic import BaseModel

from halfsplit_reporting.blocks import text
from halfsplit_reporting.context import Context
from halfsplit_reporting.flags import opening_flags, validity_section
from halfsplit_reporting.schemas import Section
from halfsplit_reporting.sections import answers_section, method_section

CATALOGUES = (__name__,)


class Found(BaseModel):
    """What the report reads of the engine's result."""

    estimate: float
    standard_error: float


def sections(context: Context) -> list[Section]:
    say, result = context.say, context.result(Found)
    found = say("found", estimate=result.estimate, error=result.standard_error)
    summary = [
        *opening_flags(context),
        text(found if context.valid else say("summary.invalid"), style="lead"),
        text(say("summary.limits")),
    ]
    return [
        Section(id="summary", title=say("summary.title"), blocks=summary),
        validity_section(context),
        answers_section(context),
        method_section(context, text(say("task"))),
    ]
