"""`halfsplit bank`: question files, without a server."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from halfsplit_engine.contract.instruments.quiz.questions import Question

app = typer.Typer(help="Work with question files.", no_args_is_help=True)


@app.callback()
def _bank() -> None:
    """Keeps `check` a subcommand."""


@app.command()
def check(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, metavar="FILE")],
    as_json: Annotated[bool, typer.Option("--json", help="Print every question as JSON.")] = False,
) -> None:
    """Show what an import of FILE would take, and why it would skip the rest."""
    from halfsplit_api.catalogue.question_files.reading import read_bank
    from halfsplit_engine.contract.errors import Refused
    from halfsplit_engine.kit.archives import MAX_UNPACKED_BYTES

    try:
        with file.open("rb") as source:
            bank = read_bank(source.read(MAX_UNPACKED_BYTES + 1))
    except Refused as error:
        typer.echo(f"{file}: {error}", err=True)
        raise typer.Exit(1) from error
    if as_json:
        found = {
            "questions": [_outline(question) for question in bank.questions],
            "skipped": [notice.model_dump() for notice in bank.skipped],
            "warnings": [notice.model_dump() for notice in bank.warnings],
        }
        typer.echo(json.dumps(found, ensure_ascii=False, indent=2).encode())
        return
    for label, notices in (("Skipped", bank.skipped), ("Warning", bank.warnings)):
        for notice in notices:
            typer.echo(f"{label}, {notice.place}: {notice.reason} {notice.text}".rstrip())
    typer.echo(f"Read as {bank.format}: {len(bank.questions)} ready, {len(bank.skipped)} skipped.")


def _outline(question: "Question") -> dict[str, object]:
    from halfsplit_api.catalogue.question_files.numbers import write_accepted_number

    return {
        "text": question.text,
        "kind": question.kind,
        "options": [option.text for option in question.options],
        "correct": [option.text for option in question.options if option.correct]
        + [accepted.text for accepted in question.accepted]
        + [write_accepted_number(number) for number in question.numbers],
        "topic": question.topic,
    }
