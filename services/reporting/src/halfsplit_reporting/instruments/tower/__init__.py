"""The report of the tower test."""

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.instruments.tower import ProblemRecord, TowerResult
from halfsplit_reporting import knowledge
from halfsplit_reporting.blocks import text
from halfsplit_reporting.brief import Brief
from halfsplit_reporting.context import Context
from halfsplit_reporting.flags import validity_section
from halfsplit_reporting.instruments.tower.board import board, thumbnail
from halfsplit_reporting.instruments.tower.problems import problems_section
from halfsplit_reporting.instruments.tower.reach import reach_of
from halfsplit_reporting.knowledge.findings import (
    certainty_section,
    model_sentences,
    summary_section,
)
from halfsplit_reporting.knowledge.selection import selection_section
from halfsplit_reporting.knowledge.space_map import Node, space_map
from halfsplit_reporting.knowledge.standing import Standings
from halfsplit_reporting.schemas import Cell, Section
from halfsplit_reporting.sections import answers_section, method_section
from halfsplit_reporting.wording import Wording

CATALOGUES = (knowledge.__name__, __name__)


def _read(context: Context) -> TowerResult:
    result = context.result(TowerResult)
    known = {problem.id for problem in result.problems}
    named = {*result.mastered, *result.ready_to_learn, *(record.id for record in result.records)}
    named.update(*(problem.leads_to for problem in result.problems))
    if not known or known != result.mastery.keys() or not named <= known:
        raise Refused("invalid_result", "`outcome.result` and its `problems` do not agree.")
    return result


def _was_scored(record: ProblemRecord) -> bool:
    return record.verdict != "unanswered" or record.skip_reason == "unable"


def _details(result: TowerResult, say: Wording) -> list[str]:
    ready = Standings(result, partial=False).having("ready")
    return [
        *(reach_of(result, say).finding if result.mastered else [say("summary.floor")]),
        *([say("summary.ready", count=len(ready))] if ready else []),
    ]


def _summary(context: Context, result: TowerResult, scored: int) -> Section:
    by_length: dict[str, list[str]] = {}
    for problem in sorted(result.problems, key=lambda problem: problem.moves):
        by_length.setdefault(context.say("length", count=problem.moves), []).append(problem.id)
    return summary_section(context, result, scored, by_length, _details(result, context.say))


def _map(context: Context, result: TowerResult, scored: set[str]) -> Section:
    say, goal = context.say, "|".join(result.goal)
    nodes = {goal: Node(say("map.goal"), 0, [], board(result.goal), scored=False)}
    for problem in sorted(result.problems, key=lambda problem: problem.number):
        nodes[problem.id] = Node(
            name=str(problem.number),
            layer=problem.moves,
            parents=problem.leads_to or [goal],
            drawing=board(problem.id.split("|")),
            scored=problem.id in scored,
        )
    reading = [say("map.provisional")] if context.partial else []
    blocks = [
        text(*reading, say("map.reading")),
        *space_map(nodes, Standings(result, context.partial), say),
    ]
    return Section(id="map", title=say("map.title"), blocks=blocks)


def _method(context: Context, result: TowerResult) -> Section:
    say = context.say
    model = [say("method.model"), say(f"method.planning.{result.planning}")]
    model += model_sentences(context, result, result.stop_probability)
    return method_section(context, text(say("method.task")), text(*model))


def brief(context: Context) -> Brief:
    return reach_of(_read(context), context.say)


def skill_cell(say: Wording, key: str, number: int) -> Cell:
    return Cell(text=f"{say('item')} {number}", picture=thumbnail(key.split("|"), say))


def sections(context: Context) -> list[Section]:
    result = _read(context)
    scored = {record.id for record in result.records if _was_scored(record)}
    valid, asked = context.valid, bool(result.records)
    parts = [
        _summary(context, result, len(scored)),
        certainty_section(context, result) if valid else None,
        validity_section(context),
        _map(context, result, scored) if valid and context.request.shows_items else None,
        answers_section(context),
        problems_section(result, context.say, context.request.shows_items) if asked else None,
        selection_section(context, result.records, len(result.problems))
        if valid and asked
        else None,
        _method(context, result),
    ]
    return [part for part in parts if part]
