"""The findings of a quiz that was given as a knowledge space."""

from halfsplit_engine.contract.instruments.quiz.results import QuizResult
from halfsplit_engine.contract.knowledge import KnowledgeResult
from halfsplit_reporting.blocks import chart, figures, table, text
from halfsplit_reporting.charts.plots import interval
from halfsplit_reporting.context import Context
from halfsplit_reporting.flags import caution_reminder, opening_flags
from halfsplit_reporting.instruments.quiz.findings import pass_or_fail
from halfsplit_reporting.instruments.quiz.prerequisite_map import map_pictures, names_of
from halfsplit_reporting.instruments.quiz.questions import excerpt
from halfsplit_reporting.knowledge.count import count_of, mixture_sentences, shape_sentences
from halfsplit_reporting.knowledge.standing import Standings
from halfsplit_reporting.schemas import Block, Section, TableColumn

_MOST_NAMED = 12


class KnowledgeSections:
    def __init__(self, context: Context, result: QuizResult) -> None:
        self._context, self._say, self._result = context, context.say, result
        shared = result.model_dump(include=set(KnowledgeResult.model_fields))
        self._found = KnowledgeResult.model_validate({"stop_reason": None, **shared})
        self._questions = result.questions or []
        self._names, self._total = names_of(self._questions), len(self._questions)
        self._standings = Standings(self._found, context.partial)
        self._scored = {record.id for record in result.records if record.score is not None}

    def summary(self) -> Section:
        context, say, result, total = self._context, self._say, self._result, self._total
        mastered, low, high = count_of(context)
        bounds = say("knowledge.range", low=low, high=high)
        found = say("knowledge.found", mastered=mastered, total=total)
        lead = [found, bounds, *shape_sentences(self._found, say)]
        drawn = interval(
            None if context.partial else mastered, (low, high), total, say("knowledge.axis"), bounds
        )
        blocks = [
            *opening_flags(context),
            text(*([say("knowledge.partial"), bounds] if context.partial else lead), style="lead"),
            text(
                say("knowledge.tally", right=result.right, answered=result.answered),
                say("summary.expected", share=say.percent(result.expected_score)),
                *pass_or_fail(context, result),
            ),
            chart(say("knowledge.chart_partial" if context.partial else "knowledge.chart"), drawn),
            *([] if context.partial else self._advice()),
            *caution_reminder(context),
            text(say("knowledge.terms"), say("knowledge.limits"), style="small"),
        ]
        return Section(id="summary", title=say("summary.title"), blocks=blocks)

    def _advice(self) -> list[Block]:
        say, standing = self._say, self._result.knowledge
        lists = {
            "knowledge.skills_mastered": standing.skills_mastered if standing else [],
            "knowledge.skills_to_learn": standing.skills_to_learn if standing else [],
            "summary.study": self._result.topics_to_study,
        }
        quoted = {key: [say("quoted", text=name) for name in lists[key]] for key in lists}
        sure = self._standings.having("ready")
        quoted["knowledge.ready"] = [self._names[item] for item in sure]
        quoted["knowledge.perhaps_ready"] = [
            self._names[item] for item in self._found.ready_to_learn if item not in sure
        ]
        return [text(say(key, topics=self._some(names))) for key, names in quoted.items() if names]

    def _some(self, names: list[str]) -> str:
        rest = len(names) - _MOST_NAMED
        more = [self._say("knowledge.more", rest=rest)] if rest > 0 else []
        return self._say.listed(names[:_MOST_NAMED] + more)

    def certainty(self) -> Section:
        say, result = self._say, self._result
        ending = {"pool_exhausted": "knowledge.exhausted"}.get(result.ending or "")
        blocks = [
            text(
                say("knowledge.counted"),
                say("knowledge.wrong", wrong=self._found.expected_wrong, total=self._total),
                *([say(ending or f"ending.{result.ending}")] if result.ending else []),
            ),
            text(
                say("knowledge.calibrated" if result.calibrated else "knowledge.uncalibrated"),
                *mixture_sentences(self._found, say),
                style="small",
            ),
        ]
        return Section(id="certainty", title=say("certainty.title"), blocks=blocks)

    def map(self) -> Section:
        say, standings, shows_items = self._say, self._standings, self._context.request.shows_items
        pictures = map_pictures(self._questions, standings, self._scored, say)
        caption = self._context.provisional(say("knowledge.map_chart"))
        columns: list[str | TableColumn] = [
            say("knowledge.name"),
            *[say("question")] * shows_items,
            say("knowledge.standing"),
            figures(say("knowledge.chance")),
            say("knowledge.basis"),
        ]
        rows = [
            [
                self._names[question.id],
                *[excerpt(question.text) or say("questions.picture")] * shows_items,
                say(f"standing.{standings.of(question.id)}"),
                say.chance(self._found.mastery[question.id]),
                say("knowledge.asked" if question.id in self._scored else "knowledge.inferred"),
            ]
            for question in self._questions
        ]
        blocks = [
            chart(say("knowledge.map_continued") if part else caption, picture)
            for part, picture in enumerate(pictures)
        ]
        blocks.append(table(say("knowledge.map_table"), columns, rows))
        return Section(id="map", title=say("knowledge.map_title"), blocks=blocks)

    def selection(self) -> Section:
        say = self._say
        columns: list[str | TableColumn] = [
            figures(say("order")),
            say("knowledge.name"),
            figures(say("knowledge.before")),
            say("answers.verdict"),
            figures(say("knowledge.after")),
            figures(say("knowledge.axis")),
        ]
        rows = [
            [
                say.number(record.number),
                self._names[record.id],
                say.chance(record.mastery_before or 0),
                say(f"verdict.{record.verdict}"),
                say.chance(record.mastery_after or 0),
                say.number(record.expected_mastered or 0, 1),
            ]
            for record in self._result.records
            if not record.dropped  # It is no longer on the map.
        ]
        blocks = [text(say("policy.knowledge")), table(say("knowledge.course"), columns, rows)]
        return Section(id="selection", title=say("selection.title"), blocks=blocks)
