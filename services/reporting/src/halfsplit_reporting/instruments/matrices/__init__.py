"""The report of the matrices test."""

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.matrices import MatricesResult, TemplateInfo
from halfsplit_reporting import knowledge
from halfsplit_reporting.blocks import text
from halfsplit_reporting.brief import Brief
from halfsplit_reporting.context import Context
from halfsplit_reporting.flags import validity_section
from halfsplit_reporting.instruments.matrices.answers import (
    errors_section,
    items_section,
    times_section,
)
from halfsplit_reporting.instruments.matrices.skills import (
    skill_sentences,
    skills_in_brief,
    skills_section,
)
from halfsplit_reporting.knowledge.findings import (
    certainty_section,
    model_sentences,
    summary_section,
)
from halfsplit_reporting.knowledge.selection import selection_section
from halfsplit_reporting.schemas import Cell, Section
from halfsplit_reporting.sections import answers_section, method_section
from halfsplit_reporting.wording import Wording

CATALOGUES = (knowledge.__name__, __name__)


def _read(context: Context) -> MatricesResult:
    result = context.result(MatricesResult)
    known = {template.id for template in result.templates}
    asked = {record.id for record in result.records}
    skills = {*result.skills_mastered, *result.skills_ready_to_learn}
    if not (
        known
        and known == result.mastery.keys()
        and known >= {*result.mastered, *result.ready_to_learn, *asked}
        and asked == result.shown.keys()
        and skills <= result.skill_mastery.keys()
        and all(f"skill.{skill}.name" in context.say for skill in result.skill_mastery)
    ):
        raise Refused("invalid_result", "The parts of `outcome.result` do not agree.")
    return result


def _kind(template: TemplateInfo, say: Wording) -> tuple[int, str]:
    """The row of the summary's picture: its rank and its name."""
    if template.layout == "single":
        return 0, say("kind.single")
    if "or" in template.skills:
        return 2, say("kind.logic")
    rules = "3+" if "three_rules" in template.skills else 1 + ("two_rules" in template.skills)
    return 1, f"{template.layout.replace('x', '×')} ({rules})"


def _summary(context: Context, result: MatricesResult) -> Section:
    say = context.say
    groups: dict[str, list[str]] = {}
    for (_, name), item in sorted((_kind(each, say), each.id) for each in result.templates):
        groups.setdefault(name, []).append(item)
    scored = sum(each.choice is not None or each.skip_reason == "unable" for each in result.records)
    return summary_section(context, result, scored, groups, skill_sentences(result, say))


def _method(context: Context, result: MatricesResult) -> Section:
    say = context.say
    model = [say("method.model"), *model_sentences(context, result, result.stop_probability)]
    return method_section(context, text(say("method.task")), text(*model))


def brief(context: Context) -> Brief:
    return skills_in_brief(_read(context), context.say)


def skill_cell(say: Wording, key: str, number: int) -> Cell:
    name = say(f"skill.{key}.name")
    return Cell(text=name[0].upper() + name[1:])


def sections(context: Context) -> list[Section]:
    result, say = _read(context), context.say
    valid, asked = context.valid, bool(result.records)
    parts = [
        _summary(context, result),
        certainty_section(context, result) if valid else None,
        validity_section(context),
        skills_section(context, result) if valid else None,
        answers_section(context),
        errors_section(result, say) if valid else None,
        times_section(result, say) if asked else None,
        selection_section(context, result.records, len(result.templates))
        if valid and asked
        else None,
        _method(context, result),
        items_section(result, say) if asked and context.request.shows_items else None,
    ]
    return [part for part in parts if part]
