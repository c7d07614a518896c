"""`halfsplit bank`: question files, without a server."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from halfsplit_api.catalogue.question_files.collecting import ImportedBank
    from halfsplit_engine.contract.base import JsonObject
    from halfsplit_engine.contract.instruments.quiz.answers import TextGap
    from halfsplit_engine.contract.instruments.quiz.questions import Question

app = typer.Typer(help="Work with question files.", no_args_is_help=True)

_ANSWERS = {"model_ambiguous": '{"model": "graded"}', "letters_ambiguous": '{"letters": "options"}'}

ReadingOption = Annotated[
    str, typer.Option(help='What a table of parameters leaves open, such as {"model": "graded"}.')
]


def _read(file: Path, reading: str) -> "ImportedBank":
    from halfsplit_api.catalogue.question_files.parameter_columns import Reading
    from halfsplit_api.catalogue.question_files.reading import read_bank
    from halfsplit_engine.contract.errors import Refused
    from halfsplit_engine.kit.archives import MAX_UNPACKED_BYTES

    with _naming_faults("--reading", Reading.model_fields):
        answers = Reading.model_validate_json(reading, extra="forbid")
    try:
        with file.open("rb") as source:
            return read_bank(source.read(MAX_UNPACKED_BYTES + 1), reading=answers)
    except Refused as error:
        if example := _ANSWERS.get(error.code):
            raise Refused(error.code, f"{error} For example: --reading '{example}'") from None
        raise


@contextmanager
def _naming_faults(option: str, names: Iterable[str]) -> Iterator[None]:
    from pydantic import ValidationError

    from halfsplit_api.catalogue.question_files.collecting import cause_of
    from halfsplit_engine.contract.errors import Refused

    try:
        yield
    except ValidationError as error:
        cause, first = cause_of(error), error.errors()[0]
        if first["type"] == "extra_forbidden" and len(first["loc"]) == 1:
            cause = f"{first['loc'][0]!r} is not one of {', '.join(names)}"
        raise Refused("bad_option", f"{option}: {cause}.") from None


def quiz_contents(file: Path, reading: str, designs: "list[JsonObject]") -> "list[JsonObject]":
    """For `halfsplit simulate`: what publishing the file would give, under each design."""
    from halfsplit_api.catalogue.banks import design_faults, readiness
    from halfsplit_engine.contract.instruments.quiz.bank import QuizContent, QuizSettings

    bank, contents = _read(file, reading), []
    for notice in bank.skipped:
        typer.echo(f"Skipped, {notice.place}: {notice.reason} {notice.text}".rstrip(), err=True)
    of_file = bank.settings_for(QuizSettings()).model_dump(include={"questionnaire"})
    for design in designs:
        with _naming_faults("The settings", QuizSettings.model_fields):
            settings = QuizSettings(
                **{"model": bank.parameters and bank.parameters.model} | of_file | design
            )
        readiness.check(readiness.problems(bank.questions, settings, None))
        model = design_faults.model_of(bank.questions, settings)
        content = QuizContent(questions=bank.questions, settings=settings, model=model)
        contents.append(content.model_dump(mode="json"))
    return contents


@app.callback()
def _bank() -> None:
    """Keeps `check` a subcommand."""


@app.command()
def check(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, metavar="FILE")],
    as_json: Annotated[bool, typer.Option("--json", help="Print every question as JSON.")] = False,
    reading: ReadingOption = "{}",
) -> None:
    """Show what an import of FILE would take, and why it would skip the rest."""
    from halfsplit_engine.contract.errors import Refused

    try:
        bank = _read(file, reading)
    except Refused as error:
        typer.echo(f"{file}: {error}", err=True)
        raise typer.Exit(1) from error
    if as_json:
        found = {
            "questions": [outline(question) for question in bank.questions],
            "skipped": [notice.model_dump() for notice in bank.skipped],
            "warnings": [notice.model_dump() for notice in bank.warnings],
            **({"parameters": bank.parameters.model_dump()} if bank.parameters else {}),
        }
        typer.echo(json.dumps(found, ensure_ascii=False, indent=2).encode())
        return
    for label, notices in (("Skipped", bank.skipped), ("Warning", bank.warnings)):
        for notice in notices:
            typer.echo(f"{label}, {notice.place}: {notice.reason} {notice.text}".rstrip())
    if read := bank.parameters:
        typer.echo(f"Parameters {', '.join(read.columns)}: {read.model}, D = {read.scaling:g}.")
    typer.echo(f"Read as {bank.format}: {len(bank.questions)} ready, {len(bank.skipped)} skipped.")


def _whole_marks(keyed: "Question | TextGap") -> list[str]:
    from halfsplit_api.catalogue.question_files.numbers import write_accepted_number

    return (
        [option.text for option in keyed.options if option.correct]
        + [accepted.text for accepted in keyed.accepted if not accepted.credit]
        + [write_accepted_number(number) for number in keyed.numbers if not number.credit]
    )


def _keys(question: "Question") -> list[str]:
    """One for each part, of a question that has parts."""
    texts = [option.text for option in question.options]
    pairs = [f"{prompt.text} -> {texts[prompt.option]}" for prompt in question.prompts or ()]
    gaps = [" | ".join(_whole_marks(gap)) for gap in question.gaps or ()]
    return pairs or gaps or _whole_marks(question) or texts * (question.kind == "ordering")


def outline(question: "Question") -> dict[str, object]:
    by_outcome = (it.text for it in (question.if_right, question.if_wrong) if it)
    told = list(filter(None, [question.feedback, *by_outcome]))
    return {
        "text": question.text,
        "kind": question.kind,
        "options": [option.text for option in question.options],
        "correct": _keys(question),
        "topic": question.topic,
        "shuffle": question.shuffle,
        **({"passage": question.passage.text} if question.passage else {}),
        **({"feedback": "\n".join(told)} if told else {}),
        **question.model_dump(include={"code", "asking"} if question.is_item else set()),
        **({"parameters": question.parameters.model_dump()} if question.parameters else {}),
    }
