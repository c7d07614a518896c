"""Each question: what was answered, why it was asked, and the estimate after it."""

import re
from html import escape

from halfsplit_engine.contract.instruments.quiz.results import QuestionRecord, QuizResult
from halfsplit_engine.contract.instruments.quiz.rich import Formatted, media_in
from halfsplit_reporting.blocks import chart, figures, table, text
from halfsplit_reporting.comparison.figures import figure
from halfsplit_reporting.context import Context
from halfsplit_reporting.instruments.quiz.charts import estimates_by_question
from halfsplit_reporting.schemas import Cell, Picture, Section, TableColumn
from halfsplit_reporting.wording import Wording

_LONGEST_TEXT, _LONGEST_TYPESET = 160, 600
_THUMBNAIL = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"><image width="4" height="3" '
    'preserveAspectRatio="xMinYMid" href="data:image/jpeg;base64,{}"/></svg>'
)
_TEX_DELIMITER = re.compile(r"\\[()\[\]]")


def excerpt(written: str) -> str:
    plain = " ".join(_TEX_DELIMITER.sub("", written).split())
    return plain if len(plain) <= _LONGEST_TEXT else plain[: _LONGEST_TEXT - 1] + "…"


def _typeset(written: str) -> Cell:
    """A text with formulas is typeset whole, unless it is very long."""
    has_formulas = _TEX_DELIMITER.search(written) and len(written) <= _LONGEST_TYPESET
    return Cell(text=excerpt(written), formatted=Formatted(text=written) if has_formulas else None)


def _question(context: Context, record: QuestionRecord) -> Cell:
    if record.shown is None:
        return _typeset(record.text)
    text, known = (
        excerpt(record.text) or context.say("questions.picture"),
        context.request.thumbnails,
    )
    shown = record.shown.model_copy(update={"text": record.text[:_LONGEST_TYPESET]})
    thumbnails = {
        it.id: Picture(svg=_THUMBNAIL.format(escape(known[it.id])), alt=it.alt or text)
        for it in media_in(shown)
        if it.id in known
    }
    return Cell(text=text, formatted=shown, thumbnails=thumbnails or None)


def _answer(say: Wording, record: QuestionRecord) -> str | Cell:
    if record.verdict == "unanswered":
        return "–"
    if not record.answer:
        return say("questions.dont_know")
    return _typeset("; ".join(part or say("questions.picture") for part in record.answer))


def _outcome(say: Wording, record: QuestionRecord) -> str:
    in_part = record.verdict == "incorrect" and (record.score or record.credit)
    verdict = say("questions.in_part" if in_part else f"verdict.{record.verdict}")
    if record.dropped:
        return say("questions.dropped", verdict=verdict)
    is_left_out = record.score is None and record.verdict != "unanswered"
    return say("questions.unscored", verdict=verdict) if is_left_out else verdict


def questions_section(context: Context, result: QuizResult) -> Section:
    """An answer that is marked right is the key."""
    say, shows_items = context.say, context.request.shows_items
    columns: list[str | TableColumn] = [
        figures(say("order")),
        *([say("question"), say("questions.answer")] if shows_items else [say("topic")]),
        say("answers.verdict"),
        figures(say("questions.points")),
        figures(say("questions.seconds")),
    ]
    rows: list[list[str | Cell]] = [
        [
            say.number(record.number),
            *(
                [_question(context, record), _answer(say, record)]
                if shows_items
                else [excerpt(record.topic or "–")]
            ),
            _outcome(say, record),
            say.number(record.points),
            say.seconds(record.elapsed_ms) + "*" * record.interrupted,
        ]
        for record in result.records
    ]
    blocks = [table(say("questions.table"), columns, rows)]
    if any(record.interrupted for record in result.records):
        blocks.append(text(say("questions.interrupted"), style="small"))
    return Section(id="questions", title=say("questions.title"), blocks=blocks)


def selection_section(context: Context, result: QuizResult) -> Section:
    say = context.say
    columns: list[str | TableColumn] = [
        figures(say("order")),
        say("topic"),
        say("selection.level"),
        say("selection.why"),
        say("answers.verdict"),
        figures(say("selection.estimate")),
    ]
    rows = [
        [
            say.number(record.number),
            excerpt(record.topic or "–"),
            say(f"level.{record.level}"),
            say(f"why.{record.why}"),
            _outcome(say, record),
            f"{figure(say, record.estimate)}\xa0±\xa0{say.number(record.standard_error, 2)}",
        ]
        for record in result.records
    ]
    blocks = [
        text(say(f"policy.{result.policy}")),
        chart(
            context.provisional(say("selection.chart")),
            estimates_by_question(say, result),
        ),
        table(say("selection.table"), columns, rows),
    ]
    return Section(id="selection", title=say("selection.title"), blocks=blocks)
