"""The one report of the six cognitive tasks. Each task's own folder holds only its words."""

from halfsplit_engine.contract.instruments.tasks import TaskResult
from halfsplit_reporting.blocks import text
from halfsplit_reporting.context import Context
from halfsplit_reporting.flags import validity_section
from halfsplit_reporting.schemas import Section
from halfsplit_reporting.sections import answers_section, method_section
from halfsplit_reporting.tasks.detail import conditions_section, path_section
from halfsplit_reporting.tasks.findings import caveats, certainty_section, summary_section
from halfsplit_reporting.tasks.levels import level_name
from halfsplit_reporting.tasks.measures import measures_section
from halfsplit_reporting.tasks.plain import brief

__all__ = ["brief", "caveats", "sections"]


def _rating(context: Context, rating: int) -> Section:
    blocks = [text(context.say("rating.value", rating=rating))]
    return Section(id="rating", title=context.say("rating.title"), blocks=blocks)


def _method(context: Context, result: TaskResult) -> Section:
    say = context.say
    levels = say.listed(level_name(level, say) for level in result.calibrated_levels)
    model = [say("method.paper" if result.scoring == "paper" else "method.model")]
    model.append(say(f"method.{'default' if result.default_calibration else 'own'}_calibration"))
    model.append(say("method.levels", levels=levels))
    timing = [say("method.timing")]
    if result.device:
        timing.insert(0, say("method.screen", rate=round(1000 / result.device.frame_ms)))
    return method_section(context, text(say("method.task")), text(*model), text(*timing))


def sections(context: Context) -> list[Section]:
    result, valid = context.result(TaskResult), context.valid
    parts = [
        summary_section(context, result),
        certainty_section(context, result) if valid else None,
        validity_section(context),
        measures_section(context, result) if valid else None,
        conditions_section(context, result) if result.levels else None,
        path_section(context, result) if valid and result.records else None,
        answers_section(context),
        _rating(context, result.pleasantness) if result.pleasantness else None,
        _method(context, result),
    ]
    return [part for part in parts if part]
